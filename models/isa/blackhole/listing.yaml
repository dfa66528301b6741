# The order in which the disassembler lists operands, which is that of the vendor's objdump.
# A key is an instruction or a unit. Without one, operands keep their order in instructions.yaml.
Vector: [vd, va, vb, vc, dst_row, immediate, mode, addr_mod]
SFPSTORE: [dst_row, vd, mode, addr_mod]
SFP_STOCH_RND: [vd, vb, vc, mode, rounding, immediate]
