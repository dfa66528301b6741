#include <algorithm>

#include "sim/fuzz/scenes.h"

namespace tilesim::fuzz {
namespace {

using enum DataFormat;
using namespace cfg;

using Formats = std::span<const DataFormat>;
constexpr DataFormat kEightBitExponents[] = {Float16_b, Float16_b, Tf32, Tf32, Bfp8_b, Bfp4_b};
constexpr DataFormat kBf16Styles[] = {Float16_b, Float16_b, Bfp8_b, Bfp4_b};
constexpr DataFormat kScalers[] = {Float16_b, Tf32};
constexpr DataFormat kOnlyTf32[] = {Tf32};
constexpr DataFormat kOnlyFloat16[] = {Float16};
constexpr DataFormat kOnlyInt8[] = {Int8};

// Makes the matrix unit's current bank hold one of the formats.
void provide(Builder& b, Src src, Formats formats, Content content = Content::Random) {
    auto& banks = b.banks[static_cast<unsigned>(src)];
    while (!banks.empty() &&
           (content == Content::Ones || std::ranges::count(formats, banks.front()) == 0 || b.random.one_in(2))) {
        release_bank(b, src);
    }
    if (banks.empty()) {
        unpack_to_src(b, src, b.random.among(formats), content);
    }
}

// The configured formats agree with the banks, so it cannot matter which of them the hardware follows.
void configure_matrix(Builder& b, bool wide, bool integers, bool keeps_denormals) {
    b.set(ALU_ACC_CTRL_Fp32_enabled, wide && !integers ? 1 : 0);
    b.set(ALU_ACC_CTRL_INT8_math_enabled, integers ? 1 : 0);
    b.set(ALU_ACC_CTRL_Zero_Flag_disabled_src, keeps_denormals ? 1 : 0);
    const uint32_t configured = b.random.rarely(4);
    b.set(DISABLE_IMPLIED_SRCA_FMT_Base, configured);
    b.set(DISABLE_IMPLIED_SRCB_FMT_Base, configured);
    if (configured != 0) {
        b.set(ALU_FORMAT_SPEC_REG0_SrcA, b.banks[0].front());
        b.set(ALU_FORMAT_SPEC_REG1_SrcB, b.banks[1].front());
    }
}

uint32_t draw_counter_change(Random& random, bool moves_src) {
    const uint32_t src_b = moves_src ? 8 * random.bits(1) : 0;
    const uint32_t dst = 8 * random.bits(1);
    if (random.one_in(2)) {
        return op::Incrwc{.carry = 4 * random.bits(1), .dst = dst, .src_b = src_b}.encode();
    }
    const uint32_t select = random.bits(4);
    return op::Setrwc{.carry = random.bits(3) & select, .dst = dst, .src_b = src_b, .select = select}.encode();
}

// In a program of mixed widths, no row is invalidated: the two simulators and the card agree on little there.
uint32_t draw_zeroacc(Builder& b, bool wide, uint32_t modifier) {
    Random& random = b.random;
    if (!b.fixed_width) {
        return op::Gatesrcrst{.src_b = random.bits(1), .src_a = random.bits(1)}.encode();
    }
    op::Zeroacc op{.mode = random.pick({0, 1, 1, 1, 2, 3}), .wide = wide ? 1U : 0U, .addr_mod = modifier};
    op.mode = wide && op.mode == 0 ? 1 : op.mode;
    op.where = op.mode == 0 ? random.below(32) : op.mode == 3 ? 0 : random.bits(1);
    return op.encode();
}

template <typename Op>
uint32_t draw_elementwise(Random& random, uint32_t accumulate, uint32_t modifier, uint32_t row) {
    return Op{.accumulate = accumulate, .broadcast = random.pick({0, 0, 1, 2, 3}), .addr_mod = modifier, .dst_row = row}
        .encode();
}

void issue_some(Builder& b, const std::function<uint32_t()>& draw) {
    for (uint32_t count = b.random.between(1, 6); count != 0; --count) {
        b.random.one_in(8) ? issue_expanded(b, draw) : b.push_word(draw());
    }
}

void maximum_scene(Builder& b, bool wide) {
    provide(b, Src::A, kEightBitExponents);
    provide(b, Src::B, kScalers, Content::Ones);  // the peer takes no other scaler
    configure_matrix(b, wide, false, false);
    const auto modifier = draw_address_modifiers(b, {.src_a = 16, .src_b = 8, .dst = 4});
    issue_some(b, [&] {
        return b.random.one_in(6)
                   ? draw_zeroacc(b, wide, modifier())
                   : op::Gmpool{.mode = 1, .addr_mod = modifier(), .dst_row = 4 * b.random.below(8)}.encode();
    });
}

}  // namespace

void release_bank(Builder& b, Src src) {
    const uint32_t release = 1U << static_cast<unsigned>(src);
    b.push_word(b.random.one_in(2) ? op::Cleardvalid{.release = release}.encode()
                                   : op::Setrwc{.release = release}.encode());
    b.banks[static_cast<unsigned>(src)].pop_front();
}

void matrix_scene(Builder& b) {
    Random& random = b.random;
    const bool wide = b.draw_width();
    if (random.one_in(6)) {
        return maximum_scene(b, wide);
    }
    const bool integers = wide && random.one_in(5);
    const Formats formats = integers ? kOnlyInt8 : random.one_in(5) ? kOnlyFloat16 : Formats(kEightBitExponents);
    provide(b, Src::A, formats);
    provide(b, Src::B, formats);
    configure_matrix(b, wide, integers, false);
    const bool phases = random.one_in(2);  // sums are defined in phase 0 alone
    const auto modifier = draw_address_modifiers(b, {.src_a = 16, .src_b = 8, .dst = 8, .fidelity = phases});
    const auto draw_arithmetic = [&] {
        const uint32_t row = 8 * random.below(4);
        const uint32_t mod = modifier();
        switch (random.below(phases ? 4 : 8)) {
            case 0:
            case 1: return op::Mvmul{.addr_mod = mod, .dst_row = row}.encode();
            case 2: return op::Gapool{.mode = 1, .addr_mod = mod, .dst_row = row + 4 * random.bits(1)}.encode();
            case 3: return draw_elementwise<op::Elwmul>(random, 0, mod, row);
            case 4:
            case 5: return draw_elementwise<op::Elwadd>(random, random.bits(1), mod, row);
            default: return draw_elementwise<op::Elwsub>(random, random.bits(1), mod, row);
        }
    };
    issue_some(b, [&] {
        switch (random.below(8)) {
            case 0: return draw_zeroacc(b, wide, modifier());
            case 1: return draw_counter_change(random, true);
            default: return draw_arithmetic();
        }
    });
    const uint32_t release = random.pick({0, 0, 0, 1, 2, 3});
    b.push_word(draw_arithmetic() | op::Mvmul{.release = release}.encode() << 8 >> 8);
    for (unsigned src = 0; src < b.banks.size(); ++src) {
        if ((release >> src & 1) != 0) {
            b.banks[src].pop_front();
        }
    }
}

void move_scene(Builder& b) {
    Random& random = b.random;
    const bool wide = b.draw_width();
    // Kept difference: move-style-with-fp32. So with 32-bit Dst, only Tf32 banks are moved to Dst.
    const bool writes_dst = !wide || !random.one_in(3);
    const Formats formats = wide && writes_dst          ? kOnlyTf32
                            : !wide && random.one_in(4) ? kOnlyFloat16
                                                        : Formats(kBf16Styles);
    provide(b, Src::A, formats);
    provide(b, Src::B, formats);
    configure_matrix(b, wide, false, random.one_in(2));
    const auto modifier = draw_address_modifiers(b, {.dst = 8});
    issue_some(b, [&] {
        const uint32_t src = 8 * random.below(5);
        const uint32_t dst = 8 * random.below(4);
        const uint32_t half = 4 * random.bits(1);
        const uint32_t mod = modifier();
        const uint32_t low = writes_dst ? 0 : random.bits(1);
        switch (random.below(writes_dst ? 16 : 11)) {
            case 0: return draw_zeroacc(b, wide, mod);
            case 1: return draw_counter_change(random, false);
            case 2: return op::Zerosrc{.matrix_bank = 1, .sources = random.between(1, 3)}.encode();
            case 3:
            case 4: return op::Trnspsrcb{}.encode();
            case 5:
            case 6: return op::Movb2a{.src_a_row = src + half, .addr_mod = mod, .mode = 2, .src_b_row = dst}.encode();
            case 7:
            case 8: return op::Movd2a{.src_row = src, .addr_mod = mod, .mode = 2, .dst_row = dst + half}.encode();
            case 9:
            case 10:
                return op::Movd2b{
                    .low_half = low, .src_row = src, .addr_mod = mod, .mode = 2 * random.bits(1), .dst_row = dst + half}
                    .encode();
            case 11:
            case 12: return op::Mova2d{.src_row = src, .addr_mod = mod, .mode = 2, .dst_row = dst}.encode();
            default:
                return op::Movb2d{.src_row = src, .addr_mod = mod, .mode = random.between(2, 5), .dst_row = dst}
                    .encode();
        }
    });
}

}  // namespace tilesim::fuzz
