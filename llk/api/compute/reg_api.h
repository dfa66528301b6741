// Dst goes round: math acquires and commits it, then the packer waits for it and releases it.
#pragma once

#include "api/compute/common_globals.h"
#include "math/common.h"
#include "pack/tile.h"

namespace ckernel {

ALWI void tile_regs_acquire() { MATH(llk::math::acquire_dst()); }

ALWI void tile_regs_commit() {
    MATH(llk::math::commit_dst());
    if constexpr (llk::direct_buffers != 0) {
        UNPACK(llk::use_other_dst_half());
    }
}

ALWI void tile_regs_wait() { PACK(llk::pack::wait_for_dst()); }

ALWI void tile_regs_release() { PACK(llk::pack::release_dst()); }

// The older pair, which encloses both the math and the packing.
ALWI void acquire_dst() {
    tile_regs_acquire();
    tile_regs_wait();
}

ALWI void release_dst() {
    tile_regs_commit();
    tile_regs_release();
}

}  // namespace ckernel
