// Ways to push instructions, write configuration and program the MOP expander.
#pragma once

#include "core/formats.h"

#ifdef ARCH_WORMHOLE
#include "wormhole/chip.h"
#else
#include "blackhole/chip.h"
#endif

namespace tilesim::llk {

using firmware::word_at;

static_assert(chip::pack_e4m3_flag.mask != 0 || !job_has(set_of(DataFormat::Fp8_e4m3)), "this chip has no Fp8_e4m3");

// The Tensix general-purpose registers in use. Each thread has its own set.
namespace gpr {
constexpr uint32_t zero = 0, dst_halves = 4, output_address = 12, page_count = 24, scratch = 28;
}

// A word known at compile time goes into the code. Any other is stored to the FIFO.
ALWI void issue(uint32_t word) {
    if (__builtin_constant_p(word)) {
        TTI_PUSH(word);
    } else {
        TT_PUSH(word);
    }
}

ALWI void drain() { firmware::wait_until_done(firmware::tensix_done_register); }

// The RISC-V view of a semaphore: a load gives its value, and storing 0 posts it.
ALWI volatile uint32_t& semaphore_word(uint32_t index) { return word_at(firmware::semaphore_registers, index); }

// Holds the Tensix thread until the semaphore has been posted, and uses that post up.
ALWI void take(uint32_t index) {
    issue(TT_OP_SEMWAIT(p_stall::STALL_SYNC, semaphore::t6_sem(index), p_stall::STALL_ON_ZERO));
    issue(TT_OP_SEMGET(semaphore::t6_sem(index)));
}

// Sends 16-bit Dst accesses to the high halves of 32-bit rows. The store does not queue behind instructions.
ALWI void set_debug_bit_11(bool set) { word_at(firmware::debug_feature_register) = set ? 1 << 11 : 0; }

ALWI void load_gpr_low(uint32_t index, uint32_t value) { issue(TT_OP_SETDMAREG(0, value & 0xFFFF, 0, LO_16(index))); }

ALWI void load_gpr(uint32_t index, uint32_t value) {
    load_gpr_low(index, value);
    issue(TT_OP_SETDMAREG(0, value >> 16, 0, HI_16(index)));
}

ALWI void store_gpr_to_config(uint32_t index, uint32_t address) {
    issue(TT_OP_WRCFG(index, p_cfg::WRCFG_32b, address));
}

// Writes a whole configuration word, in order with the thread's other instructions.
ALWI void write_config(uint32_t address, uint32_t value) {
    load_gpr(gpr::scratch, value);
    TTI_STALLWAIT(p_stall::STALL_CFG, p_stall::THCON);
    store_gpr_to_config(gpr::scratch, address);
    TTI_NOP;
}

// Changes one field, with an RMWCIB for each byte that it touches.
ALWI void write_field(Field field, uint32_t value) {
    const uint32_t bits = place(field, value);
    if ((field.mask & 0xFF) != 0) {
        issue(TT_OP_RMWCIB0(field.mask & 0xFF, bits & 0xFF, field.address));
    }
    if ((field.mask & 0xFF00) != 0) {
        issue(TT_OP_RMWCIB1((field.mask >> 8) & 0xFF, (bits >> 8) & 0xFF, field.address));
    }
    if ((field.mask & 0xFF0000) != 0) {
        issue(TT_OP_RMWCIB2((field.mask >> 16) & 0xFF, (bits >> 16) & 0xFF, field.address));
    }
    if ((field.mask & 0xFF000000) != 0) {
        issue(TT_OP_RMWCIB3(field.mask >> 24, bits >> 24, field.address));
    }
}

// Two nested loops, which one MOP instruction expands. A NOP leaves its slot out.
struct Loops {
    uint32_t outer = 1;
    uint32_t inner = 1;
    uint32_t before = TT_OP_NOP;  // ahead of each inner loop
    uint32_t body = TT_OP_NOP;
    uint32_t body2 = TT_OP_NOP;                               // follows body in each inner iteration
    uint32_t inner_last = body2 == TT_OP_NOP ? body : body2;  // stands in for an inner loop's final instruction
    uint32_t outer_last = inner_last;                         // and for the very last one
    uint32_t after = TT_OP_NOP;                               // behind each inner loop
};

ALWI void program_loops(Loops loops) {
    constexpr uint32_t config = firmware::mop_config_registers;
    firmware::wait_until_done(firmware::mop_done_register);
    word_at(config, 0) = loops.outer;
    word_at(config, 1) = loops.inner;
    word_at(config, 2) = loops.before;
    word_at(config, 3) = loops.after;
    word_at(config, 4) = TT_OP_NOP;
    word_at(config, 5) = loops.body;
    word_at(config, 6) = loops.body2;
    word_at(config, 7) = loops.outer_last;
    word_at(config, 8) = loops.inner_last;
}

ALWI void run_loops() { TTI_MOP(1, 0, 0); }

// Keeps the next `count` instructions in the replay buffer without running them.
ALWI void record(uint32_t slot, uint32_t count) { issue(TT_OP_REPLAY(slot, count, 0, 1)); }

ALWI constexpr uint32_t replay(uint32_t slot, uint32_t count) { return TT_OP_REPLAY(slot, count, 0, 0); }

}  // namespace tilesim::llk
