TIMING(noc_hop, 9, 1, 1000, "NoC/README.md")
TIMING(noc_interface, 5, 1, 1000, "NoC/README.md")
TIMING(noc_bytes_per_cycle, 64, 1, 4096, "NoC/README.md")
TIMING(dram_latency, 100, 0, 65535, "inferred: no source gives it")
