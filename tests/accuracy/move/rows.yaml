# The unpackers, the packer, the Src hand-over and L1 contention. Comments name the cases of blackhole-py's results.
rows:
  - id: S15
    what: Column reduce, unpack thread alone
    card: 37.28
    unit: cycles/tile
    source: &vendor https://github.com/tenstorrent/tt-metal/blob/526c32d11446db29d6ee87de5c17bb6dea8b0189/tt_metal/tt-llk/docs/performance/blackhole_fpu_math_kernel_measurements.md
    job: contexts.json
    set: {compute.defines.OPERATION: ReduceColumns}
    per: 1024
  - id: S16
    what: Scalar reduce, unpack thread alone
    card: 48.09
    unit: cycles/tile
    source: *vendor
    job: contexts.json
    set: {compute.defines.OPERATION: ReduceToScalar}
    per: 1024
  - id: S17
    what: Matmul, unpack thread alone
    card: 33.25
    unit: cycles/tile
    source: *vendor
    job: contexts.json
    set: {compute.defines.OPERATION: Matmul}
    per: 64
  - id: S18
    what: Binary operation, unpack thread alone
    card: 37.91
    unit: cycles/tile
    source: *vendor
    job: contexts.json
    per: 1024
  - id: S40
    what: Tilize, L1 to L1
    card: 80.1
    unit: cycles/tile
    source: https://github.com/tenstorrent/tt-llk/commit/d5a02281a4c6350c12db5c8c80000fcfc3376a24
    left_out: The zone spans few tiles and starts before the other threads are set up, so the vendor's own start-up code counts
  - id: S41
    what: Fast tilize of 4 by 4 tiles, L1 to L1
    card: 29.5
    unit: cycles/tile
    source: https://github.com/tenstorrent/tt-llk/commit/d5a02281a4c6350c12db5c8c80000fcfc3376a24
    left_out: The zone spans few tiles and starts before the other threads are set up, so the vendor's own start-up code counts
  - id: S42
    what: Fast tilize of 4 by 8 tiles, L1 to L1
    card: 26.8
    unit: cycles/tile
    source: https://github.com/tenstorrent/tt-llk/commit/f563341e1b188d683e1bcc2a4ef861c189729902
    left_out: The zone spans few tiles and starts before the other threads are set up, so the vendor's own start-up code counts
  - id: S43
    what: Fast tilize, unpack thread alone
    card: 18.4
    unit: cycles/tile
    source: https://github.com/tenstorrent/tt-llk/commit/58d12b675d8dba6c2641aa4b37c75d94bba4666b
    job: contexts.json
    set: {compute.defines.OPERATION: RowsOfFourTiles}
    per: 512
  - id: S48
    what: Tilize, unpack thread
    card: 25
    unit: cycles/tile
    source: https://github.com/tenstorrent/tt-llk/issues/130
    left_out: Weak source, with a rounded figure and no format or shape
  - id: S50
    what: Untilize in the packer, pack thread
    card: 82
    unit: cycles/tile
    source: &untilize https://github.com/tenstorrent/tt-llk/issues/131
    left_out: Weak source, with a rounded figure and no format or shape
  - id: S52
    what: Untilize in the unpacker, unpack thread
    card: 512
    unit: cycles/tile
    source: *untilize
    left_out: Weak source, with a rounded figure and no format or shape
  - id: S73
    what: Unpack Float16_b
    card: 16
    unit: cycles/tile
    source: &unpack_notes https://github.com/boopdotpng/blackhole-py/blob/ad4193db9bd855b6705a3e6db0afd3f296d77791/sims/probes/UNPACK.md
    job: unpack.json
    per: 48
  - id: S74
    what: Unpack Float32 to SrcA
    card: 33
    unit: cycles/tile
    source: *unpack_notes
    job: unpack.json
    set: {buffers.in.format: Float32}
    per: 48
  - id: S75
    what: UNPACR of a face until the math thread has released it
    card: 37
    unit: cycles
    source: *unpack_notes
    job: hand_over.json
  - id: S76
    what: Pack Float32 as Float16_b
    card: 34
    unit: cycles/tile
    source: https://github.com/boopdotpng/blackhole-py/blob/ad4193db9bd855b6705a3e6db0afd3f296d77791/sims/probes/PACK.md
    job: pack.json
    set: {compute.defines.WIDE_INPUT: true, compute.fp32_dest_acc_en: true, buffers.out.format: Float16_b}
    per: 4
  - id: U01  # issue-unpacr-a-mop
    what: UNPACR of one row
    card: 2
    unit: cycles/instruction
    source: &unpack_results https://github.com/boopdotpng/blackhole-py/blob/c903f45587e20a73b05862d5991731746417db8f/sims/results/2026-11-18-fw3-unpack-card1.jsonl
    job: unpack.json
    set: {compute.defines.DATUMS: 16}
    per: 48
  - id: U02  # issue-nop-a-mop
    what: Eight UNPACR_NOP, drained
    card: 31
    unit: cycles
    source: *unpack_results
    job: unpack.json
    set: {compute.defines.RUN: Delays, compute.defines.FEW: 0, compute.defines.MANY: 8}
  - id: U03  # size-fp8-a-n1024
    what: Unpack Fp8
    card: 8.02
    unit: cycles/tile
    source: *unpack_results
    job: unpack.json
    set: {buffers.in.format: Fp8_e4m3}
    per: 48
  - id: U04  # size-bfp8-a-n256
    what: UNPACR of a Bfp8_b face
    card: 2.29
    unit: cycles/instruction
    source: *unpack_results
    job: unpack.json
    set: {compute.defines.DATUMS: 256, buffers.in.format: Bfp8_b}
    per: 48
  - id: U05  # size-bfp4-a-n256
    what: UNPACR of a Bfp4_b face
    card: 2.21
    unit: cycles/instruction
    source: *unpack_results
    job: unpack.json
    set: {compute.defines.DATUMS: 256, buffers.in.format: Bfp4_b}
    per: 48
  - id: U06  # throttle-bf16-a-n1024-x2
    what: Unpack Float16_b, throttled to x2
    card: 64.1
    unit: cycles/tile
    source: *unpack_results
    job: unpack.json
    set: {compute.defines.THROTTLE: 1}
    per: 48
  - id: U07  # dual-bf16-n1024
    what: Both unpackers, Float16_b tiles
    card: 16
    unit: cycles/pair
    source: *unpack_results
    job: unpack.json
    set: {compute.defines.RUN: ToBoth}
    per: 48
  - id: U08  # dual-fp8-n1024
    what: Both unpackers, Fp8 tiles
    card: 16
    unit: cycles/pair
    source: *unpack_results
    job: unpack.json
    set: {compute.defines.RUN: ToBoth, buffers.in.format: Fp8_e4m3}
    per: 48
  - id: U09  # extra-stall_done-a-n256
    what: UNPACR of a face, each with a STALLWAIT for it
    card: 13
    unit: cycles/instruction
    source: *unpack_results
    job: unpack.json
    set: {compute.defines.RUN: EachAwaited, compute.defines.DATUMS: 256}
    per: 48
  - id: U10  # pipe-raw-ab-n256-bf16-elwmul
    what: Eight pairs of faces, two ELWMUL on each, drained
    card: 107
    unit: cycles
    source: *unpack_results
    job: unpack.json
    set:
      compute.defines.RUN: ToElwmul
      compute.defines.DATUMS: 256
      compute.defines.FEW: 0
      compute.defines.MANY: 8
  - id: U11  # handoff-lat-bf16-a-n256
    what: UNPACR of a face, drained
    card: 30
    unit: cycles
    source: *unpack_results
    job: hand_over.json
    set: {compute.defines.SPAN: UntilUnpacked}
  - id: U12  # handoff-lat-bf16-a-n1024
    what: UNPACR of a tile until the math thread has released it
    card: 49
    unit: cycles
    source: *unpack_results
    job: hand_over.json
    set: {compute.defines.DATUMS: 1024}
  - id: U13  # handoff-full-bf16-a-n256-d1000
    what: Release of a bank until a waiting face is unpacked
    card: 19
    unit: cycles
    source: *unpack_results
    job: hand_over.json
    set: {compute.defines.SPAN: FromRelease}
  - id: U14  # contention-rawA-bf16-n1024-self8k
    what: Unpack Float16_b beside NoC writes
    card: 29.79
    unit: cycles/tile
    source: *unpack_results
    job: unpack.json
    set: {compute.defines.NOC_BYTES: 8192}
    per: 48
  - id: U15  # contention-rawA-bf16-n1024-pack
    what: Unpack Float16_b beside the packer
    card: 16.63
    unit: cycles/tile
    source: *unpack_results
    job: unpack.json
    set: {compute.defines.PACKER_RUNS: 1, compute.fp32_dest_acc_en: true}
    per: 48
  - id: U16  # contention-rawA-fp8-n1024-self8k
    what: Unpack Fp8 beside NoC writes
    card: 14.33
    unit: cycles/tile
    source: *unpack_results
    job: unpack.json
    set: {compute.defines.NOC_BYTES: 8192, buffers.in.format: Fp8_e4m3}
    per: 48
  - id: U17  # fmt-f32-f32-mop
    what: One Float32 tile, from pushed to packed
    card: 55
    unit: cycles
    source: &pack_results https://github.com/boopdotpng/blackhole-py/blob/c903f45587e20a73b05862d5991731746417db8f/sims/results/2026-11-18-fw3-pack-card1.jsonl
    job: pack.json
    set:
      compute.defines.FEW: 0
      compute.defines.MANY: 1
      compute.fp32_dest_acc_en: true
      buffers.out.format: Float32
  - id: U18  # fmt-f32-bf16-mop
    what: One Float32 tile as Float16_b, from pushed to packed
    card: 57
    unit: cycles
    source: *pack_results
    job: pack.json
    set:
      compute.defines.WIDE_INPUT: true
      compute.defines.FEW: 0
      compute.defines.MANY: 1
      compute.fp32_dest_acc_en: true
      buffers.out.format: Float16_b
  - id: U19  # fmt-bf16-bf16-d16-mop
    what: Pack Float16_b
    card: 18
    unit: cycles/tile
    source: *pack_results
    job: pack.json
    per: 4
  - id: U20  # fmt-f32-bfp8-mop
    what: Pack Float32 as Bfp8_b
    card: 35
    unit: cycles/tile
    source: *pack_results
    job: pack.json
    set: {compute.defines.WIDE_INPUT: true, compute.fp32_dest_acc_en: true, buffers.out.format: Bfp8_b}
    per: 4
  - id: U21  # tiny-f32-f32-x16-lasteach
    what: PACR of one Float32 row, with Last
    card: 4
    unit: cycles/instruction
    source: *pack_results
    job: pack.json
    set:
      compute.defines.SINGLE_ROWS: true
      compute.defines.FEW: 32
      compute.defines.MANY: 64
      compute.fp32_dest_acc_en: true
      buffers.out.format: Float32
    per: 32
  - id: U22  # l1acc-f32-f32-mop
    what: Add Float32 to L1
    card: 34
    unit: cycles/tile
    source: *pack_results
    job: pack.json
    set: {compute.defines.ACCUMULATES: true, compute.fp32_dest_acc_en: true, buffers.out.format: Float32}
    per: 4
  - id: U23  # l1acc-f32-f32-mop-selfwr-near
    what: Add Float32 to L1 beside NoC writes
    card: 48.29
    unit: cycles/tile
    source: *pack_results
    job: pack.json
    set:
      compute.defines.ACCUMULATES: true
      compute.defines.NOC_BYTES: 4096
      compute.defines.FEW: 1
      compute.fp32_dest_acc_en: true
      buffers.out.format: Float32
    per: 7
  - id: U24  # contend-f32-bf16-selfwr-near
    what: Pack Float32 as Float16_b beside NoC writes
    card: 35.71
    unit: cycles/tile
    source: *pack_results
    job: pack.json
    set:
      compute.defines.WIDE_INPUT: true
      compute.defines.NOC_BYTES: 4096
      compute.defines.FEW: 1
      compute.fp32_dest_acc_en: true
      buffers.out.format: Float16_b
    per: 7
  - id: U25  # contend-f32-f32-selfwr-near
    what: Pack Float32 beside NoC writes
    card: 41.29
    unit: cycles/tile
    source: *pack_results
    job: pack.json
    set:
      compute.defines.NOC_BYTES: 4096
      compute.defines.FEW: 1
      compute.fp32_dest_acc_en: true
      buffers.out.format: Float32
    per: 7
