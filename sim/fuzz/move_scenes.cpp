#include "models/spec/traits/packer.h"
#include "sim/fuzz/matrix_setup.h"

namespace tilesim::fuzz {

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
            case 2: return op::Zerosrc{.matrix_bank = 1, .sources = random.between(1, 3)}.encode(b.arch);
            case 3:
            case 4: return op::Trnspsrcb{}.encode(b.arch);
            case 5:
            case 6:
                return op::Movb2a{.src_a_row = src + half, .addr_mod = mod, .mode = 2, .src_b_row = dst}.encode(b.arch);
            case 7:
            case 8: return op::Movd2a{.src_row = src, .addr_mod = mod, .mode = 2, .dst_row = dst + half}.encode(b.arch);
            case 9:
            case 10:
                return op::Movd2b{
                    .low_half = low, .src_row = src, .addr_mod = mod, .mode = 2 * random.bits(1), .dst_row = dst + half}
                    .encode(b.arch);
            case 11:
            case 12: return op::Mova2d{.src_row = src, .addr_mod = mod, .mode = 2, .dst_row = dst}.encode(b.arch);
            default:
                return op::Movb2d{.src_row = src, .addr_mod = mod, .mode = random.between(2, 5), .dst_row = dst}.encode(
                    b.arch);
        }
    });
}

// Writes the low halves of 32-bit rows. Such a move validates other rows than it writes, so all must be valid.
void half_move_scene(Builder& b) {
    if (!b.draw_width() || b.has_invalid_rows) {
        return move_scene(b);
    }
    Random& random = b.random;
    provide(b, Src::A, kBf16Styles);
    provide(b, Src::B, kBf16Styles);
    configure_matrix(b, false, false, random.one_in(2));
    const auto modifier = draw_address_modifiers(b, {.dst = 8});
    issue_some(b, [&] {
        const uint32_t src = 8 * random.below(4);
        const uint32_t dst = 8 * random.below(4);
        return random.one_in(3)
                   ? op::Mova2d{.low_half = 1, .src_row = src, .addr_mod = modifier(), .mode = 2, .dst_row = dst}
                         .encode(b.arch)
                   : op::Movb2d{.low_half = 1,
                                .src_row = src,
                                .addr_mod = modifier(),
                                .mode = random.between(2, 5),
                                .dst_row = dst}
                         .encode(b.arch);
    });
}

// Flips between two held banks without releasing them, and clears them.
void bank_scene(Builder& b) {
    Random& random = b.random;
    const auto src = static_cast<Src>(random.bits(1));
    const auto index = static_cast<uint32_t>(src);
    while (b.banks[index].size() < 2) {
        unpack_to_src(b, src, random.among(kEightBitExponents));
    }
    // The banks' conditions come after one for each packer.
    b.push(op::Stallwait{.block = 1U << 6, .conditions = 0x40U << (kPackerTraits[b.arch].packers + index)});
    const ThreadField keeps = src == Src::A ? cfg::CLR_DVALID_SrcA_Disable : cfg::CLR_DVALID_SrcB_Disable;
    b.together([&] {
        b.set(keeps, 1);
        b.push(op::Setrwc{.release = 1U << index});
        b.push(op::Zerosrc{.matrix_bank = 1, .sources = 1U << index});
        b.push(op::Setrwc{.release = 1U << index});
        b.set(keeps, 0);
    });
    if (random.one_in(4)) {
        b.push(op::Zerosrc{.both_banks = 1, .sources = 3});
    }
}

}  // namespace tilesim::fuzz
