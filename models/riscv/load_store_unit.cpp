#include "models/riscv/load_store_unit.h"

#include <bit>
#include <span>

namespace tilesim {

Cycle LoadStoreUnit::l1_load_from(uint32_t address, unsigned bytes, Cycle cycle) {
    if (open_.bytes == 0) {
        return options_.loads_pass_stores ? cycle : last_left_at_ + 1;
    }
    const bool overlaps =
        address / kBlockBytes == open_.address / kBlockBytes && (byte_mask(address, bytes) & open_.bytes) != 0;
    if (options_.loads_pass_stores && !overlaps && cycle <= open_until()) {
        return cycle;
    }
    close(overlaps ? cycle : kNever);
    return last_left_at_ + 1;
}

Cycle LoadStoreUnit::l1_load_latency(uint32_t address, Cycle cycle) {
    if (options_.caches_data) {
        count_cache_request();
        const std::span lines(lines_.data(), timing_.data_cache_lines);
        if (std::ranges::find(lines, address / kBlockBytes) != lines.end()) {
            return timing_.load_local;
        }
        lines[next_line_++ % lines.size()] = address / kBlockBytes;
    }
    // It passes the stores that are still queued, but not those that the port has taken.
    const Cycle ahead = std::max(port_free_at_, cycle) - cycle;
    return timing_.load_l1 + std::min<Cycle>(ahead, timing_.store_l1_backlog + timing_.store_l1_interval);
}

Cycle LoadStoreUnit::l1_store_from(uint32_t address, Cycle cycle) {
    constexpr uint32_t kReach = 4;
    const bool merges = open_.bytes != 0 && cycle <= open_until() && local_store_at_ < open_.cycle &&
                        address / kBlockBytes == open_.address / kBlockBytes &&
                        address - open_.address + kReach <= 2 * kReach;
    return merges ? cycle : store_from(cycle);
}

void LoadStoreUnit::store_to_l1(uint32_t address, unsigned bytes, Cycle cycle) {
    open_ = {address, cycle, open_.bytes | byte_mask(address, bytes)};
    clear_from_ = kNever;
    count_cache_request();
}

Cycle LoadStoreUnit::store_from(Cycle cycle) {
    close(cycle);
    return stores_[(store_count_ - timing_.store_queue_entries) % kMostEntries];
}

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
        const Cycle words = std::popcount((halves | halves >> 2) & 0x1111);
        const bool follows_own_block = block == last_block_ && port_free_at_ > leaves;
        cycles =
            words * timing_.store_l1_interval + (words - (follows_own_block ? 0 : 1)) * timing_.store_l1_same_block;
    }
    port_free_at_ = std::max(port_free_at_, leaves + 1) + cycles;
    last_block_ = block;
    open_.bytes = 0;
    if (options_.caches_data) {
        std::ranges::replace(std::span(lines_.data(), timing_.data_cache_lines), block, kNone);
    }
}

// The card draws these flushes at random.
void LoadStoreUnit::count_cache_request() {
    if (options_.flushes_periodically && ++cache_requests_ >= timing_.data_cache_flush_period) {
        cache_requests_ = 0;
        flush();
    }
}

}  // namespace tilesim
