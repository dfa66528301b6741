# Where Wormhole's Tensix instructions differ from those in blackhole/instructions.yaml. Opcodes and units are alike.

lacks: [RESOURCEDECL, MOVDBGB2D, SFPLE, SFPGT, SFPMUL24, SFPARECIP, STREAMWAIT, STREAMWRCFG, CFGSHIFTMASK]

operands:
  MOVD2A: &move low_half@23 src_row@22:17 addr_mod@16:15 mode@13:12 dst_row@9:0
  MOVDBGA2D: *move
  MOVD2B: *move
  MOVA2D: *move
  MOVB2A: src_a_row@22:17 addr_mod@16:15 mode@13:12 src_b_row@5:0
  MOVB2D: low_half@23 src_row@22:17 addr_mod@16:15 mode@14:12 dst_row@9:0
  ZEROACC: wide@21 mode@20:19 revert@18 addr_mod@16:15 where@9:0
  SHIFTXB: addr_mod@16:15 shift_in_zero@10 src_row@5:0
  CONV3S1: &convolve release@23:22 rotate_weights@17 addr_mod@16:15 dst_row@9:0
  CONV3S2: *convolve
  MFCONV3S1: *convolve
  MPOOL3S1: &window release@23:22 addr_mod@16:15 with_index@14 dst_row@9:0
  APOOL3S1: *window
  MPOOL3S2: *window
  APOOL3S2: *window
  MVMUL: release@23:22 mode@21:19 addr_mod@16:15 dst_row@9:0
  ELWMUL: &elementwise release@23:22 accumulate@21 broadcast@20:19 addr_mod@16:15 dst_row@9:0
  ELWADD: *elementwise
  DOTPV: *elementwise
  ELWSUB: *elementwise
  GMPOOL: &pool release@23:22 mode@21:19 addr_mod@16:15 with_index@14 dst_row@9:0
  GAPOOL: *pool

  PACR: addr_mod@16:15 zero_write@12 packers@11:8 override_thread@7 concat@6:4 flush@1 last@0
  PACR_SETREG: push@23 address_select@22 value@21:12 packers@11:8 stream@7:2 flush@1 last@0
  UNPACR_NOP: unpacker@23 operation@22:0

  SFPLOAD: &vector_memory vd@23:20 mode@19:16 addr_mod@15:14 dst_row@9:0
  SFPSTORE: *vector_memory
  SFPLOADMACRO: *vector_memory
  SFP_STOCH_RND: rounding@21 immediate@20:16 vb@15:12 vc@11:8 vd@7:4 mode@3:0

  STALLWAIT: block@23:15 conditions@14:0

# Where the vendor's TT_ macro divides the word otherwise.
macros:
  ZEROACC: mode@21:19 addr_mod@16:15 where@9:0
