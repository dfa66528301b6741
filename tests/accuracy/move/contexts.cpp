// The vendor's unpack loops on their own: the math thread only releases banks. The core sets the pace of most, so it
// does the same work for each tile. It looks up the configuration state, waits for a free context, branches on which
// that is, stores the addresses, checks and posts the semaphore, and branches again to change context.
// The machine code that was measured is not published, and one mispredicted branch is a tenth of these figures.
#include "tests/accuracy/move/setup.h"

using namespace probe;

enum Operation : uint8_t { ReduceColumns, ReduceToScalar, Matmul, FacePairs, RowsOfFourTiles };
constexpr Operation operation = OPERATION;

constexpr uint32_t steps_per_pass = operation == Matmul ? 1 : operation == RowsOfFourTiles ? 2 : 16;
constexpr uint32_t banks_per_step = operation == Matmul ? 1 : operation == RowsOfFourTiles ? 8 : faces_per_tile;

#ifdef TRISC_UNPACK
volatile uint32_t config_state;

ALWI uint32_t config_base() {
    uint32_t base = 0;
    asm volatile("li %0, %1" : "=r"(base) : "i"(tilesim::firmware::tensix_config_registers));
    if (__builtin_expect(config_state != 0, 1)) {
        asm volatile("addi %0, %0, 896" : "+r"(base));
    }
    return base;
}

ALWI uint32_t contexts_in_use() { return semaphore_word(semaphore::UNPACK_SYNC) & 0xFF; }

ALWI void wait_for_context() {
    while (contexts_in_use() >= 2) {
    }
}

// The vendor's build keeps its assertions.
ALWI void check_semaphore() {
    if (contexts_in_use() > 14) {
        __builtin_trap();
    }
}

ALWI void set_addresses(uint32_t base, uint32_t context, uint32_t address) {
    word_at(base, THCON_SEC0_REG3_Base_address_ADDR32 + context) = address / 16 - 1;
    word_at(base, THCON_SEC1_REG3_Base_address_ADDR32 + context) = (address + 0x10000) / 16 - 1;
    check_semaphore();
}

ALWI void take_context() {
    semaphore_word(semaphore::UNPACK_SYNC) = 0;
    TTI_STALLWAIT(p_stall::STALL_UNPACK, p_stall::TRISC_CFG);
}

ALWI void leave_context(uint32_t context) {
    TTI_SEMGET(semaphore::t6_sem(semaphore::UNPACK_SYNC));
    uint32_t next = 1 - context;
    if constexpr (operation != Matmul) {
        asm volatile("" : "+r"(next));  // keeps the second branch, as the vendor's compiler does
    }
    unpack::context = next;
    if (next == 0) {
        TTI_SETC16(UNPACK_MISC_CFG_CfgContextOffset_0_ADDR32, 0);
    } else {
        TTI_SETC16(UNPACK_MISC_CFG_CfgContextOffset_0_ADDR32, 0x0101);
    }
}

// One read of SrcA, and a step of its address to the next tile. Each context has its own copy.
ALWI void record_matmul_step(uint32_t context) {
    issue(unpack::fill(SrcA, 0));
    issue(TT_OP_RDCFG(gpr::scratch, THCON_SEC0_REG3_Base_address_ADDR32 + context));
    TTI_ADDDMAREG(0, gpr::scratch, gpr::scratch, gpr::zero);
    TTI_STALLWAIT(p_stall::STALL_CFG, p_stall::THCON);
    store_gpr_to_config(gpr::scratch, THCON_SEC0_REG3_Base_address_ADDR32 + context);
    TTI_NOP;
}

// The masked template: a round issues `masked` where the mask has a 1.
ALWI void program_rounds(uint32_t plain, uint32_t masked) {
    word_at(tilesim::firmware::mop_config_registers, 1) = 0;
    word_at(tilesim::firmware::mop_config_registers, 3) = plain;
    word_at(tilesim::firmware::mop_config_registers, 7) = masked;
}

ALWI void program() {
    if constexpr (operation == Matmul) {
        unpack::set_shape(false, faces_per_tile * face_datums, faces_per_tile * face_datums);
        record(0, 12);
        record_matmul_step(0);
        record_matmul_step(1);
        program_rounds(replay(0, 6), replay(6, 6));
    } else if constexpr (operation == RowsOfFourTiles) {
        unpack::set_shape(false, 4 * tile_side);
        program_rounds(unpack_to(SrcA), unpack_to(SrcA, true));
    } else if constexpr (operation == FacePairs) {
        unpack::program_face_pairs();
    } else {
        unpack::program_reduce<operation == ReduceToScalar ? REDUCE_SCALAR : REDUCE_COL>();
    }
    drain();
}

ALWI void unpack_two_tiles(uint32_t address) {
    TTI_SETADCZW(p_setadc::UNP_AB, 0, 0, 0, 0, 0b1111);
    const uint32_t base = config_base();
    wait_for_context();
    const uint32_t context = unpack::context;
    context == 0 ? set_addresses(base, 0, address) : set_addresses(base, 1, address);
    take_context();
    run_loops();
    leave_context(context);
}

ALWI void unpack_factors_in(uint32_t context, uint32_t base, uint32_t address) {
    set_addresses(base, context, address);
    take_context();
    issue(unpack::fill(SrcB, 0));
    TT_MOP(0, 0, context * 0xFF);
    leave_context(context);
}

// Here one branch on the context serves for all.
ALWI void unpack_factors(uint32_t address) {
    const uint32_t base = config_base();
    wait_for_context();
    unpack::context == 0 ? unpack_factors_in(0, base, address) : unpack_factors_in(1, base, address);
}

ALWI void unpack_rows(uint32_t address) {
    TTI_SETADCXY(p_setadc::UNP_A, 0, 0, 0, 0, 0b1010);
    TTI_SETADCZW(p_setadc::UNP_A, 0, 0, 0, 0, 0b1111);
    wait_for_context();
    word_at(config_base(), THCON_SEC0_REG3_Base_address_ADDR32) = address / 16 - 1;
    check_semaphore();
    take_context();
    TT_MOP_CFG(0x8888);
    TT_MOP(0, 31, 0x8888);
    TTI_SETADCZW(p_setadc::UNP_A, 0, 0, 0, 0, 0b1111);
    leave_context(unpack::context);
}

void kernel_main() {
    constexpr uint32_t first = 0x100000, step = 4096;
    start_threads(face_datums);
    program();
    const uint32_t start = now();
    for (uint32_t pass = 0; pass < PASSES; ++pass) {
#pragma GCC unroll 1
        for (uint32_t address = first; address != first + steps_per_pass * step; address += step) {
            if constexpr (operation == Matmul) {
                unpack_factors(address);
            } else if constexpr (operation == RowsOfFourTiles) {
                unpack_rows(address);
            } else {
                unpack_two_tiles(address);
            }
        }
    }
    drain();
    report(now() - start);
}
#elif defined(TRISC_MATH)
template <uint32_t banks>
ALWI void release_when_filled() {
    constexpr uint32_t filled = (banks & p_setrwc::CLR_A ? p_stall::SRCA_VLD : 0) |  //
                                (banks & p_setrwc::CLR_B ? p_stall::SRCB_VLD : 0);
    TTI_STALLWAIT(p_stall::STALL_MATH, filled);
    TTI_CLEARDVALID(banks, 0);
}

void kernel_main() {
    start_threads(face_datums);
    for (uint32_t bank = 0; bank < PASSES * steps_per_pass * banks_per_step; ++bank) {
        if constexpr (operation == Matmul) {
            release_when_filled<p_setrwc::CLR_A>();
            release_when_filled<p_setrwc::CLR_B>();
        } else {
            release_when_filled<operation == RowsOfFourTiles ? p_setrwc::CLR_A : p_setrwc::CLR_AB>();
        }
    }
}
#else
void kernel_main() {}
#endif
