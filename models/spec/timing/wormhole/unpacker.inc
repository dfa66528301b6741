TIMING(unpack_address_cycles, 2, "UNPACR_Regular.md")
TIMING(unpack_bytes_per_cycle, 64, "UNPACR_Regular.md")
TIMING(unpack_throttled_bytes_per_cycle, 16, "UNPACR_Regular.md")
