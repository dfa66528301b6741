TIMING(vector_load_gap, 3, "SFPLOAD.md")
TIMING(vector_dst_hold, 0, "inferred from ZEROACC.md: the units can write Dst in the same cycle")
