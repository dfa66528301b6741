#pragma once

#include <deque>
#include <optional>
#include <span>

#include "models/riscv/core_probe.h"

namespace tilesim {

class RiscvCore;
struct TensixState;

struct MemoryAccess {
    uint32_t address = 0;
    uint32_t bytes = 0;
    bool reads = false;
    bool writes = false;

    bool operator==(const MemoryAccess&) const = default;
};

// A core as a debugger sees it. The real one runs ahead of the tile as it always does, so that debugging cannot change
// the run. This keeps the positions that it has passed, and goes through them as the tile's time reaches each.
class CoreView {
public:
    CoreView(RiscvCore& core, const TensixState& state);

    // Notes where the real core is. True if its next instruction needs the core's turn.
    bool record();

    const CorePosition& position() const { return entries_.front().position; }
    const MemoryAccess& next_access() const { return entries_.front().access; }
    size_t lead() const { return entries_.size() - 1; }  // in instructions
    Cycle next_move() const { return lead() == 0 ? kNever : entries_[1].position.cycle; }
    void move_on() { entries_.pop_front(); }
    void catch_up() { entries_.erase(entries_.begin(), entries_.end() - 1); }

    // What the instruction RAM holds from this address on, if anything.
    std::span<const uint8_t> code_from(uint32_t address) const;

    // These take offsets within the local RAM. A core that is ahead refuses writes.
    size_t local_ram_bytes() const;
    void read_local(uint32_t offset, std::span<uint8_t> bytes) const;
    bool write_local(uint32_t offset, std::span<const uint8_t> bytes);
    bool set_register(unsigned number, uint32_t value);

private:
    struct Entry {
        CorePosition position;
        MemoryAccess access;
        std::optional<uint32_t> overwritten;  // the word of local RAM that the instruction stores to
    };

    Entry entry_at(const CorePosition& position) const;
    bool is_recorded(const CorePosition& position) const;
    bool is_live() const;

    RiscvCore& core_;
    const TensixState& state_;
    std::deque<Entry> entries_;
};

}  // namespace tilesim
