# Rows that were chosen after the model was settled, and before any of them was run. Nothing may be fitted to them.
#
# B01 to B13: Python's Random(4) gave 4, 3, 2, 3 and 2 offsets into the first five files below, and each row is the
# first whole record behind one. The third offset into the unpackers' file has no timed record behind it.
# B14 to B16: the first three of riscvbench's and tensixbench's 135 slopes, shuffled with the same seed.
# B17 to B26: such draws mostly hit plain throughput, so these were picked as hard cases from the sources' lists of
# cases, before their figures were looked up.
anchors:
  - &riscv
    source: https://github.com/boopdotpng/blackhole-py/blob/c903f45587e20a73b05862d5991731746417db8f/sims/results/2026-11-18-fw3-riscv-card1.jsonl
    job: core.json
    unit: cycles/instruction
    per: 2048
  - &fpu
    source: https://github.com/boopdotpng/blackhole-py/blob/c903f45587e20a73b05862d5991731746417db8f/sims/results/2026-11-18-fw3-fpu-card1.jsonl
    job: ../tensix/loops.json
    unit: cycles/instruction
  - &sfpu
    source: https://github.com/boopdotpng/blackhole-py/blob/c903f45587e20a73b05862d5991731746417db8f/sims/results/2026-11-18-c-sfpu-hazards-card1.jsonl
    job: ../tensix/loops.json
    unit: cycles/instruction
  - &unpack
    source: https://github.com/boopdotpng/blackhole-py/blob/c903f45587e20a73b05862d5991731746417db8f/sims/results/2026-11-18-fw3-unpack-card1.jsonl
    job: ../move/unpack.json
    unit: cycles/instruction
    per: 48
  - &pack
    source: https://github.com/boopdotpng/blackhole-py/blob/c903f45587e20a73b05862d5991731746417db8f/sims/results/2026-11-18-fw3-pack-card1.jsonl
    job: ../move/pack.json
    unit: cycles/tile
  - &bench
    source: https://github.com/mesham/tt-sim/blob/8b031a64614dbbe63e19f09cc4e59d37eb8f4664/tt_sim/perf/datasets/riscvbench-blackhole.csv
    job: core.json
    per: 8192
  - &compiled "Other code. It is paced by a compiled loop whose instructions are not published"
rows:
  - {<<: *riscv, id: B01, what: "divu of a 16-bit dividend",  # divu_mag-b16
     card: 18.125, set: {compute.runtime_args: [1, 1]}}
  - {<<: *riscv, id: B02, what: "Branches that are not taken, between additions",  # bd_nottaken-k8
     card: 1.125, set: {compute.runtime_args: [2, 1]}}
  - {<<: *riscv, id: B03, what: "Pointer chase through two cached lines",  # l0_ring-n2-s16
     card: 2.0625, set: {compute.runtime_args: [3, 1]}}
  - {<<: *riscv, id: B04, what: "A taken branch in every four instructions",  # bd_taken-k4
     card: 1.125, set: {compute.runtime_args: [4, 1]}}
  - {<<: *fpu, id: B05, what: "ELWADD that accumulates into two blocks in turn",  # dep-elwadd-acc-chain-n2
     card: 3, per: 1536, set: {compute.runtime_args: [105, 0, 1, 64]}}
  - {<<: *fpu, id: B06, what: "ELWADD into a 16-bit Dst",  # tput-elwadd-bf16-dst16
     card: 1, per: 1024, set: {compute.runtime_args: [106, 0, 1, 64]}}
  - {<<: *fpu, id: B07, what: "MVMUL, each of four phases over eight blocks",  # tput-mvmul-hifi4-outer-bf16-dst32
     card: 1, per: 2048, set: {compute.runtime_args: [107, 0, 1, 64]}}
  # B08 is T47: it came out at +50 %, and the model was changed for it.
  - {<<: *sfpu, id: B09, what: "Four chains of SFPMAD",  # hazards-timing-mad_ind4
     card: 1, per: 1024, set: {compute.runtime_args: [109, 0, 1, 64]}}
  - {<<: *unpack, id: B10, what: "UNPACR of a face, 16 bytes off alignment",  # align-bf16-a-n256-off16
     card: 4, set: {compute.defines.DATUMS: 256, compute.defines.OFFSET_BYTES: 16}}
  - {<<: *unpack, id: B11, what: "UNPACR of a face, after the core writes its address",  # extra-risc_base-a-n256
     card: 17, job: null, left_out: *compiled}
  - {<<: *pack, id: B12, what: "Pack Float32 as Bfp4_b, one push for each PACR",  # shape-f32-bfp4-r64-k4
     card: 67.57, job: null, left_out: *compiled}
  - {<<: *pack, id: B13, what: "Pack Float32 as Bfp8_b, moving both counters for each tile",  # fmt-f32-bfp8-mop-adv
     card: 35, per: 4, set: {compute.defines.ADVANCES: 1, compute.defines.WIDE_INPUT: true,
                             compute.fp32_dest_acc_en: true, buffers.out.format: Bfp8_b}}
  - {<<: *bench, id: B14, what: "xori and a branch that is not taken, on two cores",  # c_xor_nt
     card: 1.997, unit: cycles/pair, set: {compute.runtime_args: [14, 2]}}
  - {<<: *bench, id: B15, what: "Four Tensix NOPs and 16 additions, on two cores",  # tt_fuse4
     card: 19.95, unit: cycles/group, per: 2048, set: {compute.runtime_args: [15, 2]}}
  - {<<: *bench, id: B16, what: "Stores to the stack, on three cores",  # rv_store_stack
     card: 0.998, unit: cycles/instruction, set: {compute.runtime_args: [16, 3]}}
  - {<<: *fpu, id: B17, what: "ELWMUL, then SFPLOAD of its rows",  # dep-elwmul-sfpload-gap0
     card: 10.5, unit: cycles/pair, per: 256,
     set: {expect_findings: [load-before-matrix-write], compute.runtime_args: [117, 0, 1, 64]}}
  - {<<: *fpu, id: B18, what: "SFPSTORE, then MVMUL into its rows",  # dep-sfpstore-mvmul-same
     card: 10.5, unit: cycles/pair, per: 256, set: {compute.runtime_args: [118, 0, 1, 64]}}
  - {<<: *fpu, id: B19, what: "SFPSTORE, then MVMUL into the other half",  # dep-sfpstore-mvmul-otherhalf
     card: 6, unit: cycles/pair, per: 256, set: {compute.runtime_args: [119, 0, 1, 64]}}
  - {<<: *fpu, id: B20, what: "A loop of two fused NOPs",  # issue-loop-nop2
     card: 1.5, per: 128, set: {compute.runtime_args: [120, 0, 1, 64]}}
  - {<<: *fpu, id: B21, what: "MVMUL and a change of banks, both full",  # src-flip-ready-k1
     card: 2, unit: cycles/pair, per: 1024, set: {compute.runtime_args: [121, 0, 1, 64]}}
  - {<<: *fpu, id: B22, what: "One MVMUL on each bank that UNPACR_NOP clears and hands over",  # src-handoff-stream-k1
     card: 6, unit: cycles/MVMUL, per: 256, set: {compute.runtime_args: [122, 0, 2, 64]}}
  - {<<: *fpu, id: B23, what: "Four MVMUL on each such bank",  # src-handoff-stream-k4
     card: 1.5, unit: cycles/MVMUL, per: 1024, set: {compute.runtime_args: [123, 0, 2, 64]}}
  - {<<: *unpack, id: B24, what: "Both unpackers beside NoC writes",  # contention-rawAB-bf16-n256-self8k
     card: 5.33, unit: cycles/pair,
     set: {compute.defines.RUN: ToBoth, compute.defines.DATUMS: 256, compute.defines.NOC_BYTES: 8192}}
  # The source's log of these two shows a NoC write every 42 cycles.
  - {<<: *unpack, id: B25, what: "Unpack Float16_b beside NoC writes of 512 bytes",  # contention-rawA-bf16-n1024-self512
     card: 18.75, unit: cycles/tile, set: {compute.defines.NOC_BYTES: 512, compute.defines.NOC_PERIOD: 42}}
  - {<<: *unpack, id: B26, what: "Unpack Float16_b beside NoC writes of 2 KiB",  # contention-rawA-bf16-n1024-self2048
     card: 27.56, unit: cycles/tile, set: {compute.defines.NOC_BYTES: 2048, compute.defines.NOC_PERIOD: 42}}
