// Points the unpackers and math at buffers of other formats.
// The forms that name the old buffer do nothing when its format is the same.
#pragma once

#include "api/compute/common_globals.h"
#include "math/common.h"
#include "unpack/configure.h"

namespace ckernel {

template <bool to_from_int8 = false>
ALWI void reconfig_data_format_srca(uint32_t srca_new_operand) {
    UNPACK(llk::unpack::set_formats(SrcA, srca_new_operand));
    MATH(llk::math::expect_buffer(SrcA, srca_new_operand));
}

template <bool to_from_int8 = false>
ALWI void reconfig_data_format_srca(uint32_t srca_old_operand, uint32_t srca_new_operand) {
    if (!llk::unpack::same_formats(srca_old_operand, srca_new_operand)) {
        reconfig_data_format_srca(srca_new_operand);
    }
}

template <bool to_from_int8 = false>
ALWI void reconfig_data_format_srcb(uint32_t srcb_new_operand) {
    UNPACK(llk::unpack::set_formats(SrcB, srcb_new_operand));
    MATH(llk::math::expect_buffer(SrcB, srcb_new_operand));
}

template <bool to_from_int8 = false>
ALWI void reconfig_data_format_srcb(uint32_t srcb_old_operand, uint32_t srcb_new_operand) {
    if (!llk::unpack::same_formats(srcb_old_operand, srcb_new_operand)) {
        reconfig_data_format_srcb(srcb_new_operand);
    }
}

template <bool to_from_int8 = false>
ALWI void reconfig_data_format(uint32_t srca_new_operand, uint32_t srcb_new_operand) {
    reconfig_data_format_srca(srca_new_operand);
    reconfig_data_format_srcb(srcb_new_operand);
}

template <bool to_from_int8 = false>
ALWI void reconfig_data_format(uint32_t srca_old_operand, uint32_t srca_new_operand, uint32_t srcb_old_operand,
                               uint32_t srcb_new_operand) {
    reconfig_data_format_srca(srca_old_operand, srca_new_operand);
    reconfig_data_format_srcb(srcb_old_operand, srcb_new_operand);
}

}  // namespace ckernel
