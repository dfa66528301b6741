#pragma once

#include "api/compute/common.h"
#include "sfpu/exp.h"

namespace ckernel {

ALWI void exp_tile_init() {
    MATH(llk::sfpu::init());
    MATH(llk::sfpu::init_exp());
}

ALWI void exp_tile(uint32_t idst) {
    MATH(llk::sfpu::load_higher_terms());
    MATH(llk::sfpu::map_tile<llk::sfpu::exp>(idst));
}

}  // namespace ckernel
