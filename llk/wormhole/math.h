// How Wormhole's matrix unit learns its formats: the math thread sets them. blackhole/math.h explains the names.
#pragma once

#include "math/settings.h"

namespace tilesim::llk::math {

// SrcA's format steers the matrix unit, for both operands. SrcB's steers the vector unit's view of a 16-bit Dst.
inline DataFormat src_a_format;

// UInt16 has bf16's layout in SrcA, and only a move in Tf32 style puts it into the high half of a 32-bit Dst.
ALWI void expect_buffer(Srcs source, uint32_t cb) {
    const bool widens = source == SrcA && wide_dst && buffer_format(cb) == DataFormat::UInt16;
    const DataFormat format = widens ? DataFormat::Tf32 : unpack_register_format(cb);
    TTI_STALLWAIT(p_stall::STALL_CFG, p_stall::MATH | p_stall::WAIT_SFPU);
    set_format(source, format);
    if (source == SrcA) {
        src_a_format = format;
    }
}

ALWI void force_format(DataFormat format) {
    wait_before_configuring();
    set_format(SrcA, format);
}

ALWI void restore_formats() { force_format(src_a_format); }

ALWI void set_wide_moves(bool on) { set_format(SrcA, on ? DataFormat::Tf32 : DataFormat::Float16_b); }

ALWI void adopt_unpacked_slot(uint32_t /*slot*/) {}

}  // namespace tilesim::llk::math
