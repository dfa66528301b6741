TIMING(pack_bytes_per_cycle, 64, "Packers/README.md: 16 for each of four packers")
