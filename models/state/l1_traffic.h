#pragma once

#include <array>
#include <cstdint>

#include "models/spec/basics.h"

namespace tilesim {

// The cycles in which the NoC reads or writes a tile's L1. A faster stream through the banks catches up with the
// NoC's and is held back by it, however many of those there are.
class L1Traffic {
public:
    // Spans may come in any order, and ahead of their time. Only the latest 16,384 cycles are kept.
    void add(Cycle from, Cycle until);

    bool is_quiet_from(Cycle cycle) const { return cycle >= quiet_from_; }

    // What a client loses in `cycles` from `from` on, if traffic all that while would cost it `full_loss`.
    uint64_t loss(Cycle from, uint32_t cycles, uint64_t full_loss) const;

private:
    static constexpr unsigned kBlockCycles = 64;
    static constexpr unsigned kBlocks = 256;

    struct Block {
        Cycle number = 0;
        uint64_t busy = 0;  // a bit for each cycle
    };

    // Calls `visit(number of a block, the span's cycles in it)`.
    static void for_each_block(Cycle from, Cycle until, const auto& visit);

    Cycle quiet_from_ = 0;
    std::array<Block, kBlocks> blocks_{};
};

}  // namespace tilesim
