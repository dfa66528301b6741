// The math thread's work on a tile, alone: the unpack thread hands Src banks over as soon as they are free, and nothing
// is packed. The arguments are the row's number and the number of tiles.
#include "sequence.h"
#include "tests/accuracy/probe.h"

namespace {

using namespace probe;
namespace llk = tilesim::llk;
namespace math = tilesim::llk::math;

constexpr uint32_t add_with_reconfiguration = 15;
constexpr uint32_t lofi_product = 16;

constexpr bool is_matmul(uint32_t row) { return row == 11 || row == 12; }
constexpr bool sums_rows(uint32_t row) { return row == 3 || row == 4; }

#ifdef TRISC_UNPACK
template <uint32_t Conditions, uint32_t Banks>
ALWI void hand_over() {
    TTI_STALLWAIT(p_stall::STALL_TDMA, Conditions);
    TTI_SETDVALID(Banks);
}

void feed(uint32_t row, uint32_t tiles) {
    TTI_SETC16(DISABLE_IMPLIED_SRCA_FMT_Base_ADDR32, 1);
    if (is_matmul(row)) {
        for (; tiles != 0; --tiles) {
            hand_over<p_stall::SRCB_CLR, 2>();
            hand_over<p_stall::SRCA_CLR, 1>();
        }
        return;
    }
    for (uint32_t banks = sums_rows(row) ? tiles : tiles * llk::faces_per_tile; banks != 0; --banks) {
        hand_over<p_stall::SRCA_CLR | p_stall::SRCB_CLR, 3>();
    }
}
#endif

#ifdef TRISC_MATH
enum Modifier : uint32_t { first_phase, next_phase, next_rows, next_face_row, next_face_column, restart };

constexpr uint32_t scratch_row = 4;  // where a scalar reduction gathers its columns
constexpr uint32_t gate = TT_OP_GATESRCRST(1, 1);
constexpr uint32_t release_banks = TT_OP_CLEARDVALID(both_banks, 0);
constexpr uint32_t to_src_b(uint32_t row) { return TT_OP_MOVD2B(0, 16, first_phase, 0, row); }

constexpr Sequence pool_face_row = join(gmpool(0, both_banks), gmpool(0));
constexpr Sequence row_to_column = join(reset(p_setrwc::SET_AB), to_src_b(0), TT_OP_TRNSPSRCB, to_src_b(0),
                                        times(2, TT_OP_SETRWC(0, p_setrwc::CR_B, 0, 8, 0, p_setrwc::SET_B)),
                                        TT_OP_ZEROSRC(0, 1, 0, 1), times(2, TT_OP_ELWADD(0, 0, 0, next_rows, 0)));
constexpr Sequence to_lower_faces =
    times(3, next_block()) + TT_OP_SETRWC(both_banks, p_setrwc::CR_D, 8, 0, 0, p_setrwc::SET_BD);
constexpr Sequence finish_rows = reset(p_setrwc::SET_BD, both_banks);

constexpr Sequence reduce_columns(uint32_t pool) {
    return times(2, pool, next_block(), next_block(both_banks), pool, reset(p_setrwc::SET_AD, both_banks));
}

constexpr Sequence reduce_all(const Sequence& pool_and_release, uint32_t pool, const Sequence& last_pool) {
    const auto to_src_a = [](uint32_t i) { return TT_OP_MOVB2A(4 * i, first_phase, 2, 16 + 4 * i); };
    return join(times(3, pool_and_release), pool, reset(p_setrwc::SET_AB), to_src_b(scratch_row), gate, TT_OP_TRNSPSRCB,
                gate, each(4, to_src_a), gate, TT_OP_ZEROACC(0, 0, 0, first_phase, scratch_row), last_pool);
}

// What follows the choice of the tile's place in Dst.
constexpr Sequence tile_body(uint32_t row) {
    switch (row) {
        case 2: return join(pool_face_row, row_to_column, to_lower_faces, pool_face_row, row_to_column, finish_rows);
        case 3:
        case 4: return join(mop, reset(p_setrwc::SET_ABD));
        case 5: return reduce_columns(gmpool(0));
        case 6: return reduce_columns(gapool(0));
        case 7: return reduce_columns(mop);
        case 8: return reduce_all(gmpool(scratch_row, both_banks), gmpool(scratch_row), gmpool(0, both_banks));
        case 9: return reduce_all(gapool(scratch_row, 0, both_banks), gapool(scratch_row), gapool(0, 0, both_banks));
        case 10:
            return reduce_all(join(mop, release_banks), mop,
                              times(3, gapool(0, next_phase)) + gapool(0, 0, both_banks));
        case 11:
        case 12: return join(mop, reset(p_setrwc::SET_ABD_F, p_setrwc::CLR_B));
        case 14: return times(4, mop) + reset(p_setrwc::SET_D);
        default: return join(mop, reset(p_setrwc::SET_D));
    }
}

template <uint32_t Row>
constexpr Sequence body = tile_body(Row);

// The products of one fidelity phase, which visit each of their blocks twice.
constexpr Sequence row_sums(uint32_t release) {
    const Sequence three = join(mvmul(0, next_rows), mvmul(0, next_face_row), mvmul(0, next_rows));
    return join(three, mvmul(0, next_face_column), three, mvmul(0, restart, release));
}
constexpr Sequence tile_product(uint32_t release) {
    const Sequence seven = times(7, mvmul(0, next_rows));
    return join(seven, mvmul(0, next_face_column), seven, mvmul(0, restart, release));
}

void program(uint32_t row) {
    static constexpr Sequence sums[] = {row_sums(both_banks), row_sums(0)};
    static constexpr Sequence products[] = {tile_product(p_setrwc::CLR_A), tile_product(0)};
    constexpr uint32_t end_of_face = TT_OP_SETRWC(both_banks, p_setrwc::CR_AB, 0, 0, 0, p_setrwc::SET_AB);
    switch (row) {
        case 3: record(sums[0]); return llk::program_loops({.body = llk::replay(0, 8)});
        case 4:
            record(sums[1]);
            return llk::program_loops(
                {.inner = 4, .body = llk::replay(0, 8), .after = reset(p_setrwc::SET_ABD_F, both_banks)});
        case 7: return llk::program_loops({.inner = 4, .body = gapool(0, next_phase), .inner_last = gapool(0)});
        case 10:
            return llk::program_loops(
                {.inner = 4, .body = gapool(scratch_row, next_phase), .inner_last = gapool(scratch_row)});
        case 11: record(products[0]); return llk::program_loops({.body = llk::replay(0, 16)});
        case 12:
            record(products[1]);
            return llk::program_loops(
                {.inner = 4, .body = llk::replay(0, 16), .after = reset(p_setrwc::SET_ABD_F, p_setrwc::CLR_A)});
        case 14: return program_face_product(4);
        case lofi_product:
            return llk::program_loops({.outer = 4, .inner = 2, .body = elwmul(0, next_rows), .after = end_of_face});
        default:
            return llk::program_loops(
                {.outer = 4, .inner = 2, .body = TT_OP_ELWADD(0, 0, 0, next_rows, 0), .after = end_of_face});
    }
}

// The core limits the first row, so this does what the measured code does: it remembers the flag, and changes it in a
// function of its own.
volatile uint32_t zero_flag = 0;

[[gnu::noinline]] void write_zero_flag(uint32_t keep) {
    zero_flag = keep;
    TTI_STALLWAIT(p_stall::STALL_CFG, p_stall::MATH | p_stall::WAIT_SFPU);
    llk::write_field(TENSIX_FIELD(ALU_ACC_CTRL_Zero_Flag_disabled_src), keep);
}

ALWI void keep_zeros(uint32_t keep) {
    if (zero_flag != keep) {
        write_zero_flag(keep);
    }
}

ALWI void reduce_face_row_with_flag(uint32_t usual_flag) {
    push<pool_face_row>();
    keep_zeros(1);
    push<row_to_column>();
    keep_zeros(usual_flag);
}

template <uint32_t Row>
[[gnu::noinline]] uint32_t time_tiles(uint32_t tiles) {
    constexpr uint32_t slots = is_matmul(Row) ? 1 : 8;
    const uint32_t usual_flag = zero_flag;
    const uint32_t start = now();
#pragma GCC unroll 1
    for (uint32_t tile = 0; tile < tiles; ++tile) {
        if constexpr (Row == add_with_reconfiguration) {
            math::wait_before_configuring();
            llk::write_field(TENSIX_FIELD(ALU_ACC_CTRL_INT8_math_enabled), 0);
        }
        TT_PUSH(dst_offset(tile % slots * llk::tile_rows));
        if constexpr (Row == 1) {
            reduce_face_row_with_flag(usual_flag);
            push<to_lower_faces>();
            reduce_face_row_with_flag(usual_flag);
            push<finish_rows>();
        } else {
            push<body<Row>>();
        }
    }
    llk::drain();
    return now() - start;
}

template <uint32_t Row = lofi_product>
uint32_t time_row(uint32_t row, uint32_t tiles) {
    if constexpr (Row > 1) {
        if (row != Row) {
            return time_row<Row - 1>(row, tiles);
        }
    }
    return time_tiles<Row>(tiles);
}

// Timing depends on the Dst rows alone, so the Src counters stay put.
void prepare(uint32_t row) {
    math::set_address_modifier(first_phase, {.first_phase = true});
    math::set_address_modifier(next_phase, {.next_phase = 1});
    math::set_address_modifier(next_rows, {.dst = {.rows = 8}});
    math::set_address_modifier(next_face_row, {.dst = {.rows = 24}});
    math::set_address_modifier(next_face_column, {.dst = {.from_mark = true}});
    math::set_address_modifier(restart, {.dst = {.to_zero = true}});
    program(row);
    llk::drain();
}
#endif

}  // namespace

void kernel_main() {
    [[maybe_unused]] const auto row = get_arg_val<uint32_t>(0);
    [[maybe_unused]] const auto tiles = get_arg_val<uint32_t>(1);
    undo_firmware_settings();  // as in the vendor's test harness
#if defined(TRISC_UNPACK)
    feed(row, tiles);
#elif defined(TRISC_MATH)
    prepare(row);
    report(time_row(row, tiles));
#endif
}
