#pragma once

#include "api/compute/compute_kernel_hw_startup.h"
#include "math/binary.h"
#include "unpack/tile.h"

namespace ckernel {

ALWI void binary_op_init_common(uint32_t icb0, uint32_t icb1, uint32_t ocb) {
    compute_kernel_hw_startup(icb0, icb1, ocb);
    UNPACK(llk::unpack::program_face_pairs());
}

template <bool full_init, EltwiseBinaryType eltwise_binary_type>
ALWI void binary_tiles_init(uint32_t /*icb0*/, uint32_t /*icb1*/, bool acc_to_dest = false) {
    if constexpr (full_init) {
        UNPACK(llk::unpack::program_face_pairs());
    }
    MATH(llk::math::init_binary<eltwise_binary_type>(acc_to_dest));
}

ALWI void add_tiles_init(uint32_t icb0, uint32_t icb1, bool acc_to_dest = false) {
    binary_tiles_init<true, ELWADD>(icb0, icb1, acc_to_dest);
}

ALWI void sub_tiles_init(uint32_t icb0, uint32_t icb1, bool acc_to_dest = false) {
    binary_tiles_init<true, ELWSUB>(icb0, icb1, acc_to_dest);
}

ALWI void mul_tiles_init(uint32_t icb0, uint32_t icb1) { binary_tiles_init<true, ELWMUL>(icb0, icb1); }

ALWI void add_tiles(uint32_t icb0, uint32_t icb1, uint32_t itile0, uint32_t itile1, uint32_t idst) {
    UNPACK(llk::unpack::two_tiles(icb0, itile0, icb1, itile1));
    MATH(llk::math::binary<ELWADD>(idst));
}

ALWI void sub_tiles(uint32_t icb0, uint32_t icb1, uint32_t itile0, uint32_t itile1, uint32_t idst) {
    UNPACK(llk::unpack::two_tiles(icb0, itile0, icb1, itile1));
    MATH(llk::math::binary<ELWSUB>(idst));
}

// The hardware always adds the product to what Dst holds.
ALWI void mul_tiles(uint32_t icb0, uint32_t icb1, uint32_t itile0, uint32_t itile1, uint32_t idst) {
    UNPACK(llk::unpack::two_tiles(icb0, itile0, icb1, itile1));
    MATH(llk::math::binary<ELWMUL>(idst));
}

}  // namespace ckernel
