TIMING(vector_dst_hold, 7, 1, 1000, "Dst.md: a load or store keeps its half of Dst for this long")
TIMING(vector_load_gap, 3, 0, 1000, "SFPLOAD.md: instructions needed between a matrix write to Dst and a load of it")
TIMING(vector_seed_latency, 280, 1, 1000, "VectorUnit.md: from a write of PRNG_SEED until lane 31 has its seed")
TIMING(vector_seed_interval, 16, 1, 1000, "VectorUnit.md: lane 0 has its seed about 780 cycles after the write")
