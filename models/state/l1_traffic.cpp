#include "models/state/l1_traffic.h"

#include <algorithm>
#include <bit>

namespace tilesim {

void L1Traffic::for_each_block(Cycle from, Cycle until, const auto& visit) {
    while (from < until) {
        const unsigned first = from % kBlockCycles;
        const unsigned count = std::min<Cycle>(until - from, kBlockCycles - first);
        visit(from / kBlockCycles, UINT64_MAX >> (kBlockCycles - count) << first);
        from += count;
    }
}

void L1Traffic::add(Cycle from, Cycle until) {
    quiet_from_ = std::max(quiet_from_, until);
    for_each_block(from, until, [this](Cycle number, uint64_t cycles) {
        Block& block = blocks_[number % kBlocks];
        block = {number, block.number == number ? block.busy | cycles : cycles};
    });
}

uint64_t L1Traffic::loss(Cycle from, uint32_t cycles, uint64_t full_loss) const {
    uint64_t busy = 0;
    for_each_block(from, from + cycles, [&](Cycle number, uint64_t wanted) {
        const Block& block = blocks_[number % kBlocks];
        if (block.number == number && (block.busy & wanted) != 0) {
            busy += std::popcount(block.busy & wanted);
        }
    });
    return busy == 0 ? 0 : (full_loss * busy + cycles / 2) / cycles;
}

}  // namespace tilesim
