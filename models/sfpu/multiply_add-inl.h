// The instructions of the multiply-add sub-unit. Compiled once for each target.
#if defined(TILESIM_SFPU_MULTIPLY_ADD_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TILESIM_SFPU_MULTIPLY_ADD_INL_H
#undef TILESIM_SFPU_MULTIPLY_ADD_INL_H
#else
#define TILESIM_SFPU_MULTIPLY_ADD_INL_H
#endif

#include <bit>

#include "models/sfpu/fma-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tilesim::sfpu::HWY_NAMESPACE {

// `negations` are mode bits.
template <bool Canonical>
HWY_FLATTEN HWY_NOINLINE void multiply_add_as(Lanes& to, LaneMask lanes, const Lanes& a, const Lanes& b, const Lanes& c,
                                              unsigned negations, [[maybe_unused]] bool lossless) {
    const Words product_sign = all((negations & mad::kNegateProduct) != 0 ? kSign : 0);
    const Words addend_sign = all((negations & mad::kNegateAddend) != 0 ? kSign : 0);
    const auto on_all_lanes = [&](auto function) {
        return computed([&](Words x, Words y, Words z) { return function(x ^ product_sign, y, z ^ addend_sign); }, a, b,
                        c);
    };
#if HWY_NATIVE_FMA
    ModerateMultiplyAdd<Canonical> moderate;
    const Lanes result =
        lossless ? on_all_lanes([&](Words x, Words y, Words z) { return moderate.template compute<true>(x, y, z); })
                 : on_all_lanes([&](Words x, Words y, Words z) { return moderate.template compute<false>(x, y, z); });
    if (HWY_LIKELY(moderate.held())) {
        return assign(
            to.data(), lanes, [](Words words) { return words; }, result);
    }
#endif
    copy_lanes(to, lanes,
               on_all_lanes([](Words x, Words y, Words z) { return multiply_add_words<Canonical>(x, y, z); }));
}

HWY_INLINE void multiply_add_lanes(const Operation& op, Lanes& to, LaneMask lanes, const Lanes& a, const Lanes& b,
                                   const Lanes& c, unsigned negations = 0, bool lossless = false) {
    if (op.traits().canonical_multiply_add) {
        return multiply_add_as<true>(to, lanes, a, b, c, negations, lossless);
    }
    multiply_add_as<false>(to, lanes, a, b, c, negations, lossless);
}

inline bool is_indirect(const Operation& op) { return op.has(mad::kIndirectResult) && op.result != kMacroRegister; }

// Writes the result register or, in the indirect mode, the register that each lane names.
inline HWY_NOINLINE void deliver(const Operation& op, const VectorContext& vector, const Lanes& value) {
    if (!is_indirect(op)) {
        return copy_lanes(vector.state.lregs[op.result], vector.enabled, value);
    }
    const Lanes indices = vector[kIndexRegister];
    for (unsigned lreg = 0; lreg < kGeneralRegisters; ++lreg) {
        const LaneMask named = lanes_where([lreg](Words index) { return (index & all(15)) == all(lreg); }, indices);
        copy_lanes(vector.state.lregs[lreg], vector.enabled & named, value);
    }
}

HWY_INLINE void deliver_multiply_add(const Operation& op, const VectorContext& vector, const Lanes& a, const Lanes& b,
                                     const Lanes& c, unsigned negations) {
    if (!is_indirect(op)) {
        Registers& lregs = vector.state.lregs;
        const bool lossless = &a == &lregs[kOneRegister] || &b == &lregs[kOneRegister] || &c == &lregs[kZeroRegister];
        return multiply_add_lanes(op, lregs[op.result], vector.enabled, a, b, c, negations, lossless);
    }
    Lanes value;
    multiply_add_lanes(op, value, kAllLanes, a, b, c, negations);
    deliver(op, vector, value);
}

// VA or, in the indirect mode, each lane of the register that it names.
HWY_INLINE const Lanes& first_factor(const Operation& op, const VectorContext& vector, Lanes& scratch) {
    if (!op.has(mad::kIndirectOperand)) {
        return vector[op.va];
    }
    for (unsigned lane = 0; lane < kLanes; ++lane) {
        scratch[lane] = vector[vector[kIndexRegister][lane] % 16][lane];
    }
    return scratch;
}

// SFPADD and SFPMUL too: software gives them the constant one or zero.
inline void sfpmad(const Operation& op, const VectorContext& vector) {
    Lanes scratch;
    deliver_multiply_add(op, vector, first_factor(op, vector, scratch), vector[op.vb], vector[op.vc], op.mode);
}

inline void sfpaddi(const Operation& op, const VectorContext& vector) {
    deliver_multiply_add(op, vector, broadcast(op.immediate << 16), vector[kOneRegister], vector[op.vc],
                         op.mode & mad::kNegateAddend);
}

inline void sfpmuli(const Operation& op, const VectorContext& vector) {
    deliver_multiply_add(op, vector, broadcast(op.immediate << 16), vector[op.vc], vector[kZeroRegister],
                         op.has(mad::kNegateAddend) ? mad::kNegateProduct : 0);
}

// Bits 45:23 of the product of two 23-bit integers.
HWY_INLINE Words upper_product(Words a, Words b) {
    const Words a_low = a & all(0xfff);
    const Words a_high = hn::ShiftRight<12>(a & all(kMantissa));
    const Words b_low = b & all(0x7ff);
    const Words b_high = hn::ShiftRight<11>(b & all(kMantissa));
    const Words middle = hn::ShiftLeft<1>(a_high * b_low) + a_low * b_high + hn::ShiftRight<11>(a_low * b_low);
    return a_high * b_high + hn::ShiftRight<12>(middle);
}

// An integer product still passes through the float adder, as if its exponent were 129.
HWY_INLINE Words through_adder(Words product, Words c) {
    const Words common = larger(exponent_of(c), all(129));
    const Words shift = (common - exponent_of(c)) & all(31);
    const Words addend = hn::ShiftLeft<3>(significand_of(c));
    const Words kept = addend >> shift;
    const Words carry = hn::ShiftLeft<16>(one_if(less(all(0xffff), addend ^ (kept << shift))));
    const Words shifted = product >> ((common - all(129)) & all(31));
    const Words sum = choose(is_zero(kept), shifted, (shifted + kept + carry) & all(kMantissa));
    return choose(is_zero(exponent_of(c)), product, sum);
}

inline void sfpmul24(const Operation& op, const VectorContext& vector) {
    const auto multiply = [upper = op.has(mad::kUpperBits)](Words a, Words b) {
        return upper ? upper_product(a, b) : (a * b) & all(kMantissa);
    };
    Lanes scratch;
    Lanes product = computed(multiply, first_factor(op, vector, scratch), vector[op.vb]);
    if (op.vc != kZeroRegister) {
        product = computed([](Words p, Words c) { return through_adder(p, c); }, product, vector[op.vc]);
    }
    deliver(op, vector, product);
}

// The lookups evaluate a piecewise linear function of the magnitude of this register.
constexpr unsigned kLookupInput = 3;

HWY_INLINE Mask lies_below(Words x, float limit) { return less(magnitude_of(x), all(std::bit_cast<uint32_t>(limit))); }

// For each lane, one of three registers: for inputs below 1, below 2, and from there on.
inline HWY_NOINLINE Lanes table_entries(const VectorContext& vector, unsigned first) {
    const auto pick = [](Words x, Words low, Words middle, Words high) {
        return choose(lies_below(x, 1), low, choose(lies_below(x, 2), middle, high));
    };
    return computed(pick, vector[kLookupInput], vector[first], vector[first + 1], vector[first + 2]);
}

inline HWY_NOINLINE void evaluate_line(const Operation& op, const VectorContext& vector, const Lanes& slope,
                                       const Lanes& intercept) {
    Lanes value = computed([](Words x) { return magnitude_of(x); }, vector[kLookupInput]);
    multiply_add_lanes(op, value, kAllLanes, slope, value, intercept);
    if (op.has(mad::kKeepSign)) {
        value = computed([](Words x, Words y) { return merge_bits(kSign, x, y); }, vector[kLookupInput], value);
    }
    deliver(op, vector, value);
}

// The low byte holds a sign, a negated three-bit exponent and four mantissa bits. All ones mean zero.
HWY_INLINE Words from_table_byte(Words entry) {
    const Words exponent = all(kBias) - (hn::ShiftRight<4>(entry) & all(7));
    const Words value = sign_of(hn::ShiftLeft<24>(entry)) | as_exponent(exponent) | hn::ShiftLeft<19>(entry & all(15));
    return hn::IfThenZeroElse((entry & all(0xff)) == all(0xff), value);
}

// The low half is like FP16, but the lowest exponent is an ordinary one and the highest means zero.
HWY_INLINE Words from_table_half(Words entry) {
    const Words fields = hn::ShiftLeft<13>(entry & all(0x7fff));
    const Words rebiased = fields + all(kFp16Rebias << kMantissaBits);
    return sign_of(hn::ShiftLeft<16>(entry)) |
           choose(exponent_of(fields) == all(31), fields & all(kMantissa), rebiased);
}

inline void sfplut(const Operation& op, const VectorContext& vector) {
    const Lanes entries = table_entries(vector, 0);
    evaluate_line(op, vector, computed([](Words e) { return from_table_byte(hn::ShiftRight<8>(e)); }, entries),
                  computed([](Words e) { return from_table_byte(e); }, entries));
}

inline void sfplutfp32(const Operation& op, const VectorContext& vector) {
    const Lanes slopes = table_entries(vector, 0);
    if (!op.has(mad::kFp16Table)) {
        return evaluate_line(op, vector, slopes, table_entries(vector, 4));
    }
    const auto half = [](Words entry, Mask upper) {
        return from_table_half(choose(upper, hn::ShiftRight<16>(entry), entry));
    };
    // The three-entry FP16 table shares its mode bit with the indirect result, and so has that too.
    if (op.has(mad::kIndirectResult)) {
        return evaluate_line(op, vector, computed(half, slopes, kAllLanes), computed(half, slopes, LaneMask{0}));
    }
    const auto past_middle = [last_cut = op.has(mad::kLastCutAt4) ? 4.0F : 3.0F](Words x) {
        const auto within = [x](float from, float to) { return hn::AndNot(lies_below(x, from), lies_below(x, to)); };
        return hn::Or(hn::Or(within(0.5F, 1), within(1.5F, 2)), hn::Not(lies_below(x, last_cut)));
    };
    const LaneMask upper = lanes_where(past_middle, vector[kLookupInput]);
    evaluate_line(op, vector, computed(half, slopes, upper), computed(half, table_entries(vector, 4), upper));
}

}  // namespace tilesim::sfpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
