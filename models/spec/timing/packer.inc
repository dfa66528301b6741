TIMING(pack_bytes_per_cycle, 128, 1, 4096, "blackhole-py, sims/probes/PACK.md: 34 for a Float32 tile and 18 for a 16-bit one")
TIMING(pack_tile_end_cycles, 2, 0, 1000, "inferred from the same two figures")
TIMING(pack_read_latency, 4, 1, 1000, "Dst.md: a write is packed with two instructions between it and the PACR, not with three")
TIMING(pack_write_latency, 16, 1, 1000, "inferred: from reading Dst until L1 holds the result")
