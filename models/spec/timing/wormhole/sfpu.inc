TIMING(vector_load_gap, 3, "SFPLOAD.md")
