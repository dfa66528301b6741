#include "models/riscv/load_store_unit.h"

namespace tilesim {

Cycle LoadStoreUnit::stores_drained_at(Cycle cycle) {
    close(cycle);
    const Cycle last = std::max(last_left_at_, local_store_at_);
    return last != 0 ? last + timing_.store_drain_cycles : 0;
}

// Sends the open store on its way at `cycle`, unless its timer or a store to local RAM did so earlier.
void LoadStoreUnit::close(Cycle cycle) {
    if (open_.bytes == 0) {
        return;
    }
    cycle = std::min({cycle, open_until(), local_store_at_ > open_.cycle ? local_store_at_ : kNever});
    const Cycle port_has_room = port_free_at_ - std::min<Cycle>(port_free_at_, timing_.store_l1_backlog);
    const Cycle leaves = std::max({cycle, next_leaves_at_, port_has_room});
    note_leaving(leaves, leaves);

    // L1 takes a whole block at once, and anything less a word at a time, each as a read and a write.
    const uint32_t block = open_.address / kBlockBytes;
    Cycle cycles = 1;
    if (open_.bytes != byte_mask(0, kBlockBytes)) {
        const uint32_t halves = open_.bytes | open_.bytes >> 1;
        const Cycle words = ((halves | halves >> 2) & 0x1111) * 0x1111 >> 12 & 15;  // adds up the four digits
        const bool follows_own_block = block == last_block_ && port_free_at_ > leaves;
        cycles =
            words * timing_.store_l1_interval + (words - (follows_own_block ? 0 : 1)) * timing_.store_l1_same_block;
    }
    port_free_at_ = std::max(port_free_at_, leaves + 1) + cycles;
    last_block_ = block;
    open_.bytes = 0;
    if (options_.caches_data) {
#pragma GCC unroll 4
        for (uint32_t& line : lines_) {
            line |= line == block ? kNone : 0;
        }
    }
}

}  // namespace tilesim
