#include "sim/fuzz/matrix_setup.h"

#include <algorithm>

#include "models/spec/chip_spec.h"
#include "models/spec/traits/matrix.h"

namespace tilesim::fuzz {

using namespace cfg;

void provide(Builder& b, Src src, Formats formats, Content content) {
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
    if (configured != 0 || !chip_of(b.arch).implied_src_formats) {
        b.set(ALU_FORMAT_SPEC_REG0_SrcA, b.banks[0].front());
        b.set(ALU_FORMAT_SPEC_REG1_SrcB, b.banks[1].front());
    }
}

uint32_t draw_counter_change(Random& random, bool moves_src) {
    if (random.one_in(5)) {
        return op::Gatesrcrst{.src_b = random.bits(1), .src_a = random.bits(1)}.encode();
    }
    const uint32_t src_b = moves_src ? 8 * random.bits(1) : 0;
    const uint32_t dst = 8 * random.bits(1);
    if (random.one_in(2)) {
        return op::Incrwc{.carry = 4 * random.bits(1), .dst = dst, .src_b = src_b}.encode();
    }
    const uint32_t select = random.bits(4);
    return op::Setrwc{.carry = random.bits(3) & select, .dst = dst, .src_b = src_b, .select = select}.encode();
}

uint32_t draw_zeroacc(Builder& b, bool wide, uint32_t modifier) {
    Random& random = b.random;

    b.has_invalid_rows = true;
    op::Zeroacc op{.mode = random.pick({0, 1, 1, 1, 2, 3}), .wide = wide ? 1U : 0U, .addr_mod = modifier};
    const MatrixTraits& traits = kMatrixTraits[b.arch];
    // Kept differences: zeroacc-one-row and zeroacc-second-row.
    const bool may_clear_row =
        !wide || (traits.zeroacc_follows_dst_width && b.dst_base == 0 && b.get(ALU_ACC_CTRL_INT8_math_enabled) == 0);
    op.mode = op.mode == 0 && !may_clear_row ? 1 : op.mode;
    op.revert = wide && op.mode == 1 && traits.zeroacc_reverts ? random.rarely(4) : 0;
    op.wide = traits.zeroacc_follows_dst_width ? 0 : op.wide;  // the peer refuses it
    op.where = op.mode == 0 ? random.below(32) : op.mode == 3 ? 0 : random.bits(1);
    return op.encode(b.arch);
}

void issue_some(Builder& b, const std::function<uint32_t()>& draw) {
    for (uint32_t count = b.random.between(1, 6); count != 0; --count) {
        b.random.one_in(8) ? issue_expanded(b, draw) : b.push_word(draw());
    }
}

void release_bank(Builder& b, Src src) {
    const uint32_t release = 1U << static_cast<unsigned>(src);
    b.push_word(b.random.one_in(2) ? op::Cleardvalid{.release = release}.encode(b.arch)
                                   : op::Setrwc{.release = release}.encode(b.arch));
    b.banks[static_cast<unsigned>(src)].pop_front();
}

}  // namespace tilesim::fuzz
