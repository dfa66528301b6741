// How Wormhole's matrix unit learns its formats: the math thread sets them. blackhole/math.h explains the names.
#pragma once

#include "math/settings.h"

namespace tilesim::llk::math {

inline DataFormat source_formats[2];

// UInt16 has bf16's layout in SrcA, and only a move in Tf32 style puts it into the high half of a 32-bit Dst.
ALWI void expect_buffer(Srcs source, uint32_t cb) {
    const bool widens = source == SrcA && wide_dst && buffer_format(cb) == DataFormat::UInt16;
    const DataFormat format = widens ? DataFormat::Tf32 : unpack_register_format(cb);
    TTI_STALLWAIT(p_stall::STALL_CFG, p_stall::MATH | p_stall::WAIT_SFPU);
    set_format(source, format);
    source_formats[source] = format;
}

ALWI void set_formats(DataFormat a, DataFormat b) {
    wait_before_configuring();
    set_format(SrcA, a);
    set_format(SrcB, b);
}

ALWI void force_format(DataFormat format) { set_formats(format, format); }

ALWI void restore_formats() { set_formats(source_formats[SrcA], source_formats[SrcB]); }

ALWI void set_wide_moves(bool on) { set_format(SrcA, on ? DataFormat::Tf32 : DataFormat::Float16_b); }

ALWI void adopt_unpacked_slot(uint32_t /*slot*/) {}

}  // namespace tilesim::llk::math
