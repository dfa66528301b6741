// Tells the sender when there is room for a tile, and waits until that has landed.
#include "dataflow_api.h"

constexpr uint32_t cb = 0, ready_id = 0, landed_id = 1;

void kernel_main() {
    const auto tiles = get_arg_val<uint32_t>(0);
    const uint64_t ready = get_noc_addr(get_arg_val<uint32_t>(1), get_arg_val<uint32_t>(2), get_semaphore(ready_id));
    auto* landed = reinterpret_cast<volatile uint32_t*>(get_semaphore(landed_id));

    for (uint32_t tile = 0; tile < tiles; ++tile) {
        cb_reserve_back(cb, 1);
        noc_semaphore_set(landed, 0);
        noc_semaphore_inc(ready, 1);
        noc_semaphore_wait(landed, 1);
        cb_push_back(cb, 1);
    }
    noc_async_atomic_barrier();
}
