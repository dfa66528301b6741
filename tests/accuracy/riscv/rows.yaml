# Each runtime argument names a loop in core.cpp. A slope covers 128 rounds.
rows:
  - id: S58
    what: divu of 0x12345678 by 3
    card: 33.001
    unit: cycles/instruction
    source: &tt_sim https://github.com/mesham/tt-sim/blob/8b031a64614dbbe63e19f09cc4e59d37eb8f4664/docs/bh_arch.md
    job: core.json
    set: {compute.runtime_args: [1]}
    per: 8192
  - id: S59
    what: Pointer chase through 64 nodes in L1
    card: 8.098
    unit: cycles/instruction
    source: *tt_sim
    job: core.json
    set: {compute.runtime_args: [2]}
    per: 8192
  - id: S59b
    what: Pointer chase on the stack
    card: 1.985
    unit: cycles/instruction
    source: *tt_sim
    job: core.json
    set: {compute.runtime_args: [3]}
    per: 8192
  - id: S59c
    what: Independent loads from L1
    card: 1.742
    unit: cycles/instruction
    source: *tt_sim
    job: core.json
    set: {compute.runtime_args: [4]}
    per: 8192
  - id: S60
    what: Stores to four blocks of L1 in turn
    card: 5.29
    unit: cycles/instruction
    source: *tt_sim
    job: core.json
    set: {compute.runtime_args: [5]}
    per: 8192
  - id: S60b
    what: Stores to one block of L1
    card: 0.999
    unit: cycles/instruction
    source: *tt_sim
    job: core.json
    set: {compute.runtime_args: [6]}
    per: 8192
  - id: S68b
    what: Taken branches on Blackhole
    card: 0.963
    unit: cycles/instruction
    source: *tt_sim
    job: core.json
    set: {compute.runtime_args: [7]}
    per: 8192
  - id: R01
    what: Dependent multiplications
    card: 2.0625
    unit: cycles/instruction
    source: &cases https://github.com/boopdotpng/blackhole-py/blob/ad4193db9bd855b6705a3e6db0afd3f296d77791/sims/probes/riscv.py
    job: core.json
    set: {compute.runtime_args: [101]}
    per: 2048
  - id: R02
    what: divu of a 12-bit dividend
    card: 14
    unit: cycles/instruction
    source: &riscv https://github.com/boopdotpng/blackhole-py/blob/ad4193db9bd855b6705a3e6db0afd3f296d77791/sims/probes/RISCV.md
    job: core.json
    set: {compute.runtime_args: [102]}
    per: 2048
  - id: R03
    what: Reads of a CSR
    card: 4.125
    unit: cycles/instruction
    source: *cases
    job: core.json
    set: {compute.runtime_args: [103]}
    per: 2048
  - id: R04
    what: A load that hits the L0 cache, and its use
    card: 3.21
    unit: cycles/pair
    source: *riscv
    job: core.json
    set: {compute.runtime_args: [104]}
    per: 2048
  - id: R05
    what: Independent loads that miss the L0 cache
    card: 1.76
    unit: cycles/instruction
    source: *riscv
    job: core.json
    set: {compute.runtime_args: [105]}
    per: 2048
  - id: R06
    what: Latency of a load of the wall clock
    card: 7
    unit: cycles
    source: *riscv
    job: core.json
    set: {compute.runtime_args: [106]}
    per: 2048
  - id: R07
    what: Independent loads of the wall clock
    card: 1.5
    unit: cycles/instruction
    source: *riscv
    job: core.json
    set: {compute.runtime_args: [107]}
    per: 2048
  - id: R08
    what: Stores to two words of one L1 block, 8 bytes apart
    card: 6
    unit: cycles/instruction
    source: *riscv
    job: core.json
    set: {compute.runtime_args: [108]}
    per: 2048
  - id: R09
    fitted: true
    what: Stores to two adjacent words of each L1 block
    card: 5.5
    unit: cycles/instruction
    source: *riscv
    job: core.json
    set: {compute.runtime_args: [109]}
    per: 2048
  - id: R10
    what: A store to L1 and a fence
    card: 10.25
    unit: cycles/pair
    source: *riscv
    job: core.json
    set: {compute.runtime_args: [110]}
    per: 1024
  - id: R11
    what: Four scattered stores to L1 and a fence
    card: 20.1
    unit: cycles/group
    source: *riscv
    job: core.json
    set: {compute.runtime_args: [111]}
    per: 512
  - id: R12
    what: A load from L1 and a fence
    card: 12.25
    unit: cycles/pair
    source: *riscv
    job: core.json
    set: {compute.runtime_args: [112]}
    per: 1024
  - id: R13
    what: A store to L1 and a cached load of another word
    card: 2.47
    unit: cycles/pair
    source: *riscv
    job: core.json
    set: {compute.runtime_args: [113]}
    per: 2048
  - id: R14
    what: A store to L1 and a load of the same word
    card: 15.0
    unit: cycles/pair
    source: *riscv
    job: core.json
    set: {compute.runtime_args: [114]}
    per: 2048
  - id: R15
    what: A store to L1 and a load that may not pass it (DisLdBufByp)
    card: 19.4
    unit: cycles/pair
    source: *riscv
    job: core.json
    set: {compute.runtime_args: [115]}
    per: 2048
  - id: R16
    what: Dependent atomics
    card: 12
    unit: cycles/instruction
    source: *riscv
    job: core.json
    set: {compute.runtime_args: [116]}
    per: 2048
  - id: R17
    what: Two clock readings with a CSR read between
    card: 10
    unit: cycles
    source: *riscv
    job: core.json
    set: {compute.runtime_args: [117]}
  - id: R18
    what: Fused Tensix NOPs in a loop
    card: 1.0
    unit: cycles/instruction
    source: *riscv
    job: core.json
    set: {compute.runtime_args: [118]}
    per: 2048
  - id: R19
    what: A branch that is taken in one round of four
    card: 10.75
    unit: cycles/round
    source: &branches https://github.com/boopdotpng/blackhole-py/blob/ad4193db9bd855b6705a3e6db0afd3f296d77791/sims/results/2026-11-18-bpfit-card1.jsonl
    job: core.json
    set: {compute.runtime_args: [119]}
    per: 128
  - id: R20
    what: An indirect jump to two targets in turn
    card: 10.5
    unit: cycles/round
    source: *riscv
    job: core.json
    set: {compute.runtime_args: [120]}
    per: 128
  - id: R21
    fitted: true
    what: Calls of one function from 16 places
    card: 10.75
    unit: cycles/call
    source: *riscv
    job: core.json
    set: {compute.runtime_args: [121]}
    per: 2048
  - id: R22
    what: Four rounds of 32 instructions, from a cold cache
    card: 174
    unit: cycles
    source: &icache https://github.com/boopdotpng/blackhole-py/blob/c903f45587e20a73b05862d5991731746417db8f/sims/results/2026-11-18-icache-card1.jsonl
    job: core.json
    set: {compute.runtime_args: [122]}
  - id: R23
    what: Four rounds of 1,024 instructions, from a cold cache
    card: 4427
    unit: cycles
    source: *icache
    job: core.json
    set: {compute.runtime_args: [123]}
  - id: R24
    fitted: true
    what: A loop of 5 KiB
    card: 1.153
    unit: cycles/instruction
    source: *tt_sim
    job: core.json
    set: {compute.runtime_args: [8]}
    per: 163840
  - id: R25
    what: A loop of 8 KiB
    card: 1.251
    unit: cycles/instruction
    source: *tt_sim
    job: core.json
    set: {compute.runtime_args: [9]}
    per: 262144
  - id: R26
    what: A handshake between two cores through a stream register, one way
    card: 27.5
    unit: cycles
    source: https://github.com/boopdotpng/blackhole-py/blob/ad4193db9bd855b6705a3e6db0afd3f296d77791/sims/probes/RISCSYNC.md
    left_out: Other code. The polling loops are compiled C with a watchdog, and their instructions are not published.
