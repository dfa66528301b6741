#pragma once

#include "api/compute/common.h"
#include "math/common.h"
#include "pack/configure.h"
#include "unpack/configure.h"

namespace ckernel {

// Sets all three threads up for the formats of the buffers that SrcA, SrcB and the packer use.
ALWI void compute_kernel_hw_startup(uint32_t icb0, uint32_t icb1, uint32_t ocb) {
    UNPACK(llk::unpack::configure(icb0, icb1));
    MATH(llk::math::configure());
    MATH(llk::math::expect_buffer(SrcA, icb0));
    MATH(llk::math::expect_buffer(SrcB, icb1));
    PACK(llk::pack::configure(ocb));
}

ALWI void compute_kernel_hw_startup(uint32_t icb0, uint32_t ocb) { compute_kernel_hw_startup(icb0, icb0, ocb); }

}  // namespace ckernel
