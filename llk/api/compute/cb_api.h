// Circular buffers. The unpack thread takes tiles from the front, and the pack thread adds them at the back.
#pragma once

#include "api/compute/common_globals.h"
#include "core/buffers.h"

namespace ckernel {

ALWI void cb_wait_front(uint32_t cbid, uint32_t ntiles) { UNPACK(llk::wait_for_pages(cbid, ntiles)); }

ALWI void cb_pop_front(uint32_t cbid, uint32_t ntiles) { UNPACK(llk::pop_pages(cbid, ntiles)); }

ALWI void cb_reserve_back(uint32_t cbid, uint32_t ntiles) { PACK(llk::wait_for_room(cbid, ntiles)); }

ALWI void cb_push_back(uint32_t cbid, uint32_t ntiles) { PACK(llk::push_pages(cbid, ntiles)); }

}  // namespace ckernel
