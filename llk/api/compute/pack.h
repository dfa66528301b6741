#pragma once

#include "api/compute/common_globals.h"
#include "pack/tile.h"

namespace ckernel {

// Packs into the next reserved page or, out of order, into the given one.
template <bool out_of_order_output = false>
ALWI void pack_tile(uint32_t ifrom_dst, uint32_t icb, uint32_t output_tile_index = 0) {
    PACK(llk::pack::tile(ifrom_dst, icb, out_of_order_output ? output_tile_index : llk::packed_tiles[icb]++));
}

ALWI void pack_reconfig_l1_acc(uint32_t l1_acc_en) { PACK(llk::pack::set_l1_accumulation(l1_acc_en != 0)); }

ALWI void pack_reconfig_data_format(uint32_t new_cb_id) { PACK(llk::pack::set_formats(new_cb_id)); }

ALWI void pack_reconfig_data_format(uint32_t old_cb_id, uint32_t new_cb_id) {
    if (llk::buffer_format(old_cb_id) != llk::buffer_format(new_cb_id)) {
        PACK(llk::pack::set_formats(new_cb_id));
    }
}

}  // namespace ckernel
