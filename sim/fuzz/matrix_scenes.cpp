#include "models/spec/traits/matrix.h"
#include "sim/fuzz/matrix_setup.h"

namespace tilesim::fuzz {
namespace {

template <typename Op>
uint32_t draw_elementwise(Builder& b, uint32_t accumulate, uint32_t modifier, uint32_t row) {
    Random& random = b.random;
    return Op{.accumulate = accumulate, .broadcast = random.pick({0, 0, 1, 2, 3}), .addr_mod = modifier, .dst_row = row}
        .encode(b.arch);
}

void maximum_scene(Builder& b, bool wide) {
    provide(b, Src::A, kEightBitExponents);
    provide(b, Src::B, kScalers, Content::Ones);  // the peer takes no other scaler
    configure_matrix(b, wide, false, false);
    const auto modifier = draw_address_modifiers(b, {.src_a = 16, .src_b = 8, .dst = 4});
    issue_some(b, [&] {
        return b.random.one_in(6)
                   ? draw_zeroacc(b, wide, modifier())
                   : op::Gmpool{.mode = 1, .addr_mod = modifier(), .dst_row = 4 * b.random.below(8)}.encode(b.arch);
    });
}

}  // namespace

void matrix_scene(Builder& b) {
    Random& random = b.random;
    const bool wide = b.draw_width();
    if (random.one_in(6)) {
        return maximum_scene(b, wide);
    }
    const bool integers = wide && random.one_in(5);
    const Formats five_bit_exponents = random.one_in(3) ? kOnlyLf8 : kOnlyFloat16;
    const Formats formats = integers ? kOnlyInt8 : random.one_in(4) ? five_bit_exponents : kEightBitExponents;
    provide(b, Src::A, formats);
    provide(b, Src::B, formats);
    configure_matrix(b, wide, integers, false);
    if (kMatrixTraits[b.arch].truncates_sources && formats.data() == Formats(kEightBitExponents).data() &&
        random.one_in(4)) {
        b.set(random.one_in(2) ? cfg::ALU_FORMAT_SPEC_REG0_SrcA : cfg::ALU_FORMAT_SPEC_REG1_SrcB,
              random.among(formats));
    }
    const bool phases = random.one_in(2);  // sums are defined in phase 0 alone
    const auto modifier = draw_address_modifiers(b, {.src_a = 16, .src_b = 8, .dst = 8, .fidelity = phases});
    const auto draw_arithmetic = [&] {
        const uint32_t row = 8 * random.below(4);
        const uint32_t mod = modifier();
        switch (random.below(phases ? 4 : 8)) {
            case 0:
            case 1: return op::Mvmul{.addr_mod = mod, .dst_row = row}.encode(b.arch);
            case 2: return op::Gapool{.mode = 1, .addr_mod = mod, .dst_row = row + 4 * random.bits(1)}.encode(b.arch);
            case 3: return draw_elementwise<op::Elwmul>(b, 0, mod, row);
            case 4:
            case 5: return draw_elementwise<op::Elwadd>(b, random.bits(1), mod, row);
            default: return draw_elementwise<op::Elwsub>(b, random.bits(1), mod, row);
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
    b.push_word(draw_arithmetic() | op::Mvmul{.release = release}.encode(b.arch) << 8 >> 8);
    for (unsigned src = 0; src < b.banks.size(); ++src) {
        if ((release >> src & 1) != 0) {
            b.banks[src].pop_front();
        }
    }
}

}  // namespace tilesim::fuzz
