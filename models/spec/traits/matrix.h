#pragma once

#include "models/spec/arch.h"

namespace tilesim {

// How the matrix unit differs from chip to chip.
struct MatrixTraits {
    bool truncates_sources;           // to the bits that each Src file's configured format has
    bool fp32_widens_moves;           // Fp32_enabled gives every move to Dst the Tf32 style
    bool misnormalises_minus_one;     // a 32-bit sum of minus one unit in the last place
    bool aligns_moves_to_src_a;       // a four-row MOVB2A ignores the low bits of its SrcA row
    bool shifts_addressed_face;       // SHIFTXA takes the face of the instruction before it, not face 0
    bool zeroacc_follows_dst_width;   // for one row that of the configuration, for a face that of debug bit 11
    bool zeroacc_faces_are_relative;  // to a half of Dst, and wrap; otherwise a face beyond Dst clears nothing
    bool zeroacc_reverts;             // it can make rows valid again
    bool pool_writes_index;           // GMPOOL can give the index of each maximum
};

inline constexpr PerArch<MatrixTraits> kMatrixTraits{
    .blackhole =
        {
            .truncates_sources = false,
            .fp32_widens_moves = true,
            .misnormalises_minus_one = false,
            .aligns_moves_to_src_a = false,
            .shifts_addressed_face = false,
            .zeroacc_follows_dst_width = false,
            .zeroacc_faces_are_relative = true,
            .zeroacc_reverts = true,
            .pool_writes_index = false,
        },
    .wormhole =
        {
            .truncates_sources = true,
            .fp32_widens_moves = false,
            .misnormalises_minus_one = true,
            .aligns_moves_to_src_a = true,
            .shifts_addressed_face = true,
            .zeroacc_follows_dst_width = true,
            .zeroacc_faces_are_relative = false,
            .zeroacc_reverts = false,
            .pool_writes_index = true,
        },
};

}  // namespace tilesim
