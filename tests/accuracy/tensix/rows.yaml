# isolate.json takes a row's number and a count of tiles. The measured tests loop over 1,024 tiles for a reduction,
# 64 for matmul and 128 for an element-wise operation.
# loops.json takes a body's number, a method, a count of threads and a count of rounds.
anchors:
  - &vendor
    source: https://github.com/tenstorrent/tt-metal/blob/526c32d11446db29d6ee87de5c17bb6dea8b0189/tt_metal/tt-llk/docs/performance/blackhole_fpu_math_kernel_measurements.md
    job: isolate.json
    unit: cycles/tile
  - &fpu
    source: https://github.com/boopdotpng/blackhole-py/blob/0b33893f192d757557ee14be9891957ecbce6743/sims/probes/FPU.md
    job: loops.json
    unit: cycles/instruction
  - &fpu_results
    source: https://github.com/boopdotpng/blackhole-py/blob/c903f45587e20a73b05862d5991731746417db8f/sims/results/2026-11-18-fw3-fpu-card1.jsonl
    job: loops.json
    unit: cycles/instruction
  - &overlap
    source: https://github.com/boopdotpng/blackhole-py/blob/0b33893f192d757557ee14be9891957ecbce6743/sims/results/2026-11-19-ovl-card1.jsonl
    job: loops.json
    unit: cycles/instruction
  - &sfpu
    source: https://github.com/boopdotpng/blackhole-py/blob/ad4193db9bd855b6705a3e6db0afd3f296d77791/sims/probes/SFPU.md
    job: loops.json
    unit: cycles/instruction
  - &sfpu_dst
    source: https://github.com/boopdotpng/blackhole-py/blob/c903f45587e20a73b05862d5991731746417db8f/sims/results/2026-11-18-sfpu-dst-card1.jsonl
    job: loops.json
    unit: cycles/instruction
  - &bench
    source: https://github.com/mesham/tt-sim/blob/8b031a64614dbbe63e19f09cc4e59d37eb8f4664/docs/bh_arch.md
    job: loops.json
    unit: cycles/instruction
  - &waits
    source: https://github.com/mesham/tt-sim/blob/8b031a64614dbbe63e19f09cc4e59d37eb8f4664/perfbench/card-sessions/2026-08-12b
    job: loops.json
    unit: cycles/instruction
  - &early_load {expect_findings: [load-before-matrix-write]}
  - &stale {expect_findings: [stale-vector-operand]}
rows:
  - {<<: *vendor, id: S01, what: "Math alone: row maximum, with four waits and writes of the zero flag",
     card: 97.94, per: 1024, set: {compute.runtime_args: [1, 1024]}}
  - {<<: *vendor, id: S02, what: "Math alone: row maximum",
     card: 58.06, per: 1024, set: {compute.runtime_args: [2, 1024]}}
  - {<<: *vendor, id: S03, what: "Math alone: row sum, LoFi",
     card: 12.08, per: 1024, set: {compute.runtime_args: [3, 1024]}}
  - {<<: *vendor, id: S04, what: "Math alone: row sum, HiFi4",
     card: 49.07, per: 1024, set: {compute.runtime_args: [4, 1024]}}
  - {<<: *vendor, id: S05, what: "Math alone: column maximum",
     card: 16.07, per: 1024, set: {compute.runtime_args: [5, 1024]}}
  - {<<: *vendor, id: S06, what: "Math alone: column sum, LoFi",
     card: 16.1, per: 1024, set: {compute.runtime_args: [6, 1024]}}
  - {<<: *vendor, id: S07, what: "Math alone: column sum, HiFi4",
     card: 83.07, per: 1024, set: {compute.runtime_args: [7, 1024]}}
  - {<<: *vendor, id: S08, what: "Math alone: scalar maximum",
     card: 41.07, per: 1024, set: {compute.runtime_args: [8, 1024]}}
  - {<<: *vendor, id: S09, what: "Math alone: scalar sum, LoFi",
     card: 41.1, per: 1024, set: {compute.runtime_args: [9, 1024]}}
  - {<<: *vendor, id: S10, what: "Math alone: scalar sum, HiFi4",
     card: 130.07, per: 1024, set: {compute.runtime_args: [10, 1024]}}
  - {<<: *vendor, id: S11, what: "Math alone: matmul, LoFi",
     card: 19.2, per: 64, set: {compute.runtime_args: [11, 64]}}
  - {<<: *vendor, id: S12, what: "Math alone: matmul, HiFi4",
     card: 68.33, per: 64, set: {compute.runtime_args: [12, 64]}}
  - {<<: *vendor, id: S13, what: "Math alone: add",
     card: 16.62, per: 128, set: {compute.runtime_args: [13, 128]}}
  - {<<: *vendor, id: S13b, what: "Math alone: multiply, LoFi",
     card: 16.62, per: 128, set: {compute.runtime_args: [16, 128]}}
  - {<<: *vendor, id: S13c, what: "Math alone: add, with a wait and a configuration write for each tile",
     card: 23.59, per: 128, set: {compute.runtime_args: [15, 128]}}
  - {<<: *vendor, id: S14, what: "Math alone: multiply, HiFi4",
     card: 82.52, per: 128, set: {compute.runtime_args: [14, 128]}}
  - {<<: *vendor, id: S13d, what: "Math alone: add, with a reconfiguration that writes nothing", card: 20.83, job: null,
     left_out: "It times the core's own code in a probe that was not published"}
  - {<<: *bench, id: S61, what: "ADDDMAREG",
     card: 2.972, per: 2048, set: {compute.runtime_args: [61, 1, 1, 32]}}
  - {<<: *bench, id: S61b, what: "ADDDMAREG on two threads",
     card: 5.987, per: 2048, set: {compute.runtime_args: [61, 1, 2, 32]}}
  - {<<: *bench, id: S61c, what: "ADDDMAREG on three threads",
     card: 8.995, per: 2048, set: {compute.runtime_args: [61, 1, 3, 32]}}
  - {<<: *bench, id: S62, what: "MVMUL into one block",
     card: 5.989, per: 2048, set: {compute.runtime_args: [62, 1, 1, 32]}}
  - {<<: *fpu, id: S71, what: "GAPOOL into one block",
     card: 6, per: 1024, set: {compute.runtime_args: [71, 0, 1, 64]}}
  - {<<: *fpu, id: S71b, what: "MVMUL into four blocks in turn",
     card: 1.5, per: 1536, set: {compute.runtime_args: [70, 0, 1, 64]}}
  - {<<: *fpu, id: S72, fitted: true, what: "MOVA2D of eight rows",
     card: 1.5, per: 1024, set: {compute.runtime_args: [72, 0, 1, 64]}}
  - {<<: *fpu, id: T01, what: "MVMUL into eight blocks in turn",
     card: 1, per: 1024, set: {compute.runtime_args: [1, 0, 1, 64]}}
  - {<<: *fpu, id: T02, what: "MVMUL, two phases on each block",
     card: 3.5, per: 1024, set: {compute.runtime_args: [2, 0, 1, 64]}}
  - {<<: *fpu, id: T03, what: "MVMUL, four phases on each block",
     card: 4.75, per: 2048, set: {compute.runtime_args: [3, 0, 1, 64]}}
  - {<<: *fpu, id: T04, what: "MOVA2D of one row",
     card: 1, per: 1024, set: {compute.runtime_args: [4, 0, 1, 64]}}
  - {<<: *fpu, id: T05, what: "MOVD2B of four rows",
     card: 1, per: 1024, set: {compute.runtime_args: [5, 0, 1, 64]}}
  - {<<: *fpu, id: T06, what: "MOVB2D of one row to eight",
     card: 1, per: 1024, set: {compute.runtime_args: [6, 0, 1, 64]}}
  - {<<: *fpu_results, id: T07, what: "MOVA2D and MVMUL in turn",
     card: 5, per: 1024, set: {compute.runtime_args: [7, 0, 1, 64]}}
  - {<<: *fpu, id: T08, what: "MVMUL, then SFPLOAD of its rows",
     card: 10.5, unit: cycles/pair, per: 256, set: {<<: *early_load, compute.runtime_args: [8, 0, 1, 64]}}
  - {<<: *fpu, id: T09, what: "MVMUL, six NOPs, then SFPLOAD of its rows",
     card: 10.5, unit: cycles/pair, per: 256, set: {compute.runtime_args: [9, 0, 1, 64]}}
  - {<<: *fpu, id: T10, what: "MOVA2D, then SFPLOAD of its rows",
     card: 5.5, unit: cycles/pair, per: 256, set: {<<: *early_load, compute.runtime_args: [10, 0, 1, 64]}}
  - {<<: *fpu, id: T11, what: "Eight MVMUL, then eight SFPLOAD from the same half",
     card: 3.5, unit: cycles/pair, per: 512, set: {compute.runtime_args: [11, 0, 1, 64]}}
  - {<<: *fpu, id: T12, what: "Eight MVMUL, then eight SFPLOAD from the other half",
     card: 2, unit: cycles/pair, per: 512, set: {compute.runtime_args: [12, 0, 1, 64]}}
  - {<<: *fpu, id: T13, what: "MOVA2D, three NOPs, then SFPLOAD of its rows",
     card: 6.5, unit: cycles/pair, per: 256, set: {compute.runtime_args: [13, 0, 1, 64]}}
  - {<<: *fpu, id: T14, what: "REPLAYs of one instruction",
     card: 1.78, per: 1152, set: {compute.runtime_args: [14, 0, 1, 64]}}
  - {<<: *fpu, id: T15, fitted: true, what: "REPLAYs of two instructions",
     card: 1.33, per: 1152, set: {compute.runtime_args: [15, 0, 1, 64]}}
  - {<<: *fpu, id: T16, what: "A MOP of nine instructions, then nine pushed",
     card: 1.056, per: 1152, set: {compute.runtime_args: [16, 0, 1, 64]}}
  - {<<: *fpu_results, id: T17, what: "A MOP around a REPLAY, then nine pushed",
     card: 1, per: 1152, set: {compute.runtime_args: [17, 0, 1, 64]}}
  - {<<: *fpu, id: T18, what: "MOPs of HiFi2 ELWMUL",
     card: 1.94, per: 1088, set: {compute.runtime_args: [18, 0, 1, 64]}}
  - {<<: *fpu, id: T19, what: "Four such MOPs, each behind a STALLWAIT for Src",
     card: 40, unit: cycles/round, per: 64, set: {compute.runtime_args: [19, 0, 1, 64]}}
  - {<<: *fpu, id: T20, what: "Four such MOPs, then a STALLWAIT for the matrix unit",
     card: 37.5, unit: cycles/round, per: 64, set: {compute.runtime_args: [20, 0, 1, 64]}}
  - {<<: *fpu, id: T21, what: "Four faces of replayed SFPLOAD, SFPMAD and INCRWC",
     card: 105, unit: cycles/round, per: 64, set: {compute.runtime_args: [21, 0, 1, 64]}}
  - {<<: *fpu, id: T22, what: "SEMWAIT, SEMPOST and SEMGET",
     card: 4, unit: cycles/round, per: 64, set: {compute.runtime_args: [22, 0, 1, 64]}}
  - {<<: *fpu, id: T23, what: "The four faces, then a STALLWAIT for both units",
     card: 109, unit: cycles/round, per: 64, set: {compute.runtime_args: [23, 0, 1, 64]}}
  - {<<: *fpu, id: T24, what: "A whole pass: ZEROACC, four MOPs, four faces",
     card: 166, unit: cycles/round, per: 64, set: {compute.runtime_args: [24, 0, 1, 64]}}
  - {<<: *fpu, id: T25, what: "The whole pass with a semaphore",
     card: 168, unit: cycles/round, per: 64, set: {compute.runtime_args: [25, 0, 1, 64]}}
  - {<<: *fpu, id: T26, what: "MVMUL on two threads",
     card: 2, per: 1024, set: {compute.runtime_args: [26, 0, 2, 64]}}
  - {<<: *overlap, id: T27, what: "MVMUL and SFPLOAD in turn on one half",
     card: 8, unit: cycles/pair, per: 1024, set: {compute.runtime_args: [27, 0, 1, 64]}}
  - {<<: *overlap, id: T28, what: "Eight of SFPLOAD, SFPMAD and SFPSTORE, then eight MVMUL",
     card: 4.875, unit: cycles/group, per: 512, set: {compute.runtime_args: [28, 0, 1, 64]}}
  - {<<: *overlap, id: T29, what: "SFPLOAD, MVMUL, SFPMAD and SFPSTORE",
     card: 5, unit: cycles/group, per: 512, set: {compute.runtime_args: [29, 0, 1, 64]}}
  - {<<: *overlap, id: T30, what: "MVMUL and SFPLOAD in fours, with a STALLWAIT between",
     card: 4.25, unit: cycles/pair, per: 1024, set: {compute.runtime_args: [30, 0, 1, 64]}}
  - {<<: *overlap, id: T31, what: "MVMUL and SFPLOAD singly, with a STALLWAIT between",
     card: 11, unit: cycles/pair, per: 1024, set: {compute.runtime_args: [31, 0, 1, 64]}}
  - {<<: *overlap, id: T32, what: "MVMUL beside a thread of SFPLOAD and SETRWC",
     card: 1.25, unit: cycles/MVMUL, per: 1024, set: {compute.runtime_args: [32, 0, 2, 64]}}
  - {<<: *sfpu, id: T33, what: "A chain of SFPMAD",
     card: 2, per: 1024, set: {compute.runtime_args: [33, 0, 1, 64]}}
  - {<<: *sfpu, id: T34, what: "SFPMAD, then SFPMOV of its result",
     card: 3, unit: cycles/pair, per: 1024, set: {compute.runtime_args: [34, 0, 1, 64]}}
  - {<<: *sfpu, id: T35, what: "SFPSWAP, then SFPMOV",
     card: 3, unit: cycles/pair, per: 1024, set: {compute.runtime_args: [35, 0, 1, 64]}}
  - {<<: *sfpu, id: T36, what: "SFPLOAD, SFPMAD and SFPSTORE",
     card: 4, unit: cycles/group, per: 1024, set: {compute.runtime_args: [36, 0, 1, 64]}}
  - {<<: *sfpu_dst, id: T37, what: "ELWMUL, three SFPNOPs, then SFPLOAD of its rows",
     card: 9.5, unit: cycles/pair, per: 512, set: {compute.runtime_args: [37, 0, 1, 64]}}
  - {<<: *bench, id: T38, what: "ELWADD into one block, without accumulation",
     card: 5.976, per: 2048, set: {compute.runtime_args: [38, 1, 1, 32]}}
  - {<<: *bench, id: T39, what: "SFPNOP on three threads",
     card: 2.973, per: 2048, set: {compute.runtime_args: [39, 1, 3, 32]}}
  - {<<: *waits, id: T40, what: "RDCFG, then a STALLWAIT for its unit",
     card: 2.968, unit: cycles/pair, per: 2048, set: {compute.runtime_args: [40, 1, 1, 32]}}
  - {<<: *waits, id: T41, what: "RDCFG, then ADDDMAREG",
     card: 2.968, unit: cycles/pair, per: 2048, set: {compute.runtime_args: [41, 1, 1, 32]}}
  - {<<: *bench, id: T42, what: "RDCFG on three threads",
     card: 2.952, per: 2048, set: {compute.runtime_args: [42, 1, 3, 32]}}
  - {<<: *waits, id: T43, what: "STALLWAIT for the configuration unit beside two threads of RMWCIB",
     card: 4.911, unit: cycles/pair, per: 2048, set: {compute.runtime_args: [43, 1, 3, 32]}}
  - {<<: *bench, id: T44, what: "Pushing 128 ADDDMAREG",
     card: 299, unit: cycles, per: 1, set: {compute.runtime_args: [44, 2, 1, 8]}}
  - {<<: *bench, id: T45, what: "Pushing 64 ADDDMAREG",
     card: 107, unit: cycles, per: 1, set: {compute.runtime_args: [44, 2, 1, 4]}}
  - {<<: *bench, id: T46, what: "Pushing 16 ADDDMAREG and waiting for the thread",
     source: https://github.com/mesham/tt-sim/blob/8b031a64614dbbe63e19f09cc4e59d37eb8f4664/tt_sim/perf/datasets/riscvbench-qdrain.csv,
     card: 63, unit: cycles, per: 1, set: {compute.runtime_args: [44, 3, 1, 1]}}
  - {<<: *sfpu, id: T47, what: "SFPMAD, then SFPSETSGN into its register",
     card: 2, unit: cycles/pair, per: 1024, set: {<<: *stale, compute.runtime_args: [47, 0, 1, 64]}}
  - {<<: *sfpu, id: T48, fitted: true, what: "SFPMAD, then SFPLOADI into half of its register",
     card: 2, unit: cycles/pair, per: 1024, set: {<<: *stale, compute.runtime_args: [48, 0, 1, 64]}}
  - {<<: *sfpu, id: T49, what: "SFPMAD, then a plain SFPSWAP of its result",
     card: 3, unit: cycles/pair, per: 1024, set: {compute.runtime_args: [49, 0, 1, 64]}}
