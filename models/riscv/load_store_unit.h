#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "models/riscv/core_options.h"
#include "models/spec/basics.h"
#include "models/spec/timing.h"

namespace tilesim {

// The timing of a core's loads and stores: the loads in flight, the data cache, the store queue and the port into L1.
// It holds no data. A function named *_from gives the cycle from which an instruction can start, and may be repeated.
class LoadStoreUnit {
public:
    LoadStoreUnit(const Timing& timing, const CoreOptions& options) : timing_(timing), options_(options) { flush(); }

    void flush() { lines_.fill(kNone); }

    Cycle local_load_from(uint32_t offset) const {
        return offset / 4 == local_word_ ? local_store_at_ + timing_.store_latency : 0;
    }
    void store_locally(uint32_t offset, Cycle cycle) {
        local_word_ = offset / 4;
        local_store_at_ = cycle;
    }

    Cycle load_from() const { return loads_[(load_count_ - timing_.loads_in_flight) % kMostEntries]; }
    void start_load(Cycle cycle, Cycle latency) {
        loads_[load_count_++ % kMostEntries] = cycle + latency - 1;
        loads_done_at_ = std::max(loads_done_at_, cycle + latency);
    }
    Cycle loads_done_at() const { return loads_done_at_; }

    Cycle l1_load_from(uint32_t address, unsigned bytes, Cycle cycle);
    Cycle l1_load_latency(uint32_t address, Cycle cycle);

    Cycle l1_store_from(uint32_t address, Cycle cycle);
    void store_to_l1(uint32_t address, unsigned bytes, Cycle cycle);

    // For pushes and stores to registers, which queue behind stores to L1.
    bool is_queue_clear(Cycle cycle) const { return cycle >= clear_from_; }
    Cycle store_from(Cycle cycle);
    Cycle leaves_at(Cycle cycle) const { return std::max(cycle, next_leaves_at_); }
    void send_at_once(Cycle cycle) { last_left_at_ = cycle; }
    void send(Cycle cycle) {
        last_left_at_ = leaves_at(cycle);
        if (last_left_at_ != cycle) [[unlikely]] {
            note_leaving(last_left_at_, last_left_at_ + 1);
        }
    }

    // For a fence or an atomic.
    Cycle stores_drained_at(Cycle cycle);

private:
    friend class TileState;

    static constexpr uint32_t kBlockBytes = 16;
    static constexpr uint32_t kNone = ~0U;
    static constexpr unsigned kMostEntries = 16;

    // The rear of the store queue while it is a store to L1 that others may merge with.
    struct OpenStore {
        uint32_t address = 0;  // of the latest part
        Cycle cycle = 0;
        uint32_t bytes = 0;  // a bit for each byte of the block; none if there is no such store
    };

    static uint32_t byte_mask(uint32_t address, unsigned bytes) { return ((1U << bytes) - 1) << address % kBlockBytes; }

    Cycle open_until() const { return open_.cycle + options_.merge_cycles; }
    void close(Cycle cycle);
    void note_leaving(Cycle cycle, Cycle next) {
        stores_[store_count_++ % kMostEntries] = last_left_at_ = cycle;
        clear_from_ = next_leaves_at_ = next;
    }
    void count_cache_request();
    // It looks at the unused entries too, as a fixed number takes a few vector instructions.
    bool holds(uint32_t block) const {
        uint32_t hits = 0;
#pragma GCC unroll 4
        for (const uint32_t line : lines_) {
            hits |= line == block ? ~0U : 0;
        }
        return hits != 0;
    }

    const Timing& timing_;
    const CoreOptions& options_;

    uint32_t local_word_ = kNone;
    Cycle local_store_at_ = 0;

    std::array<Cycle, kMostEntries> loads_{};  // when each of the latest gives up its place
    uint32_t load_count_ = 0;
    Cycle loads_done_at_ = 0;

    std::array<uint32_t, kMostEntries> lines_{};
    uint32_t next_line_ = 0;
    uint32_t cache_requests_ = 0;

    OpenStore open_;
    std::array<Cycle, kMostEntries> stores_{};  // when each of the latest that had to queue leaves
    uint32_t store_count_ = 0;
    Cycle last_left_at_ = 0;
    Cycle next_leaves_at_ = 0;
    Cycle clear_from_ = 0;

    Cycle port_free_at_ = 0;
    uint32_t last_block_ = kNone;
};

[[gnu::always_inline]] inline Cycle LoadStoreUnit::l1_load_from(uint32_t address, unsigned bytes, Cycle cycle) {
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

[[gnu::always_inline]] inline Cycle LoadStoreUnit::l1_load_latency(uint32_t address, Cycle cycle) {
    if (options_.caches_data) {
        count_cache_request();
        if (holds(address / kBlockBytes)) {
            return timing_.load_local;
        }
        lines_[next_line_++ % timing_.data_cache_lines] = address / kBlockBytes;
    }
    // It passes the stores that are still queued, but not those that the port has taken.
    const Cycle ahead = std::max(port_free_at_, cycle) - cycle;
    return timing_.load_l1 + std::min<Cycle>(ahead, timing_.store_l1_backlog + timing_.store_l1_interval);
}

[[gnu::always_inline]] inline Cycle LoadStoreUnit::l1_store_from(uint32_t address, Cycle cycle) {
    constexpr uint32_t kReach = 4;
    const bool merges = open_.bytes != 0 && cycle <= open_until() && local_store_at_ < open_.cycle &&
                        address / kBlockBytes == open_.address / kBlockBytes &&
                        address - open_.address + kReach <= 2 * kReach;
    return merges ? cycle : store_from(cycle);
}

[[gnu::always_inline]] inline void LoadStoreUnit::store_to_l1(uint32_t address, unsigned bytes, Cycle cycle) {
    open_ = {address, cycle, open_.bytes | byte_mask(address, bytes)};
    clear_from_ = kNever;
    count_cache_request();
}

[[gnu::always_inline]] inline Cycle LoadStoreUnit::store_from(Cycle cycle) {
    close(cycle);
    return stores_[(store_count_ - timing_.store_queue_entries) % kMostEntries];
}

// The card draws these flushes at random.
[[gnu::always_inline]] inline void LoadStoreUnit::count_cache_request() {
    if (options_.flushes_periodically && ++cache_requests_ >= timing_.data_cache_flush_period) {
        cache_requests_ = 0;
        flush();
    }
}

}  // namespace tilesim
