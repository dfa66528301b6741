#pragma once

#include <vector>

#include "models/isa/riscv.h"
#include "models/spec/basics.h"
#include "models/spec/timing.h"
#include "models/state/zeroed_memory.h"

namespace tilesim {

// A core's instruction cache and branch predictor, kept as a decoded copy of L1 so that a hit costs nothing.
// Like the card's cache, it does not notice stores.
class InstructionCache {
public:
    static constexpr uint32_t kLineBytes = 16;

    struct Slot {
        RiscvInstruction instruction;  // its op is Undecoded while the line is absent
        uint32_t predicted_skip;       // from the next instruction to where this one last went
        RiscvOp decoded;
    };

    InstructionCache(const ZeroedMemory& l1, const Timing& timing);

    // One for each word of L1, and one more that catches a run off the end.
    Slot* slots() { return reinterpret_cast<Slot*>(slots_.data()); }

    // Brings in the line of `pc`, which the core wants at `cycle`, and returns the cycle at which it is there.
    Cycle fill(uint32_t pc, Cycle cycle, bool foreseen);
    void clear();

private:
    friend class TileState;

    static constexpr uint32_t kNoLine = ~0U;

    void decode(Slot& slot, uint32_t pc);

    const ZeroedMemory& l1_;
    const Timing& timing_;
    ZeroedMemory slots_;
    uint32_t sets_;
    std::vector<uint32_t> lines_;  // set by set, the oldest first
    Cycle last_fill_ = 0;
};

}  // namespace tilesim
