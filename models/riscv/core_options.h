#pragma once

#include <cstdint>

#include "models/spec/traits/core.h"

namespace tilesim {

// The fields of CSR cfg0 that change a core's timing.
struct CoreOptions {
    static constexpr uint32_t kAtReset = kCoreTraits.blackhole.cfg0_at_reset;

    explicit CoreOptions(uint32_t cfg0 = kAtReset)
        : loads_pass_stores(is_clear(cfg0, 0)),
          predicts(is_clear(cfg0, 1)),
          prefetches(is_clear(cfg0, 2)),
          caches_data(is_clear(cfg0, 3)),
          serializes(is_clear(cfg0, 10)),
          merges_stores(is_clear(cfg0, 12)),
          merge_cycles(merges_stores ? cfg0 >> 13 & 31 : 0),
          fuses(is_clear(cfg0, 18)),
          flushes_periodically(is_clear(cfg0, 24)) {}

    bool loads_pass_stores;
    bool predicts;
    bool prefetches;
    bool caches_data;
    bool serializes;  // fences and CSR instructions retire before the next instruction starts
    bool merges_stores;
    uint32_t merge_cycles;  // for which a store to L1 waits for another to merge with
    bool fuses;
    bool flushes_periodically;

private:
    static bool is_clear(uint32_t cfg0, unsigned bit) { return (cfg0 >> bit & 1) == 0; }
};

}  // namespace tilesim
