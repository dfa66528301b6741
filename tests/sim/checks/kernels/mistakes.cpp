// Adds two tensors through a scratch buffer. Each value of MISTAKE makes one common mistake, on the line that names it.
#include "api/compute/eltwise_binary.h"
#include "api/compute/reduce.h"
#include "api/compute/tile_move_copy.h"

// clang-format off
enum Mistake {
    none,
    no_startup,
    no_init,
    no_commit,
    no_release,
    no_wait,
    no_reserve,
    no_pop,
    no_scratch_pop,
    no_scratch_push,
    no_output_push,
    no_reconfig,
    no_pack_reconfig,
    extra_tile,
    big_wait,
    big_reserve,
    wrong_cb,
    wrong_index,
    wrong_slot,
    double_pop,
    stray_cleardvalid,
    extra_unpack,
    extra_commit,
    held_mutex,
    empty_mailbox,
    missing_argument,
    blank_lreg,
    blank_src,
    blank_page,
    left_mask,
    left_bit11,
    counting_poll,
    watchdog_poll,
    timed_poll,
    narrow_counter,
    long_computation,
};
#ifndef MISTAKE
#define MISTAKE none
#endif
#define WITH(mistake, ...)                \
    if constexpr (MISTAKE == (mistake)) { \
        __VA_ARGS__;                      \
    }
#define UNLESS(mistake, ...)              \
    if constexpr (MISTAKE != (mistake)) { \
        __VA_ARGS__;                      \
    }

constexpr uint32_t cb_a = 0, cb_b = 1, cb_out = 16, cb_sum = 24, cb_unused = 25;
constexpr uint32_t flag = 0x100000, waypoint = 0x100010, debug_features = 0xFFB12068, mailbox_of_unpack = 0xFFEC1000;

ALWI void poll(bool has_watchdog, uint32_t rounds) {
    for (uint32_t round = 0; llk::word_at(flag) == 0 && (rounds == 0 || round < rounds); ++round) {
        llk::word_at(waypoint) = round;
        if (has_watchdog && round == 0x7FFFFFFF) {
            asm volatile("ebreak");
        }
    }
}

ALWI void compute_for_long() {
    uint32_t state = 1;
    while (state != 2'000'001 + llk::word_at(flag)) {
        llk::word_at(waypoint) = ++state;
    }
}

ALWI void count_in_eight_bits() {
    // NOLINTNEXTLINE(bugprone-too-small-loop-variable): that is the mistake
    for (uint8_t count = 0; count < get_compile_time_arg_val(0); ++count) {
        TTI_NOP;
    }
}

ALWI void add_one() {
    reconfig_data_format(cb_a, cb_b);
    pack_reconfig_data_format(cb_sum);
    UNLESS(no_init, add_tiles_init(cb_a, cb_b))
    UNLESS(no_wait, cb_wait_front(cb_a, MISTAKE == big_wait ? 3 : 1))
    cb_wait_front(cb_b, 1);
    tile_regs_acquire();
    WITH(stray_cleardvalid, MATH(TTI_STALLWAIT(p_stall::STALL_MATH, 1 << 7); TTI_CLEARDVALID(1, 0)))
    add_tiles(cb_a, cb_b, MISTAKE == wrong_index ? 1 : 0, 0, 0);
    tile_regs_commit();
    UNLESS(no_pop, cb_pop_front(cb_a, 1))
    cb_pop_front(cb_b, 1);
    cb_reserve_back(cb_sum, MISTAKE == big_reserve ? 3 : 1);
    tile_regs_wait();
    pack_tile(0, cb_sum);
    tile_regs_release();
    UNLESS(no_scratch_push, cb_push_back(cb_sum, 1))
}

ALWI void copy_one() {
    UNLESS(no_reconfig, reconfig_data_format(cb_sum, cb_sum))
    UNLESS(no_pack_reconfig, pack_reconfig_data_format(cb_out))
    copy_tile_init(cb_sum);
    cb_wait_front(MISTAKE == wrong_cb ? cb_unused : cb_sum, 1);
    tile_regs_acquire();
    copy_tile(cb_sum, 0, 0);
    WITH(blank_lreg, MATH(TTI_SFPSTORE(3, 0, 7, 0)))
    UNLESS(no_commit, tile_regs_commit())
    UNLESS(no_scratch_pop, cb_pop_front(cb_sum, 1))
    UNLESS(no_reserve, cb_reserve_back(cb_out, 1))
    tile_regs_wait();
    pack_tile(MISTAKE == wrong_slot ? 2 : 0, cb_out);
    UNLESS(no_release, tile_regs_release())
    UNLESS(no_output_push, cb_push_back(cb_out, 1))
}

void kernel_main() {
    UNLESS(no_startup, compute_kernel_hw_startup(cb_a, cb_b, cb_sum))
    WITH(blank_src, UNPACK(TTI_SETDVALID(3)); MATH(TTI_ELWADD(3, 0, 0, 0, 0)))
    WITH(counting_poll, MATH(poll(false, 0)))
    WITH(watchdog_poll, MATH(poll(true, 0)))
    WITH(timed_poll, MATH(poll(false, 500'000)))
    WITH(long_computation, MATH(compute_for_long()))
    WITH(narrow_counter, MATH(count_in_eight_bits()))
    WITH(empty_mailbox, MATH(llk::word_at(waypoint) = llk::word_at(mailbox_of_unpack)))
    uint32_t tiles = get_arg_val<uint32_t>(0) + (MISTAKE == extra_tile ? 1 : 0);
    WITH(missing_argument, tiles += get_arg_val<uint32_t>(1))
    for (uint32_t tile = 0; tile < tiles; ++tile) {
        add_one();
        copy_one();
    }
    WITH(blank_page, copy_tile(cb_unused, 0, 0))
    WITH(double_pop, cb_pop_front(cb_a, 1))
    WITH(extra_unpack, UNPACK(llk::issue(llk::unpack::fill(SrcA))))
    WITH(extra_commit, tile_regs_commit())
    WITH(held_mutex, UNPACK(TTI_ATGETM(2)); PACK(TTI_ATGETM(2)))
    WITH(left_mask, reduce_init<SUM, REDUCE_ROW>(cb_a, cb_b, cb_out))
    WITH(left_bit11, MATH(llk::word_at(debug_features) = 1 << 11))
}
// clang-format on
