// Copies x, or sums products of x and y, with the fault that its first argument names.
#include "../../../../../examples/common.h"
#include "api/compute/matmul.h"
#include "api/compute/reduce.h"
#include "api/compute/tile_move_copy.h"
#include "sfpu/common.h"

constexpr uint32_t cb_x = 0, cb_y = 1, cb_out = 16;
enum Fault : uint32_t { None, WrongSlot, Overwrite, LeftMask, WrongFormat, Clear, Relu, LanesOff, Sum, StaleSum };

ALWI void negate_if_negative() {
    TTI_SFPMOV(0, p_sfpu::LREG0, p_sfpu::LREG1, 0);
    TTI_SFPSETCC(0, p_sfpu::LREG0, 0, 0);
    TTI_SFPMOV(0, p_sfpu::LREG0, p_sfpu::LREG1, 1);  // negate
    llk::sfpu::enable_all_lanes();
}

ALWI void sum_products(uint32_t tiles, bool on_a_copy) {
    tile_regs_acquire();
    if (on_a_copy) {
        copy_tile(cb_x, 0, 0);  // stale
    }
    mm_init_short(cb_x, cb_y);
    for (uint32_t tile = 0; tile < tiles; ++tile) {
        cb_wait_front(cb_x, 1);
        cb_wait_front(cb_y, 1);
        matmul_tiles(cb_x, cb_y, 0, 0, 0);  // sum
        cb_pop_front(cb_x, 1);
        cb_pop_front(cb_y, 1);
    }
    pack_result(cb_out);
}

void kernel_main() {
    const auto fault = get_arg_val<uint32_t>(0);
    const auto tiles = get_arg_val<uint32_t>(1);
    compute_kernel_hw_startup(cb_x, cb_y, cb_out);
    cb_wait_front(cb_x, 1);
    cb_wait_front(cb_y, 1);
    if (fault == LeftMask) {
        reduce_init<SUM, REDUCE_ROW>(cb_x, cb_y, cb_out);  // mask
    }
    copy_tile_init(cb_x);
    if (fault >= Sum) {
        return sum_products(tiles, fault == StaleSum);
    }
    tile_regs_acquire();
    copy_tile(cb_x, 0, fault == WrongSlot ? 1 : 0);  // first copy
    if (fault == Clear) {
        MATH(TTI_ZEROACC(p_zeroacc::CLR_SPECIFIC, 0, 0, ADDR_MOD_7, 1));  // clear
    }
    if (fault == Relu) {
        PACK(llk::write_field(TENSIX_FIELD(STACC_RELU_ApplyRelu), 1));  // relu
    }
    if (fault == LanesOff) {
        MATH(llk::sfpu::init(), llk::sfpu::map_tile<negate_if_negative>(0));
    }
    if (fault == Overwrite) {
        copy_tile(cb_y, 0, 0);  // second copy
    }
    if (fault == WrongFormat) {
        copy_tile(cb_y, 0, 1);  // misread
    }
    pack_result(cb_out, fault == WrongFormat ? 1 : 0);
}
