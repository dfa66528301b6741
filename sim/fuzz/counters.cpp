#include "sim/fuzz/scenes.h"

namespace tilesim::fuzz {
namespace {

// Adds at most one of the bits, which choose how a counter steps.
uint32_t with_one_of(Builder& b, uint32_t word, std::initializer_list<ThreadField> bits) {
    return b.random.one_in(2) ? word | b.random.among(bits).on(b.arch).mask() : word;
}

void draw_address_modifier(Builder& b, uint32_t mod, RowSteps steps) {
    using namespace cfg;
    Random& random = b.random;
    uint32_t src = ADDR_MOD_AB_SEC_SrcAIncr[mod].on(b.arch).insert(0, steps.src_a * random.below(4));
    src = ADDR_MOD_AB_SEC_SrcBIncr[mod].on(b.arch).insert(src, steps.src_b * random.below(8));
    src = with_one_of(b, src, {ADDR_MOD_AB_SEC_SrcACR[mod], ADDR_MOD_AB_SEC_SrcAClear[mod]});
    src = with_one_of(b, src, {ADDR_MOD_AB_SEC_SrcBCR[mod], ADDR_MOD_AB_SEC_SrcBClear[mod]});
    b.set_thread_word(ADDR_MOD_AB_SEC_SrcAIncr[mod].on(b.arch).word, src);

    uint32_t dst = ADDR_MOD_DST_SEC_DestIncr[mod].on(b.arch).insert(0, steps.dst * random.rarely(2));
    dst = with_one_of(b, dst,
                      {ADDR_MOD_DST_SEC_DestCR[mod], ADDR_MOD_DST_SEC_DestClear[mod], ADDR_MOD_DST_SEC_DestCToCR[mod]});
    if (steps.fidelity) {
        dst = ADDR_MOD_DST_SEC_FidelityIncr[mod].on(b.arch).insert(dst, random.bits(2));
        dst = ADDR_MOD_DST_SEC_FidelityClear[mod].on(b.arch).insert(dst, random.rarely(6));
    }
    b.set_thread_word(ADDR_MOD_DST_SEC_DestIncr[mod].on(b.arch).word, dst);
}

template <typename Op>
Op small_steps(Random& random, uint32_t units, bool first0, bool second1) {
    return {.units = units,
            .second1 = second1 ? random.bits(1) : 0,
            .second0 = random.bits(1),
            .first0 = first0 ? random.bits(1) : 0};
}

// The first counter of each channel is X in one family of instructions, and must stay as it is.
template <typename Op>
Op selected(Random& random, uint32_t units, bool has_x, bool second1) {
    Op op = small_steps<Op>(random, units, !has_x, second1);
    op.select = has_x ? random.pick({2, 8, 10}) : random.between(1, 15);
    return op;
}

}  // namespace

std::function<uint32_t()> draw_address_modifiers(Builder& b, RowSteps steps) {
    // Where addr_mod has two bits, the third is fixed for the scene.
    const bool has_sets = cfg::ADDR_MOD_SET_Base.exists_on(b.arch);
    const uint32_t numbers = has_sets ? kAddressModifiers / 2 : kAddressModifiers;
    const uint32_t set = has_sets ? b.random.bits(1) : 0;
    b.set(cfg::ADDR_MOD_SET_Base, set);
    const uint32_t first = b.random.below(numbers);
    const uint32_t count = b.random.between(1, 3);
    for (uint32_t i = 0; i < count; ++i) {
        draw_address_modifier(b, set * numbers + (first + i) % numbers, steps);
    }
    b.set(cfg::DEST_TARGET_REG_CFG_MATH_Offset, b.dst_base + b.random.pick({0, 0, 0, 8, 16}));
    b.push(op::Setrwc{.select = 0xf});
    return [&b, first, count, numbers] { return (first + b.random.below(count)) % numbers; };
}

void clear_address_counters(Builder& b, uint32_t units) {
    b.together([&] {
        b.push(op::Setadcxy{.units = units, .select = 0xf});
        b.push(op::Setadczw{.units = units, .select = 0xf});
    });
}

void stir_address_counters(Builder& b, uint32_t units, bool output_too) {
    Random& random = b.random;
    for (uint32_t count = random.pick({0, 0, 1, 2, 4}); count != 0; --count) {
        switch (random.below(7)) {
            case 0: b.push(selected<op::Setadcxy>(random, units, true, output_too)); break;
            case 1: b.push(selected<op::Addrcrxy>(random, units, true, output_too)); break;
            case 2: b.push(small_steps<op::Incadcxy>(random, units, false, output_too)); break;
            case 3: b.push(selected<op::Setadczw>(random, units, false, false)); break;
            case 4: b.push(selected<op::Addrcrzw>(random, units, false, false)); break;
            case 5: b.push(small_steps<op::Incadczw>(random, units, true, false)); break;
            default: b.push(op::Setadc{.units = units, .dimension = random.between(1, 3), .value = random.bits(1)});
        }
    }
}

}  // namespace tilesim::fuzz
