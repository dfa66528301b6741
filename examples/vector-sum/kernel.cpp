// Sums the 32 rows of each tile on the vector unit, in the order that the define ORDER names.
// A register holds four rows of eight columns. SFPTRANSP turns four such registers into one for each row.
#include "../common.h"
#include "api/compute/eltwise_unary/eltwise_unary.h"

#ifndef ORDER
#define ORDER halving
#endif

constexpr uint32_t cb_x = 0, cb_out = 16, result_slot = 1;

namespace lanes {

using namespace tilesim::llk;
using namespace tilesim::llk::sfpu;

constexpr uint32_t groups = 8;  // of four rows
constexpr uint32_t parts = 4;   // the even or the odd columns, of the left or the right face

ALWI constexpr uint32_t address(uint32_t group, uint32_t part) {
    return group / 4 * 2 * face_rows + group % 4 * 4 + part / 2 * face_rows + part % 2 * 2;
}

ALWI void load(uint32_t to, uint32_t group, uint32_t part) { issue(TT_OP_SFPLOAD(to, 0, stay, address(group, part))); }
ALWI void add(uint32_t to, uint32_t a, uint32_t b) {
    issue(TT_OP_SFPADD(LCONST_1, a, b, to, 0));
    await_result();
}
ALWI void transpose() { TTI_SFPTRANSP(0, 0, 0, 0); }

// Puts one row in each of LREG0 to LREG3. SFPTRANSP also shuffles LREG4 to LREG7, so sums there need a second one.
ALWI void load_rows(uint32_t group) {
    if (group > 0) {
        transpose();
    }
#pragma GCC unroll 4
    for (uint32_t part = 0; part < parts; ++part) {
        load(part, group, part);
    }
    transpose();
}

// Each order leaves the sums in LREG0.
ALWI void sequential() {
#pragma GCC unroll 8
    for (uint32_t group = 0; group < groups; ++group) {
        load_rows(group);
        if (group > 0) {
            add(LREG0, LREG4, LREG0);
        }
        add(LREG0, LREG0, LREG1);
        add(LREG0, LREG0, LREG2);
        add(group + 1 < groups ? LREG4 : LREG0, LREG0, LREG3);
    }
}

// The sums of 4, 8 and 16 rows wait for their neighbours in LREG4, LREG5 and LREG6.
ALWI void pairwise() {
#pragma GCC unroll 8
    for (uint32_t group = 0; group < groups; ++group) {
        load_rows(group);
        add(LREG0, LREG0, LREG1);
        add(LREG2, LREG2, LREG3);
        const uint32_t waiting = __builtin_ctz(~group);
        const uint32_t sum = group + 1 < groups ? LREG4 + waiting : LREG0;
        add(sum, LREG0, LREG2);
#pragma GCC unroll 3
        for (uint32_t level = 0; level < waiting; ++level) {
            add(sum, LREG4 + level, sum);
        }
    }
}

ALWI void add_groups(uint32_t to, uint32_t group, uint32_t part) {
    load(to, group, part);
    load(LREG7, group + groups / 2, part);
    add(to, to, LREG7);
}

// Rows that are 16, 8 or 4 apart lie in the same lanes, so only the last two levels need a transposition.
ALWI void halving() {
#pragma GCC unroll 4
    for (uint32_t part = 0; part < parts; ++part) {
        add_groups(part, 0, part);
        add_groups(LREG4, 2, part);
        add(part, part, LREG4);
        add_groups(LREG4, 1, part);
        add_groups(LREG5, 3, part);
        add(LREG4, LREG4, LREG5);
        add(part, part, LREG4);
    }
    transpose();
    add(LREG0, LREG0, LREG2);
    add(LREG1, LREG1, LREG3);
    add(LREG0, LREG0, LREG1);
}

// From slot 0 to the first row of the result's slot, whose other rows read as zeros.
ALWI void sum_rows() {
    math::select_slot(0);
    use_last_modifiers(true);
    TTI_STALLWAIT(p_stall::STALL_SFPU, p_stall::MATH);
    ORDER();
#pragma GCC unroll 3
    for (uint32_t row = 1; row < 4; ++row) {
        issue(TT_OP_SFPLOADI(row, 0, 0));
    }
    transpose();
#pragma GCC unroll 4
    for (uint32_t part = 0; part < parts; ++part) {
        issue(TT_OP_SFPSTORE(part, 0, stay, result_slot * tile_rows + address(0, part)));
    }
    TTI_STALLWAIT(p_stall::STALL_MATH | p_stall::STALL_CFG, p_stall::WAIT_SFPU);
    use_last_modifiers(false);
}

}  // namespace lanes

void kernel_main() {
    const auto tiles = get_arg_val<uint32_t>(0);
    init_sfpu(cb_x, cb_out);
    MATH(llk::sfpu::init());

    for (uint32_t tile = 0; tile < tiles; ++tile) {
        cb_wait_front(cb_x, 1);
        tile_regs_acquire();
        copy_tile(cb_x, 0, 0);
        cb_pop_front(cb_x, 1);
        MATH(lanes::sum_rows());
        pack_result(cb_out, result_slot);
    }
}
