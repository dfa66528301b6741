// Reads each tile from DRAM and, once every receiver has room, multicasts it into their circular buffers.
#include "dataflow_api.h"

constexpr uint32_t cb = 0, ready_id = 0, landed_id = 1;

void kernel_main() {
    const auto tensor = get_arg_val<uint32_t>(0);
    const auto tiles = get_arg_val<uint32_t>(1);
    const auto receivers = get_arg_val<uint32_t>(2);
    const uint64_t rectangle = get_noc_multicast_addr(get_arg_val<uint32_t>(3), get_arg_val<uint32_t>(4),
                                                      get_arg_val<uint32_t>(5), get_arg_val<uint32_t>(6), 0);
    const uint32_t bytes = get_tile_size(cb);
    const InterleavedAddrGen<true> pages{.bank_base_address = tensor, .page_size = bytes};
    auto* ready = reinterpret_cast<volatile uint32_t*>(get_semaphore(ready_id));
    const uint32_t landed = get_semaphore(landed_id);
    noc_semaphore_set(reinterpret_cast<volatile uint32_t*>(landed), 1);

    // The buffer has one page, at the same address on every core.
    const uint32_t page = get_write_ptr(cb);
    for (uint32_t tile = 0; tile < tiles; ++tile) {
        noc_async_read(pages.get_noc_addr(tile), page, bytes);
        noc_async_read_barrier();
        noc_semaphore_wait(ready, receivers);
        noc_semaphore_set(ready, 0);
        noc_async_write_multicast(page, rectangle | page, bytes, receivers);
        noc_async_write_barrier();
        noc_semaphore_set_multicast(landed, rectangle | landed, receivers);
    }
    noc_async_write_barrier();
}
