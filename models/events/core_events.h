// What the RISC-V cores do. A core runs ahead of the tile, so these come in each core's own order alone.
// Each of a core's cycles has a CoreExecuted or lies in exactly one CoreStalled.
#pragma once

#include "models/events/events.h"

namespace tilesim {

// Fused instructions share a cycle.
struct CoreExecuted {
    Cycle cycle;
    Origin origin;
    // The register or push window that it stored to, if the store arrives later, and else 0.
    uint32_t sent_to = 0;
    uint32_t sent = 0;
};

enum class CoreStall : uint8_t {
    Fetch,
    Mispredict,
    Operand,  // an earlier load or multiplication has yet to deliver
    Divide,
    Serialize,  // a fence or CSR instruction
    StoreQueue,
    FifoFull,
    Register,  // a memory-mapped register does not answer yet
    Polling,   // the rounds of a polling loop that the core slept through
    Halted,    // it jumps to itself, or has stopped at a finding
    Reset,
};

// Comes once the span's end is known, or when the run ends within it.
struct CoreStalled {
    Cycle from;
    Cycle until;
    Origin origin;
    CoreStall reason;
    uint32_t address;  // of the register or the polled word
};

// A load or store that leaves the core, pushes apart. Unlike the two above, it comes in the tile's cycle order.
struct CoreAccessed {
    Cycle cycle;
    Origin origin;
    uint32_t address;
    uint32_t bytes;
    uint32_t value;
    bool is_store;
};

}  // namespace tilesim
