RULE(PackOutsideL1, "pack-address", Error, Inferred, "Packers/OutputAddressGenerator.md",
     "The packer writes outside L1, and what the card does then is unknown. The model drops the write.",
     "Check L1_Dest_addr, which counts 16-byte words, and end each tile with Last.")
RULE(PackInterfaces, "pack-interfaces", Error, Documented, "PACR.md",
     "The rows of a PACR leave their aligned group of four, which is undefined. The model packs the rows named.",
     "Start at a multiple of four rows, or enable fewer read interfaces.",
     Arch::Blackhole)
RULE(PackFlush, "pack-flush", Error, Documented, "PACR.md",
     "After any other PACR, one with Flush makes the card write past the tile and never go idle. The model only ends "
     "the tile.",
     "End each tile with Last instead.",
     Arch::Blackhole)
RULE(PackStridedLayout, "pack-strided-layout", Error, Documented, "PACR.md",
     "A strided read of 32-bit rows gets other datums unless Dst is swizzled. The model packs the rows named.",
     "Set DEST_ACCESS_CFG_swizzle_32b before Dst is written.",
     Arch::Blackhole)
RULE(PackUndescribed, "pack-undescribed", Warning, Inferred, "Packers/FormatConversion.md, PACR.md",
     "No source says exactly what the packer writes in this mode, so the card's bits may differ from the model's.",
     "Check the result on a card, or use a mode that the documentation describes.")
RULE(PackStochastic, "pack-stochastic", Warning, Documented, "Packers/FormatConversion.md",
     "The packer's source of random bits is not documented. The model rounds with its own, so only statistics carry "
     "over.",
     "Compare with a tolerance. A block float near the top of its block's range can become zero.")
RULE(PackInputFormat, "pack-input-format", Error, Reported, "blackhole-py's probes of the packer's fields",
     "The packer hangs when In_data_format is a block float of four or two bits.",
     "Use Bfp8_b or Bfp8 as the packer's input format, and the narrow one only as its output.")
RULE(PackAccumulateFormat, "pack-accumulate-format", Error, Documented, "Packers/Accumulation.md",
     "L1 cannot add datums of this format. It adds each four bytes as if they were one Float32.",
     "Accumulate in a 16-bit or 32-bit float, Int32, Int8 or UInt8, or clear Pack_L1_Acc.")
RULE(PackMovedTile, "pack-moved-tile", Error, Documented, "PACR.md",
     "The output counters changed before the converter had its first 128 bytes, which moves the whole tile.",
     "Step the packer's channel 1 counters only on a PACR with Last.",
     Arch::Blackhole)
RULE(PackerMask, "pack-mask", Error, Documented, "PACR.md",
     "A PACR names packers that do not work together, so the card may leave some of them idle. The model uses all.",
     "Name one packer, packers 0 and 1, packers 2 and 3, or all four.",
     Arch::Wormhole)
RULE(PackPosition, "pack-position", Warning, Reported, "Packers/EdgeMasking.md; tt-metal issue 17132",
     "A packer starts a tile in the middle of a face, as it counts rows for the edge masks, so it masks the wrong "
     "rows. Only a reset clears that count, which an earlier kernel may have left out of step.",
     "Wherever tiles are packed, set pack_reads_per_xy_plane to the rows that each packer reads of a face.",
     Arch::Wormhole)
