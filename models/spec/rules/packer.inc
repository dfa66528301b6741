RULE(PackOutsideL1, "pack-address", Error, Inferred, "Packers/OutputAddressGenerator.md",
     "The packer writes outside L1, and what the card does then is unknown. The model drops the write.",
     "Check L1_Dest_addr, which counts 16-byte words, and end each tile with Last.")
RULE(PackInterfaces, "pack-interfaces", Error, Documented, "PACR.md",
     "The rows of a PACR leave their aligned group of four, which is undefined. The model packs the rows named.",
     "Start at a multiple of four rows, or enable fewer read interfaces.")
RULE(PackFlush, "pack-flush", Error, Documented, "PACR.md",
     "After any other PACR, one with Flush makes the card write past the tile and never go idle. The model only ends "
     "the tile.",
     "End each tile with Last instead.")
RULE(PackStridedLayout, "pack-strided-layout", Error, Documented, "PACR.md",
     "A strided read of 32-bit rows gets other datums unless Dst is swizzled. The model packs the rows named.",
     "Set DEST_ACCESS_CFG_swizzle_32b before Dst is written.")
