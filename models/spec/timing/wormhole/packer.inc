TIMING(pack_bytes_per_cycle, 64, "Packers/README.md: 16 for each of four packers")
TIMING(pack_sum_bytes_per_cycle, 32, "L1.md: two cycles for 16 bytes; that packers use this faster of two modes is inferred")
