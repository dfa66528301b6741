TIMING(vector_dst_hold, 7, "Dst.md: a load or store keeps its half of Dst for this long")
TIMING(vector_load_gap, 3, "SFPLOAD.md: instructions needed between a matrix write to Dst and a load of it")
TIMING(vector_seed_latency, 280, "VectorUnit.md: from a write of PRNG_SEED until lane 31 has its seed")
TIMING(vector_seed_interval, 16, "VectorUnit.md: lane 0 has its seed about 780 cycles after the write")
