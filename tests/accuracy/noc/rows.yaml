# The NoC and DRAM. Where a source gives a range, the figure is its middle; a rate in bytes a cycle is given as a time.
rows:
  - id: S57
    what: Matmul on 130 cores
    card: 78.2
    unit: percent utilisation
    source: &gemm https://github.com/tenstorrent/tt-metal/blob/09a6ed0968515a606503fff329999db9f9130890/tech_reports/GEMM_FLOPS/GEMM_FLOPS.md
    left_out: It needs ttnn and takes minutes, so it is [run apart](#matmuls-on-a-whole-chip)
  - id: S63
    what: matmul_tiles loop, LoFi, Src banks out of step
    card: 34.92
    unit: cycles/call
    source: &sim https://github.com/mesham/tt-sim/blob/8b031a64614dbbe63e19f09cc4e59d37eb8f4664/docs/bh_arch.md
    job: matmul_loop.json
    set: {compute.math_fidelity: LoFi}
    per: 640
  - id: S64
    what: matmul_tiles loop, HiFi4, Src banks out of step
    card: 86.12
    unit: cycles/call
    source: *sim
    job: matmul_loop.json
    set: {compute.math_fidelity: HiFi4}
    per: 640
  - id: S65
    what: NoC round trip, slope from 12 to 29 hops
    card: 8.8
    unit: cycles/hop
    source: *sim
    job: job.json
    set: {compute.source: burst.cpp, compute.runtime_args: [1, 2, 3, 4096, 1]}
    per: 17
  - id: S77
    what: NoC read of 4 bytes, with its set-up
    card: 248
    unit: cycles
    source: &dependency https://github.com/boopdotpng/blackhole-py/blob/5dab390728006158cd49ea10922204bf8e6e5797/microbenching/docs/noc/noc-dependency-latency.md
    job: job.json
    set: {compute.source: blocking.cpp, compute.runtime_args: [0, 2, 2, 4, 1]}
  - id: S78
    what: Posted NoC write, until the target sees it
    card: 92
    unit: cycles
    source: *dependency
    job: one_way.json
    set: {groups.0.compute.runtime_args: [0, 0, 0, 0, 4, 1]}
  - id: N01
    what: Stream of posted 16 KiB writes, 59.8 bytes a cycle
    card: 274.0
    unit: cycles/packet
    source: &findings https://github.com/boopdotpng/blackhole-py/blob/0b33893f192d757557ee14be9891957ecbce6743/sims/noc_findings.md
    job: job.json
    set: {compute.runtime_args: [2, 2, 2, 16384, 256]}
    per: 256
  - id: N02
    what: NoC read of 64 bytes, round a column
    card: 159
    unit: cycles
    source: *findings
    job: job.json
    set: {compute.runtime_args: [0, 1, 3, 64, 1]}
  - id: N03
    what: NoC read of 64 bytes, round a row
    card: 199
    unit: cycles
    source: *findings
    job: job.json
    set: {compute.runtime_args: [0, 2, 2, 64, 1]}
  - id: N04
    what: NoC read of 64 bytes, round a row and column
    card: 309
    unit: cycles
    source: *findings
    job: job.json
    set: {compute.runtime_args: [0, 2, 3, 64, 1]}
  - id: N05
    what: Posted write of 256 bytes, until counted as sent
    card: 20
    unit: cycles
    source: *findings
    job: job.json
    set: {compute.runtime_args: [2, 2, 2, 256, 1]}
  - id: N06
    what: DRAM read of 64 bytes
    card: 429
    unit: cycles
    source: *findings
    job: job.json
    set: {compute.runtime_args: [0, 0, 0, 64, 1]}
  - id: N07
    what: DRAM read of 256 bytes
    card: 439
    unit: cycles
    source: *findings
    job: job.json
    set: {compute.runtime_args: [0, 0, 0, 256, 1]}
  - id: N08
    what: DRAM read of 1 KiB
    card: 464
    unit: cycles
    source: *findings
    job: job.json
    set: {compute.runtime_args: [0, 0, 0, 1024, 1]}
  - id: N09
    what: DRAM read of 2 KiB
    card: 484
    unit: cycles
    source: *findings
    job: job.json
    set: {compute.runtime_args: [0, 0, 0, 2048, 1]}
  - id: N10
    what: DRAM read of 4 KiB
    card: 529
    unit: cycles
    source: *findings
    job: job.json
    set: {compute.runtime_args: [0, 0, 0, 4096, 1]}
  - id: N11
    what: DRAM read of 16 KiB
    card: 789
    unit: cycles
    source: *findings
    job: job.json
    set: {compute.runtime_args: [0, 0, 0, 16384, 1]}
  - id: N12
    what: DRAM write of 64 bytes, until acknowledged
    card: 319
    unit: cycles
    source: *findings
    job: job.json
    set: {compute.runtime_args: [1, 0, 0, 64, 1]}
  - id: N13
    what: DRAM write of 2 KiB, until acknowledged
    card: 359
    unit: cycles
    source: *findings
    job: job.json
    set: {compute.runtime_args: [1, 0, 0, 2048, 1]}
  - id: N14
    what: DRAM write of 4 KiB, until acknowledged
    card: 389
    unit: cycles
    source: *findings
    job: job.json
    set: {compute.runtime_args: [1, 0, 0, 4096, 1]}
  - id: N15
    what: DRAM write of 16 KiB, until acknowledged
    card: 609
    unit: cycles
    source: *findings
    job: job.json
    set: {compute.runtime_args: [1, 0, 0, 16384, 1]}
  - id: N16
    what: Stream of reads from one DRAM channel, 47.2 bytes a cycle
    card: 173.6
    unit: cycles/8 KiB
    source: *findings
    job: job.json
    set: {compute.runtime_args: [0, 0, 0, 8192, 1024]}
    per: 1024
  - id: N17
    what: Stream of writes to one DRAM channel, 47.4 bytes a cycle
    card: 172.8
    unit: cycles/8 KiB
    source: *findings
    job: job.json
    set: {compute.runtime_args: [1, 0, 0, 8192, 1024]}
    per: 1024
  - id: N18
    what: Blocking read of 64 bytes, round a row
    card: 227.117
    unit: cycles/packet
    source: &packets https://github.com/boopdotpng/blackhole-py/blob/ce1cf10c02c6a5f832447f106c19a0394205f4e9/microbenching/docs/noc/noc-packet-latency.md
    job: job.json
    set: {compute.source: blocking.cpp, compute.runtime_args: [0, 2, 2, 64, 0]}
    per: 256
  - id: N19
    what: Blocking read of 4 KiB, round a row
    card: 291.148
    unit: cycles/packet
    source: *packets
    job: job.json
    set: {compute.source: blocking.cpp, compute.runtime_args: [0, 2, 2, 4096, 0]}
    per: 256
  - id: N20
    what: Blocking write of 16 KiB, round a row
    card: 481.148
    unit: cycles/packet
    source: *packets
    job: job.json
    set: {compute.source: blocking.cpp, compute.runtime_args: [1, 2, 2, 16384, 0]}
    per: 256
  - id: N21
    what: Blocking read of 1 KiB, round a column
    card: 203.117
    unit: cycles/packet
    source: *packets
    job: job.json
    set: {compute.source: blocking.cpp, compute.runtime_args: [0, 1, 3, 1024, 0]}
    per: 256
  - id: N22
    what: Blocking read of 16 KiB, round a row and column
    card: 595.215
    unit: cycles/packet
    source: *packets
    job: job.json
    set: {compute.source: blocking.cpp, compute.runtime_args: [0, 16, 11, 16384, 0]}
    per: 256
  - id: N23
    what: Blocking write of 4 KiB, round a row and column
    card: 400.961
    unit: cycles/packet
    source: *packets
    job: job.json
    set: {compute.source: blocking.cpp, compute.runtime_args: [1, 16, 11, 4096, 0]}
    per: 256
  - id: N24
    what: 64 writes of 4 KiB and a barrier, round a row
    card: 4511
    unit: cycles
    source: *sim
    job: job.json
    set: {compute.source: burst.cpp, compute.runtime_args: [1, 2, 2, 4096, 0]}
  - id: N25
    what: matmul_tiles loop, HiFi4, Src banks in step
    card: 68.88
    unit: cycles/call
    source: https://github.com/mesham/tt-sim/blob/8b031a64614dbbe63e19f09cc4e59d37eb8f4664/perfbench/card-sessions/2026-08-12b/2-clean-per.csv
    job: matmul_loop.json
    set: {compute.runtime_args: [0]}
    per: 640
  - id: N26
    what: NoC atomic increment, round a row
    card: 211
    unit: cycles
    source: *findings
    job: job.json
    set: {compute.runtime_args: [3, 2, 2, 0x107C, 1]}
  - id: N27
    what: Write of 64 bytes over one hop, from the command until it is seen
    card: 43
    unit: cycles
    source: &broadcast https://github.com/boopdotpng/blackhole-py/blob/20e7befd5ba24dd4e4c7962c0fa4767d0f7c171d/microbenching/docs/noc/noc-mcast-scheduler-calibration.md
    job: one_way.json
    set: {groups.0.compute.runtime_args: [1, 0, 0, 0, 64, 1]}
  - id: N28
    what: Write of 16 KiB over one hop, likewise
    card: 307.5
    unit: cycles
    source: *broadcast
    job: one_way.json
    set: {groups.0.compute.runtime_args: [1, 0, 0, 0, 16384, 1]}
  - id: N29
    what: Write of 1 KiB over 16 hops, likewise
    card: 194
    unit: cycles
    source: *broadcast
    job: one_way.json
    set: {groups.0.compute.runtime_args: [1, 1, 0, 0, 1024, 1]}
  - id: N30
    what: Broadcast of 1 KiB over one hop, likewise
    card: 60
    unit: cycles
    source: *broadcast
    job: one_way.json
    set: {groups.0.compute.runtime_args: [1, 0, 2, 0, 1024, 1]}
  - id: N31
    what: Broadcast of 64 bytes over one hop, with its path reserved
    card: 62.5
    unit: cycles
    source: *broadcast
    job: one_way.json
    set: {groups.0.compute.runtime_args: [1, 0, 2, 1, 64, 1]}
  - id: N32
    what: Broadcast of 64 bytes over 16 hops, with its path reserved
    card: 407.5
    unit: cycles
    source: *broadcast
    job: one_way.json
    set: {groups.0.compute.runtime_args: [1, 1, 2, 1, 64, 1]}
  - id: N33
    what: Broadcast of 16 KiB over 16 hops, with its path reserved
    card: 668
    unit: cycles
    source: *broadcast
    job: one_way.json
    set: {groups.0.compute.runtime_args: [1, 1, 2, 1, 16384, 1]}
  - id: N34
    what: Broadcasts of 16 KiB to 4 tiles, each waited for, 40.0 bytes a cycle
    card: 409.4
    unit: cycles/packet
    source: *broadcast
    job: one_way.json
    set: {groups.0.compute.runtime_args: [2, 0, 5, 1, 16384, 1]}
  - id: N35
    what: The same to 8 tiles, 32.1 bytes a cycle
    card: 509.8
    unit: cycles/packet
    source: *broadcast
    job: one_way.json
    set: {groups.0.compute.runtime_args: [2, 0, 11, 1, 16384, 1]}
  - id: N36
    what: The same in linked fours, 49.1 bytes a cycle
    card: 333.8
    unit: cycles/packet
    source: *broadcast
    job: one_way.json
    set: {groups.0.compute.runtime_args: [2, 0, 11, 1, 16384, 4]}
    per: 4
