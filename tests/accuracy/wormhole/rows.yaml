# Blackhole's probes on Wormhole, against one card of tt-sim's.
rows:
  - &core
    id: S58w
    what: divu of 0x12345678 by 3
    card: 33.001
    unit: cycles/instruction
    source: https://github.com/mesham/tt-sim/blob/8b031a64614dbbe63e19f09cc4e59d37eb8f4664/perfbench/card-sessions/2026-08-17-wormhole-B/rv.out
    job: ../riscv/core.json
    set: {chip: wormhole, compute.runtime_args: [1]}
    per: 8192
  - {<<: *core, id: S66, what: Independent multiplications,
     card: 1.999, set: {chip: wormhole, compute.runtime_args: [101]}}
  - {<<: *core, id: S67, what: Pointer chase through 64 nodes in L1,
     card: 7.992, set: {chip: wormhole, compute.runtime_args: [2]}}
  - {<<: *core, id: S67b, what: Pointer chase on the stack,
     card: 1.984, set: {chip: wormhole, compute.runtime_args: [3]}}
  - {<<: *core, id: S67c, what: Stores to four blocks of L1 in turn,
     card: 5.166, set: {chip: wormhole, compute.runtime_args: [5]}}
  - {<<: *core, id: S68, what: Taken branches,
     card: 3.026, set: {chip: wormhole, compute.runtime_args: [7]}}
  - {<<: *core, id: S68c, what: Branches that are not taken,
     card: 1.027, set: {chip: wormhole, compute.runtime_args: [102]}}
  - {<<: *core, id: W01, what: Independent loads from L1,
     card: 1.719, set: {chip: wormhole, compute.runtime_args: [4]}}
  - {<<: *core, id: W02, what: Stores to one block of L1,
     card: 5.170, set: {chip: wormhole, compute.runtime_args: [6]}}
  - {<<: *core, id: W03, what: A loop of 8 KiB,
     card: 1.400, per: 262144, set: {chip: wormhole, compute.runtime_args: [9]}}
  - {<<: *core, id: S61w, what: ADDDMAREG,
     source: &tensix "https://github.com/mesham/tt-sim/blob/8b031a64614dbbe63e19f09cc4e59d37eb8f4664/perfbench/card-sessions/2026-08-17-wormhole-B/tensix.out",
     card: 2.972, set: {chip: wormhole, compute.runtime_args: [103]}}
  - &matmul
    id: S69
    what: matmul_tiles loop, LoFi, Src banks out of step
    card: 79.13
    unit: cycles/call
    source: *tensix
    job: ../noc/matmul_loop.json
    set: {chip: wormhole, compute.math_fidelity: LoFi}
    per: 640
  - {<<: *matmul, id: S70, what: "matmul_tiles loop, HiFi4, Src banks out of step",
     card: 129.77, set: {chip: wormhole, compute.math_fidelity: HiFi4}}
  - {<<: *matmul, id: S70b, what: "matmul_tiles loop, HiFi2, Src banks out of step",
     card: 96.46, set: {chip: wormhole, compute.math_fidelity: HiFi2}}
  - {id: S49, what: "Tilize on Wormhole, unpack thread", card: 52, unit: cycles/tile,
     source: "https://github.com/tenstorrent/tt-llk/issues/130",
     left_out: &weak "Weak source, with a rounded figure and no format or shape. See [above](#wormhole)"}
  - {id: S51, what: "Untilize in Wormhole's packers, pack thread", card: 57, unit: cycles/tile,
     source: &untilize "https://github.com/tenstorrent/tt-llk/issues/131", left_out: *weak}
  - {id: S53, what: "Untilize in Wormhole's unpacker, unpack thread", card: 393, unit: cycles/tile,
     source: *untilize, left_out: *weak}
  - {id: S54, what: "Fast tilize on Wormhole, unpack thread", card: 33, unit: cycles/tile,
     source: "https://github.com/tenstorrent/tt-metal/pull/25092",
     left_out: "Weak source, with no shape. tt-metal 0.59 has no fast tilize"}
  - {id: S56, what: Matmul on 64 Wormhole cores, card: 79.53, unit: percent utilisation,
     source: "https://github.com/tenstorrent/tt-metal/blob/a950cbd01867def80e9a4128ca44549ce4f7891a/tech_reports/GEMM_FLOPS/GEMM_FLOPS.md",
     left_out: "It needs ttnn and takes a minute, so it is [run apart](#matmuls-on-a-whole-chip)"}
