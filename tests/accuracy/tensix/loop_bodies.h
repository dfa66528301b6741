// The instruction sequence of each row that times a loop, by the row's number.
#pragma once

#include "sequence.h"

namespace probe {

// The address modifiers that loops.cpp sets up. The face product has the last three.
enum Modifier : uint32_t { stay, next_rows, next_lanes, next_phase, first_phase };

constexpr uint32_t upper_half = 256;  // of a 32-bit Dst
constexpr uint32_t rewind = reset(p_setrwc::SET_D);
constexpr uint32_t rewind_all = reset(p_setrwc::SET_ABD_F);
constexpr uint32_t walk = mvmul(0, next_rows);
constexpr uint32_t add_gpr = TT_OP_ADDDMAREG(1, 60, 1, 60);
constexpr uint32_t read_config = TT_OP_RDCFG(60, 0);
constexpr uint32_t await_config = TT_OP_STALLWAIT(p_stall::STALL_THREAD, p_stall::CFGEXU);
constexpr uint32_t await_banks = TT_OP_STALLWAIT(p_stall::STALL_MATH, p_stall::SRCA_VLD | p_stall::SRCB_VLD);
constexpr uint32_t await_matrix = TT_OP_STALLWAIT(p_stall::STALL_SFPU, p_stall::MATH);
constexpr uint32_t await_both = TT_OP_STALLWAIT(p_stall::STALL_SYNC, p_stall::MATH | p_stall::WAIT_SFPU);
constexpr uint32_t await_room =
    TT_OP_SEMWAIT(p_stall::STALL_SYNC | p_stall::STALL_MATH | p_stall::STALL_SFPU, 2, p_stall::STALL_ON_MAX);

constexpr uint32_t replay(uint32_t count) { return TT_OP_REPLAY(0, count, 0, 0); }
constexpr uint32_t move_block(uint32_t row) { return TT_OP_MOVA2D(0, row % 64, 0, 2, row); }
constexpr uint32_t load(uint32_t row, uint32_t modifier = stay) { return TT_OP_SFPLOAD(0, 3, modifier, row); }
constexpr uint32_t store(uint32_t row) { return TT_OP_SFPSTORE(0, 3, stay, row); }
constexpr uint32_t scale = TT_OP_SFPMAD(0, 10, 9, 0, 0);
constexpr uint32_t scale_other = TT_OP_SFPMAD(1, 10, 9, 0, 0);
constexpr uint32_t copy_result = TT_OP_SFPMOV(0, 0, 1, 0);

constexpr Sequence products(uint32_t blocks, uint32_t count, uint32_t first_row = 0) {
    return each(count, [=](uint32_t i) { return mvmul(first_row + i % blocks * 8); });
}
constexpr Sequence phases_on_each_block(uint32_t phases) {
    return each(8, [=](uint32_t i) { return times(phases - 1, mvmul(8 * i, next_phase)) + mvmul(8 * i, first_phase); });
}
constexpr Sequence write_then_load(uint32_t write, uint32_t gap) { return times(4, write, times(gap, nop), load(0)); }
constexpr Sequence batches(uint32_t first_loaded_row) {
    return products(8, 8) + each(8, [=](uint32_t i) { return load(first_loaded_row + 4 * i); });
}
constexpr Sequence switches(uint32_t batch) {
    return times(16 / batch, dst_offset(0), times(batch, walk), rewind, dst_offset(upper_half), await_matrix,
                 times(batch, load(0, next_lanes)), rewind);
}

// What the replay buffer holds for vector_faces.
constexpr Sequence vector_step = join(load(0), TT_OP_SFPMAD(0, 10, 7, 7, 0), TT_OP_INCRWC(0, 2, 0, 0));
constexpr Sequence vector_faces = times(4, times(8, replay(vector_step.size)), next_block(), next_block()) + rewind;
constexpr Sequence whole_pass =
    join(each(4, [](uint32_t face) { return TT_OP_ZEROACC(1, 1, 0, next_rows, face); }), rewind_all,
         times(4, await_banks, mop), await_matrix, rewind_all, vector_faces, await_both);
constexpr Sequence post_and_take = join(TT_OP_SEMPOST(2), TT_OP_SEMGET(2));

constexpr Sequence math_body(uint32_t row) {
    switch (row) {
        case 1:
        case 26: return products(8, 16);
        case 2: return phases_on_each_block(2);
        case 3: return phases_on_each_block(4);
        case 4: return each(16, [](uint32_t i) { return TT_OP_MOVA2D(0, i, 0, 0, i); });
        case 5: return each(16, [](uint32_t i) { return TT_OP_MOVD2B(0, 4 * i, 0, 2, upper_half + 4 * i); });
        case 6: return each(16, [](uint32_t i) { return TT_OP_MOVB2D(0, i % 8 * 8, 0, 2, i % 8 * 8); });
        case 7: return each(8, [](uint32_t i) { return join(move_block(8 * i), mvmul(8 * i)); });
        case 8: return write_then_load(mvmul(0), 0);
        case 9: return write_then_load(mvmul(0), 6);
        case 10: return write_then_load(move_block(0), 0);
        case 11: return batches(64);
        case 12: return batches(upper_half);
        case 13: return write_then_load(move_block(0), 3);
        case 14: return times(2, times(8, replay(1)), rewind);
        case 15: return times(2, times(4, replay(2)), rewind);
        case 16:
        case 17: return join(mop, times(8, walk), rewind);
        case 18: return times(4, mop) + rewind_all;
        case 19: return times(4, await_banks, mop);
        case 20: return join(times(4, mop), await_matrix, rewind_all);
        case 21: return vector_faces;
        case 22: return await_room + post_and_take;
        case 23: return vector_faces + await_both;
        case 24: return whole_pass;
        case 25: return join(await_room, whole_pass, post_and_take);
        case 27: return each(16, [](uint32_t i) { return join(mvmul(i % 8 * 8), load(128 + 4 * i)); });
        case 28: return times(8, load(upper_half), scale, store(upper_half)) + products(8, 8);
        case 29:
            return each(8, [](uint32_t i) { return join(load(upper_half), mvmul(8 * i), scale, store(upper_half)); });
        case 30: return switches(4);
        case 31: return switches(1);
        case 32: return times(2, times(8, walk), rewind);
        case 33: return times(16, scale);
        case 34: return times(16, scale, copy_result);
        case 35: return times(16, TT_OP_SFPSWAP(0, 2, 0, 0), copy_result);
        case 36: return times(16, load(0), scale, store(0));
        case 37: return each(8, [](uint32_t i) { return join(elwmul(8 * i), times(3, TT_OP_SFPNOP), load(8 * i)); });
        case 38: return times(64, TT_OP_ELWADD(0, 0, 0, 0, 0));
        case 39: return times(64, TT_OP_SFPNOP);
        case 40: return times(64, read_config, await_config);
        case 41: return times(64, read_config, TT_OP_ADDDMAREG(1, 63, 0, 60));
        case 42: return times(64, read_config);
        case 43: return times(64, await_config, nop);
        case 44: return times(16, add_gpr);
        case 47: return times(16, scale_other, TT_OP_SFPSETSGN(0, 3, 0, 0));
        case 48: return times(16, scale_other, TT_OP_SFPLOADI(0, 10, 0x1234));
        case 49: return times(16, scale_other, TT_OP_SFPSWAP(0, 3, 0, 0));
        case 61: return times(64, add_gpr);
        case 62: return times(64, mvmul(0));
        case 70: return products(4, 24);
        case 71: return times(16, gapool(0));
        case 72: return each(16, [](uint32_t i) { return move_block(i % 8 * 8); });
        default: return {};
    }
}

// For the other threads that take part.
constexpr Sequence companion_body(uint32_t row) {
    switch (row) {
        case 26: return products(8, 16, 64);
        case 32: return times(2, times(8, load(upper_half, next_lanes)), rewind);
        case 43: return times(64, TT_OP_RMWCIB0(0, 0, 0), nop);
        case 39:
        case 42:
        case 61: return math_body(row);
        default: return {};
    }
}

}  // namespace probe
