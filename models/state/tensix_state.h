#pragma once

#include <array>

#include "models/events/observer.h"
#include "models/sched/backend_unit.h"
#include "models/sched/register_bus.h"
#include "models/sched/write_watch.h"
#include "models/spec/chip_spec.h"
#include "models/spec/timing.h"
#include "models/state/config.h"
#include "models/state/counters.h"
#include "models/state/dst.h"
#include "models/state/dst_halves.h"
#include "models/state/exponent_statistics.h"
#include "models/state/l1_traffic.h"
#include "models/state/src.h"
#include "models/state/tdma.h"
#include "models/state/zeroed_memory.h"

namespace tilesim {

// The state that a tile's units share. Instructions are plain functions over it.
struct TensixState {
    static constexpr unsigned kGprCount = 64;
    // In the debug feature register: 16-bit Dst accesses go to the high half of the 32-bit view.
    static constexpr uint32_t kNarrowDstIsHighHalf = 1U << 11;

    explicit TensixState(const ChipSpec& chip) : spec(chip), timing(*chip.timing), l1(chip.l1_bytes) {}

    const ChipSpec& spec;
    const Timing timing;  // a copy, which units reach in one load
    EventStream events;
    Scheduler scheduler;
    WriteWatch write_watch{scheduler};
    RegisterBus bus;

    ZeroedMemory l1;  // tell write_watch of each write
    Config config{spec, events};
    Dst dst;
    std::array<SrcFile, 2> src{{{Src::A, scheduler, events}, {Src::B, scheduler, events}}};
    std::array<RowCounters, kThreadCount> rwc{};
    std::array<ThreadAddressCounters, kThreadCount> adc{};
    std::array<std::array<uint32_t, kGprCount>, kThreadCount> gprs{};
    uint32_t debug_features = 0;
    // BLOCK_DEST_MOV of the vector unit's lane configuration: a bit for each column that matrix moves leave alone.
    uint16_t blocked_move_columns = 0;
    // When a program may load what the matrix unit last wrote to each block of eight rows, as instructions number them.
    std::array<Cycle, Dst::kRows / 8> dst_block_loadable_from{};
    DstHalves dst_halves;
    std::array<ExponentStatistics, 4> packed_exponents{};  // for each packer
    L1Traffic l1_traffic;
    TdmaState tdma;

    // Each unit keeps its entry up to date.
    struct Busy {
        Scheduler& scheduler;
        Occupancy scalar{scheduler};
        std::array<Occupancy, 2> unpacker{Occupancy(scheduler), Occupancy(scheduler)};
        Occupancy packer{scheduler};
        Occupancy matrix{scheduler};
        Occupancy vector{scheduler};
        Occupancy config{scheduler};
        Occupancy core_stores{scheduler};  // a TRISC's stores to the configuration, the GPRs and the TDMA registers
        Cycle mover_until = 0;             // for all threads alike
    } busy{scheduler};

    SrcFile& src_a() { return src[0]; }
    SrcFile& src_b() { return src[1]; }
};

}  // namespace tilesim
