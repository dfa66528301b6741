#pragma once

#include <span>
#include <vector>

#include "models/riscv/decoded_code.h"
#include "models/riscv/undo_log.h"
#include "models/spec/timing.h"

namespace tilesim {

// A core's instruction cache and branch predictor, kept as a decoded copy of L1 so that a hit costs nothing.
// Like the card's cache, it does not notice stores. Any instruction RAM is decoded into it too.
class InstructionCache {
public:
    static constexpr uint32_t kLineBytes = DecodedCode::kLineBytes;
    static constexpr uint32_t kLineSlots = DecodedCode::kLineSlots;
    static constexpr uint32_t kRamAddress = 0xFFC00000;

    InstructionCache(const ZeroedMemory& l1, const ChipSpec& chip, Core core, DecodedCode& decoder);

    // One for each word of L1, and one more that catches a run off the end. Addresses count as signed, which puts
    // the instruction RAM's slots before these.
    CodeSlot* slots() { return first_slot_; }
    static constexpr int64_t index_of(uint32_t pc) { return static_cast<int32_t>(pc) >> 2; }
    CodeSlot* slot_at(uint32_t pc) { return slots() + index_of(pc); }

    bool is_in_ram(uint32_t pc) const { return pc - kRamAddress < ram_.size(); }
    std::span<const uint8_t> ram() const { return ram_; }
    void write_ram(uint32_t offset, std::span<const uint8_t> bytes);  // whole lines

    // Call it before a branch that had no prediction gets one. A full predictor forgets its oldest.
    void make_room_for_branch(uint32_t pc);

    // For a sprint. The first logs all that make_room_for_branch() and filling decoded lines can change, but for the
    // slots' marks of which lines are present. Those are taken off before the log is undone, and put back after.
    void keep(UndoLog& log);
    void mark_lines(bool as_present);
    bool is_decoded(uint32_t pc) { return slot_at(pc)->decoded != RiscvOp::Undecoded; }

    // Brings in the line of `pc`, which the core wants at `cycle`, and returns the cycle at which it is there.
    [[gnu::always_inline]] Cycle fill(uint32_t pc, Cycle cycle, bool foreseen) {
        const uint32_t line = pc / kLineBytes;
        if (!is_decoded(line * kLineBytes)) [[unlikely]] {
            decode(line * kLineBytes);
        }
        if (!is_in_ram(pc)) {
            enter_line(line);
            cycle = last_fill_ =
                foreseen ? std::max(cycle, last_fill_ + timing_.fetch_line_interval) : cycle + timing_.fetch_latency;
        }
        mark_line(line, true);
        return cycle;
    }
    void clear();

private:
    friend class TileState;

    static constexpr uint32_t kNoLine = ~0U;

    [[gnu::always_inline]] void mark_line(uint32_t line, bool as_present) {
#pragma GCC unroll 4
        for (CodeSlot& slot : std::span(slot_at(line * kLineBytes), kLineSlots)) {
            slot.instruction.op = as_present ? slot.decoded : RiscvOp::Undecoded;
        }
    }
    [[gnu::always_inline]] void enter_line(uint32_t line) {
        uint32_t* const set = &lines_[size_t{line % sets_} * ways_];
        for (uint32_t* way = set + ways_; way-- != set;) {  // too few to be worth a call of memmove
            std::swap(*way, line);
        }
        if (line != kNoLine) {
            mark_line(line, false);
        }
    }
    void decode(uint32_t address);

    const ZeroedMemory& l1_;
    const Timing& timing_;
    DecodedCode& decoder_;
    std::vector<uint8_t> ram_;
    ZeroedMemory slots_;
    CodeSlot* first_slot_;
    uint32_t ways_;
    uint32_t sets_;
    std::vector<uint32_t> lines_;  // set by set, the oldest first
    Cycle last_fill_ = 0;
    std::vector<uint32_t> branches_;  // those that a bounded predictor holds, the oldest first
    size_t branch_count_ = 0;
    std::vector<uint32_t> used_lines_;  // their addresses
};

}  // namespace tilesim
