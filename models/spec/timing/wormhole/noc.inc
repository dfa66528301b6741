TIMING(noc_hop, 9, "NoC/README.md")
TIMING(noc_interface, 5, "NoC/README.md")
TIMING(noc_bytes_per_cycle, 32, "NoC/README.md")
TIMING(noc_stream_bytes_per_cycle, 32, "NoC/README.md")
