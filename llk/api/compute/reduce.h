// Reductions. The first row of each face of the scaler tile holds the factor that the data is multiplied by.
#pragma once

#include "api/compute/compute_kernel_hw_startup.h"
#include "math/fixed_row_reduce.h"
#include "math/reduce.h"
#include "pack/edge_masks.h"
#include "unpack/tile.h"

// Older kernels leave the choice of reduction to two defines.
#if defined(REDUCE_OP) && defined(REDUCE_DIM)
#define TILESIM_REDUCE_PARAMETERS PoolType reduce_type = REDUCE_OP, ReduceDim reduce_dim = REDUCE_DIM
#else
#define TILESIM_REDUCE_PARAMETERS PoolType reduce_type, ReduceDim reduce_dim
#endif

namespace tilesim::llk {

constexpr bool fixes_row_reduce = TILESIM_SWITCH(LLK_FIXED_ROW_REDUCE);

// Without tags, SrcA's format must leave Tf32 before halves are moved. Until August 2025 the vendor's code kept it.
constexpr bool switches_reduce_format = !chip::tags_banks && !TILESIM_SWITCH(LLK_REDUCE_KEEPS_FORMAT);

constexpr bool is_fixed(ReduceDim dim) { return fixes_row_reduce && dim == REDUCE_ROW; }

constexpr bool sums_by_matmul(PoolType pool, ReduceDim dim) { return is_fixed(dim) && pool != MAX; }

}  // namespace tilesim::llk

namespace ckernel {

template <TILESIM_REDUCE_PARAMETERS, bool enforce_fp32_accumulation = false>
ALWI void reduce_init(uint32_t /*icb*/, uint32_t /*icb_scaler*/, uint32_t /*ocb*/) {
    static_assert(!enforce_fp32_accumulation || DST_ACCUM_MODE, "enforce_fp32_accumulation needs fp32_dest_acc_en");
    constexpr bool prepares_half_moves = enforce_fp32_accumulation && !llk::is_fixed(reduce_dim);
    if constexpr (prepares_half_moves) {
        if constexpr (llk::chip::wide_dst_widens_moves) {
            UNPACK(llk::set_debug_bit_11(true));
        }
        UNPACK(llk::write_field(TENSIX_FIELD(ALU_ACC_CTRL_Zero_Flag_disabled_src), 1));
    }
    if constexpr (llk::sums_by_matmul(reduce_type, reduce_dim)) {
        UNPACK(llk::unpack::program_face_pairs(/*transpose_a=*/true));
        MATH(llk::math::init_row_sum());
    } else {
        UNPACK(llk::unpack::program_reduce<reduce_dim>());
        MATH(llk::math::init_reduce<reduce_dim>());
    }
    if constexpr (prepares_half_moves) {
        if constexpr (llk::switches_reduce_format) {
            MATH(llk::math::set_format(SrcA, DataFormat::Float32));
        }
        MATH(llk::drain());
        MATH(llk::set_debug_bit_11(true));
    }
    PACK(llk::pack::keep_only_result<reduce_dim>());
}

// Folds one tile into what Dst holds.
template <TILESIM_REDUCE_PARAMETERS, bool enforce_fp32_accumulation = false>
ALWI void reduce_tile(uint32_t icb, uint32_t icb_scaler, uint32_t itile, uint32_t itile_scaler, uint32_t idst) {
    if constexpr (llk::sums_by_matmul(reduce_type, reduce_dim)) {
        UNPACK(llk::unpack::two_tiles_swapped(icb, itile, icb_scaler, itile_scaler));
    } else {
        UNPACK(llk::unpack::two_tiles(icb, itile, icb_scaler, itile_scaler));
    }
    if constexpr (llk::is_fixed(reduce_dim)) {
        MATH(llk::math::fixed_row_reduce<reduce_type>(icb, icb_scaler, idst));
    } else {
        MATH(llk::math::reduce<reduce_type, reduce_dim, enforce_fp32_accumulation>(idst));
    }
}

template <bool enforce_fp32_accumulation = false>
ALWI void reduce_uninit(uint32_t /*icb*/ = 0) {
    if constexpr (enforce_fp32_accumulation) {
        MATH(llk::drain());
        MATH(llk::set_debug_bit_11(false));
        if constexpr (llk::switches_reduce_format) {
            MATH(llk::math::restore_formats());
        }
    }
    PACK(llk::pack::keep_everything());
}

}  // namespace ckernel
