// Runs the current unpack program on tiles in L1.
#pragma once

#include "core/buffers.h"
#include "unpack/programs.h"

namespace tilesim::llk::unpack {

// The semaphore counts the contexts in use.
ALWI void claim_context() {
    TTI_SETADCZW(p_setadc::UNP_AB, 0, 0, 0, 0, 0b1111);
    while (semaphore_word(semaphore::UNPACK_SYNC) >= 2) {
    }
}

ALWI void point_at(Srcs source, uint32_t address) {
    const uint32_t base = source == SrcA ? THCON_SEC0_REG3_Base_address_ADDR32 : THCON_SEC1_REG3_Base_address_ADDR32;
    word_at(firmware::tensix_config_registers, base + context) = address;
}

ALWI void start_in_context() {
    semaphore_word(semaphore::UNPACK_SYNC) = 0;
    TTI_STALLWAIT(p_stall::STALL_UNPACK, p_stall::TRISC_CFG);
    run_loops();
}

ALWI void release_context() {
    TTI_SEMGET(semaphore::t6_sem(semaphore::UNPACK_SYNC));
    select_context(context ^ 1);
}

ALWI void run_in_context() {
    start_in_context();
    release_context();
}

ALWI void one_tile(Srcs source, uint32_t cb, uint32_t tile) {
    claim_context();
    point_at(source, tile_address(cb, tile));
    run_in_context();
}

ALWI void two_tiles(uint32_t cb_a, uint32_t tile_a, uint32_t cb_b, uint32_t tile_b) {
    claim_context();
    point_at(SrcA, tile_address(cb_a, tile_a));
    point_at(SrcB, tile_address(cb_b, tile_b));
    run_in_context();
}

// Sends each tile through the unpacker that is set up for the other one, and leaves the formats as they were.
ALWI void two_tiles_swapped(uint32_t cb_a, uint32_t tile_a, uint32_t cb_b, uint32_t tile_b) {
    change_formats(SrcA, cb_a, cb_b);
    change_formats(SrcB, cb_b, cb_a);
    two_tiles(cb_b, tile_b, cb_a, tile_a);
    change_formats(SrcA, cb_b, cb_a);
    change_formats(SrcB, cb_a, cb_b);
}

ALWI void route_unpacker_0(bool to_dst, uint32_t row) {
    constexpr Field both_interfaces = {
        THCON_SEC0_REG2_Unpack_if_sel_cntx0_ADDR32, THCON_SEC0_REG2_Unpack_if_sel_cntx0_SHAMT,
        THCON_SEC0_REG2_Unpack_if_sel_cntx0_MASK | THCON_SEC0_REG2_Unpack_if_sel_cntx1_MASK};
    address_src_a(!to_dst);
    write_field(both_interfaces, to_dst ? 0b11 : 0);
    write_config(THCON_SEC0_REG5_Dest_cntx0_address_ADDR32, (output_origin + row * row_datums) * 0x00010001);
}

// Writes the tile's first row to a bank that is not handed over. SrcA cannot take 32 bits, so they pass for Float32.
ALWI void touch_src_a(uint32_t cb) {
    set_formats(SrcA, DataFormat::Float32, DataFormat::Tf32);
    TTI_SETADCZW(p_setadc::UNP_A, 0, 0, 0, 0, 0b1111);
    TTI_SETADCXX(p_setadc::UNP_A, row_datums - 1, 0);
    TTI_UNPACR(SrcA, 0, 0, 0, 0, 1, 0, p_unpacr::RAREFYB_DISABLE, 0, 0, 0, 0, 1);
    TTI_SETADCXX(p_setadc::UNP_A, face_datums - 1, 0);
    set_formats(SrcA, cb);
}

// Math owns Dst, and lends it for the length of one tile. See math::lend_dst.
ALWI void tile_to_dst(uint32_t cb, uint32_t tile, uint32_t slot) {
    take(semaphore::MATH_DONE);
    route_unpacker_0(true, dst_row_of(slot));
    claim_context();
    point_at(SrcA, tile_address(cb, tile));
    start_in_context();
    if constexpr (!chip::unpacker_sticks_to_dst) {
        release_context();
    }
    TTI_STALLWAIT(p_stall::STALL_SYNC, p_stall::UNPACK0);
    TTI_SEMPOST(semaphore::t6_sem(semaphore::UNPACK_TO_DEST));
    route_unpacker_0(false, 0);
    if constexpr (chip::unpacker_sticks_to_dst) {
        touch_src_a(cb);
        release_context();
    }
}

// Gives math an empty SrcB bank to move data through. Running ahead from here could change the zero flag's
// setting under those moves, so the thread waits for them.
ALWI void provide_scratch_bank() {
    issue(fill_with_zeros(SrcB));
    take(semaphore::MATH_DONE);
}

}  // namespace tilesim::llk::unpack
