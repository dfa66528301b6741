// The matrix unit's format settings, on which each chip's math.h builds.
#pragma once

#include "core/tensix.h"

namespace tilesim::llk::math {

ALWI void wait_before_configuring() { TTI_STALLWAIT(p_stall::STALL_CFG, p_stall::MATH); }

ALWI void set_wide_dst(bool on) { write_field(TENSIX_FIELD(ALU_ACC_CTRL_Fp32_enabled), on); }

ALWI void set_format(Srcs source, DataFormat format) {
    write_field(source == SrcA ? TENSIX_FIELD(ALU_FORMAT_SPEC_REG0_SrcA) : TENSIX_FIELD(ALU_FORMAT_SPEC_REG1_SrcB),
                code_of(format));
}

}  // namespace tilesim::llk::math
