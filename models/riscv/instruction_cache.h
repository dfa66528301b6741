#pragma once

#include <span>
#include <vector>

#include "models/isa/riscv.h"
#include "models/spec/chip_spec.h"
#include "models/spec/timing.h"
#include "models/state/zeroed_memory.h"

namespace tilesim {

// A core's instruction cache and branch predictor, kept as a decoded copy of L1 so that a hit costs nothing.
// Like the card's cache, it does not notice stores. Any instruction RAM is decoded into it too.
class InstructionCache {
public:
    static constexpr uint32_t kLineBytes = 16;
    static constexpr uint32_t kRamAddress = 0xFFC00000;
    // Added to the offset of a jump to the next instruction, where the predictor must tell that from not jumping.
    static constexpr uint32_t kTakenMark = 1;

    struct Slot {
        RiscvInstruction instruction;  // its op is Undecoded while the line is absent
        uint32_t predicted_skip;       // from the next instruction to where this one last went
        RiscvOp decoded;
    };

    InstructionCache(const ZeroedMemory& l1, const ChipSpec& chip, Core core);

    // One for each word of L1, and one more that catches a run off the end. Addresses count as signed, which puts
    // the instruction RAM's slots before these.
    Slot* slots() { return first_slot_; }
    static constexpr int64_t index_of(uint32_t pc) { return static_cast<int32_t>(pc) >> 2; }
    Slot* slot_at(uint32_t pc) { return slots() + index_of(pc); }

    bool is_in_ram(uint32_t pc) const { return pc - kRamAddress < ram_.size(); }
    std::span<const uint8_t> ram() const { return ram_; }
    void write_ram(uint32_t offset, std::span<const uint8_t> bytes);

    // Call it before a branch that had no prediction gets one. A full predictor forgets its oldest.
    void make_room_for_branch(uint32_t pc);

    // Brings in the line of `pc`, which the core wants at `cycle`, and returns the cycle at which it is there.
    Cycle fill(uint32_t pc, Cycle cycle, bool foreseen);
    void clear();

private:
    friend class TileState;

    static constexpr uint32_t kNoLine = ~0U;

    void enter_line(uint32_t line);
    void decode(Slot& slot, uint32_t pc);

    const ZeroedMemory& l1_;
    const Timing& timing_;
    Arch arch_;
    std::vector<uint8_t> ram_;
    ZeroedMemory slots_;
    Slot* first_slot_;
    uint32_t sets_;
    std::vector<uint32_t> lines_;  // set by set, the oldest first
    Cycle last_fill_ = 0;
    std::vector<uint32_t> branches_;  // those that a bounded predictor holds, the oldest first
};

}  // namespace tilesim
