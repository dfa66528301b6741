// The unpack core lends a tile's address to the math core through a mailbox, and counts the loan in a semaphore.
// The fix posts the semaphore before it writes the mailbox.
#include "../../common.h"
#include "api/compute/tile_move_copy.h"

constexpr uint32_t cb_x = 0, cb_out = 16;
constexpr bool fixed = get_compile_time_arg_val(0) != 0;

constexpr uint32_t post = 0, get = 1;
// Each core names the other end.
constexpr uint32_t unpack_mailbox = 0xFFEC1000, math_mailbox = 0xFFEC2000;

ALWI volatile uint32_t& loans() { return llk::semaphore_word(semaphore::UNPACK_OPERAND_SYNC); }

// Stands for whatever held the core up on the card.
ALWI void linger() { asm volatile(".rept 40\n nop\n .endr"); }

#ifdef TRISC_UNPACK
ALWI void lend_tile() {
    const uint32_t address = llk::tile_address(cb_x, 0);
    if (fixed) {
        loans() = post;
        linger();
        llk::word_at(math_mailbox) = address;
    } else {
        llk::word_at(math_mailbox) = address;
        linger();
        loans() = post;
    }
    while (loans() != 0) {
    }
}
#endif

ALWI void borrow_tile() {
    if (llk::word_at(unpack_mailbox) != 0) {
        loans() = get;
    }
}

void kernel_main() {
    compute_kernel_hw_startup(cb_x, cb_out);
    copy_tile_init(cb_x);
    cb_wait_front(cb_x, 1);
    UNPACK(lend_tile());
    MATH(borrow_tile());
    tile_regs_acquire();
    copy_tile(cb_x, 0, 0);
    pack_result(cb_out);
}
