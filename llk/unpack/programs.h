// For each operation, the order in which faces reach SrcA and SrcB. unpack/tile.h runs the chosen program.
#pragma once

#include "unpack/configure.h"

namespace tilesim::llk::unpack {

// Fills a bank, hands it to the matrix unit, and steps on by some faces.
ALWI constexpr uint32_t fill(Srcs source, uint32_t step = 1) {
    return TT_OP_UNPACR(source, step, 0, 0, 0, 1, 1, p_unpacr::RAREFYB_DISABLE, 0, 0, 0, 0, 1);
}

// Writes the next face of the Dst tile, and steps on by some faces in L1.
ALWI constexpr uint32_t fill_dst(uint32_t step) {
    constexpr uint32_t next_output_face = 1 << 4;
    return TT_OP_UNPACR(SrcA, next_output_face | step, 0, 0, 0, 1, 0, p_unpacr::RAREFYB_DISABLE, 0, 0, 0, 0, 1);
}

// One word that hands over a bank of zeros. Where that takes two instructions, this records them for a replay.
ALWI uint32_t fill_with_zeros(Srcs source) {
    if constexpr (chip::clears_and_hands_over_at_once) {
        return chip::hand_over_cleared_bank(source);
    }
    const uint32_t slot = 28 + 2 * source;
    record(slot, 2);
    issue(chip::clear_bank(source));
    issue(chip::hand_over_cleared_bank(source));
    return replay(slot, 2);
}

ALWI constexpr uint32_t go_to_face(Srcs source, uint32_t face) {
    return TT_OP_SETADCZW(source == SrcA ? p_setadc::UNP_A : p_setadc::UNP_B, 0, 0, 0, face, 0b0001);
}

// Only unpacker 0 can transpose a face.
ALWI void set_shape(bool transpose_a, uint32_t datums_a = face_datums, uint32_t datums_b = face_datums) {
    write_field(TENSIX_FIELD(THCON_SEC0_REG2_Haloize_mode), transpose_a);
    issue(TT_OP_SETADCXX(p_setadc::UNP_A, datums_a - 1, 0));
    issue(TT_OP_SETADCXX(p_setadc::UNP_B, datums_b - 1, 0));
}

// SrcB gets zeros, because a copy into a 32-bit Dst is an addition.
ALWI void program_copy(uint32_t cb) {
    set_shape(false);
    if (unpacks_to_dst(cb)) {
        program_loops({.outer = faces_per_tile, .body = fill_dst(1)});
    } else {
        program_loops({.outer = faces_per_tile, .before = fill(SrcA), .body = fill_with_zeros(SrcB)});
    }
}

// Faces go in the order 0, 2, 1, 3. On the way to Dst they cannot be transposed, which is then left to math.
ALWI void program_transpose(uint32_t cb) {
    set_shape(!unpacks_to_dst(cb));
    if (unpacks_to_dst(cb)) {
        program_loops({.outer = 2, .inner = 2, .body = fill_dst(2), .after = go_to_face(SrcA, 1)});
    } else {
        program_loops({.outer = 2,
                       .inner = 2,
                       .body = fill_with_zeros(SrcB),
                       .body2 = fill(SrcA, 2),
                       .after = go_to_face(SrcA, 1)});
    }
}

// SrcB gets the faces that hold column 0, row 0 or datum 0, and SrcA one bank of zeros for the whole tile.
template <BroadcastType type>
ALWI void program_broadcast() {
    set_shape(false);
    program_loops(
        {.inner = type == SCALAR ? 1 : 2, .before = fill_with_zeros(SrcA), .body = fill(SrcB, type == COL ? 2 : 1)});
}

ALWI void program_face_pairs(bool transpose_a = false) {
    set_shape(transpose_a);
    program_loops({.inner = faces_per_tile, .body = fill(SrcA), .body2 = fill(SrcB)});
}

// A bank holds a whole tile.
ALWI void program_matmul(bool transpose_a) {
    set_shape(transpose_a, faces_per_tile * face_datums, faces_per_tile * face_datums);
    program_loops({.body = fill(SrcB, 0), .body2 = fill(SrcA, 0)});
}

// Each data face comes with the first row of the scaler's face. Pooling folds columns, so rows arrive transposed.
template <ReduceDim dim>
ALWI void program_reduce() {
    set_shape(dim == REDUCE_ROW, face_datums, row_datums);
    record(0, 2);
    issue(fill(SrcA));
    issue(fill(SrcB));
    if constexpr (dim == REDUCE_SCALAR) {
        program_loops({.inner = faces_per_tile, .body = chip::clear_bank(SrcA), .body2 = replay(0, 2)});
    } else {
        program_loops({.inner = faces_per_tile, .body = replay(0, 2)});
    }
}

}  // namespace tilesim::llk::unpack
