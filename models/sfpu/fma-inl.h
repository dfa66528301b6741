// The partly fused multiply-add, canonical or not as in VectorTraits. Compiled once for each target.
#if defined(TILESIM_SFPU_FMA_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TILESIM_SFPU_FMA_INL_H
#undef TILESIM_SFPU_FMA_INL_H
#else
#define TILESIM_SFPU_FMA_INL_H
#endif

#include "models/sfpu/words-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tilesim::sfpu::HWY_NAMESPACE {

// The adder keeps three bits below FP32's last. The lowest is sticky.
constexpr uint32_t kSumFractionBits = kMantissaBits + 3;
constexpr uint32_t kTopExponent = 255;

// The product of the significands, cut to the adder's width.
HWY_INLINE Words narrow_product(Words a, Words b) {
    constexpr int kDropped = 2 * kMantissaBits - kSumFractionBits;
    // A float product comes within a few units, and the low half of the integer product corrects it.
    const auto scaled = [](Words x, uint32_t power) {
        return as_float((x & all(kMantissa)) | all((kBias + power) << kMantissaBits));
    };
    const Words estimate = bits_of(hn::ConvertTo(kSigned, scaled(a, kSumFractionBits) * scaled(b, 0)));
    const Words low = significand_of(a) * significand_of(b);
    const Words error = bits_of(hn::ShiftRight<kDropped>(as_signed(low - hn::ShiftLeft<kDropped>(estimate))));
    return (estimate + error) | hn::Min(hn::ShiftLeft<32 - kDropped>(low), all(1));
}

// Lost bits stick only while something else is left.
HWY_INLINE Words aligned(Words term, Words distance) {
    const Words shift = smaller(distance, all(31));
    const Words kept = term >> shift;
    return kept | smaller(smaller(term - (kept << shift), kept), all(1));
}

// Corrects `result` where its exponent has left the normal range, or where an operand is not finite.
template <bool Canonical>
HWY_INLINE Words with_special_cases(Words a, Words b, Words c, Words sum, Words exponent, Words sign, Words result) {
    // Denormals are flushed after rounding, which can lift a mantissa of all ones to the least normal value.
    const Words magnitude = integer_magnitude(sum);
    const Mask lifted = hn::ShiftRight<8>(magnitude << (count_leading_zeros(magnitude) & all(31))) == all(0xffffff);
    const Words too_small = Canonical ? as_exponent(one_if(lifted)) | sign : all(0);
    const Words out_of_range = choose(less(exponent, all(1)), too_small, all(kExponent) | sign);
    const Mask normal = hn::And(less(all(0), exponent), less(exponent, all(kTopExponent)));
    result = choose(hn::Or(normal, is_zero(sum)), result, out_of_range);
    const Words leaked = result & all(kMantissa);

    const auto not_finite = [](Words x) { return exponent_of(x) == all(kTopExponent); };
    const Mask infinite_factor = hn::Or(not_finite(a), not_finite(b));
    const Mask overflows = less(all(kTopExponent + kBias - 1), exponent_of(a) + exponent_of(b));
    result = choose(hn::Or(infinite_factor, overflows), sign_of(a ^ b) | all(kExponent), result);
    result = choose(not_finite(c), c, result);

    const Mask nan_factor = less(all(kExponent), larger(magnitude_of(a), magnitude_of(b)));
    const Mask zero_factor = is_zero(smaller(exponent_of(a), exponent_of(b)));
    const Mask opposed = hn::And(magnitude_of(c) == all(kExponent), is_negative(a ^ b ^ c));
    const Mask cancels = hn::And(opposed, Canonical ? infinite_factor : hn::Or(infinite_factor, overflows));
    const Mask bad_product = hn::Or(hn::Or(nan_factor, cancels), hn::And(infinite_factor, zero_factor));
    // Unless it is canonical, a NaN keeps what the adder made of the operands' bits.
    const Words nan =
        Canonical ? all(0x7fc00000) : sign_of(choose(bad_product, a ^ b, c)) | all(kExponent + 1) | leaked;
    return choose(hn::Or(bad_product, less(all(kExponent), magnitude_of(c))), nan, result);
}

template <bool Canonical>
HWY_NOINLINE Words multiply_add_words(Words a, Words b, Words c) {
    const Words a_exponent = exponent_of(a);
    const Words b_exponent = exponent_of(b);
    const Words c_exponent = exponent_of(c);
    // Denormals count as zero, and so does a product that underflows.
    const Words exponent_sum = a_exponent + b_exponent - all(kBias);
    const Mask no_product = is_negative(smaller(smaller(a_exponent, b_exponent) - all(1), exponent_sum));
    const Words product_exponent =
        hn::IfThenZeroElse(no_product, Canonical ? exponent_sum : smaller(exponent_sum, all(kTopExponent)));
    const Words product = hn::IfThenZeroElse(no_product, narrow_product(a, b));
    const Words addend = hn::IfThenZeroElse(is_zero(c_exponent), hn::ShiftLeft<3>(significand_of(c)));

    // The sum is taken with the sign and the exponent of the term whose exponent is the larger.
    const Mask addend_leads = less(product_exponent, c_exponent);
    const Words common = larger(product_exponent, c_exponent);
    const Words trailing =
        aligned(choose(addend_leads, product, addend), common - smaller(product_exponent, c_exponent));
    const Words subtract = sign_fill(a ^ b ^ c);
    Words sum = choose(addend_leads, addend, product) + ((trailing ^ subtract) - subtract);
    if constexpr (!Canonical) {  // a sum of four or more moves two places, and only the lower bit sticks
        sum = choose(less(sum, all(4U << kSumFractionBits)), sum, sum & all(~2U));
    }

    // The host's conversion normalises, and rounds to nearest even.
    const Words rounded = integer_to_float(sum) ^ sign_of(choose(addend_leads, c, a ^ b));
    const Words scale = common - all(kBias + kSumFractionBits);
    const Words result = choose(is_zero(sum), Canonical ? sign_of((a ^ b) & c) : all(0), rounded + as_exponent(scale));

    const Words exponent = exponent_of(rounded) + scale;
    const Words highest = larger(larger(a_exponent, b_exponent), larger(common, exponent));
    const Mask underflows = hn::AndNot(is_zero(sum), less(exponent, all(1)));
    if (HWY_UNLIKELY(!hn::AllFalse(kWords, hn::Or(underflows, less(all(kTopExponent - 1), highest))))) {
        return with_special_cases<Canonical>(a, b, c, sum, exponent, sign_of(rounded), result);
    }
    return result;
}

// The same in half as many steps, on the host's fused floats. It holds for operands of moderate size, and tells
// afterwards whether they all were.
template <bool Canonical>
class ModerateMultiplyAdd {
public:
    HWY_INLINE ModerateMultiplyAdd() : largest_(all(0)), below_smallest_(all(~0U)) {}

    // If a factor is one or the addend is zero, nothing is lost before the rounding, and the host's result is right.
    template <bool Lossless>
    HWY_INLINE Words compute(Words a, Words b, Words c) {
        const auto power_of = [](Words x) { return x & all(kExponent); };
        const Words product_power = bits_of(as_float(power_of(a)) * as_float(power_of(b)));
        const Words common = larger(product_power, power_of(c));
        largest_ = larger(larger(largest_, power_of(a)), larger(power_of(b), power_of(c)));
        below_smallest_ = hn::Min(below_smallest_, common - all(1));  // unsigned, so that zeros pass
        // Adding zero makes a zero positive.
        const auto with_zero_sign = [&](Words sum) {
            return Canonical ? sum | sign_of((a ^ b) & c) : bits_of(as_float(sum) + hn::Zero(kFloats));
        };
        if constexpr (Lossless) {
            const Words sum = bits_of(hn::MulAdd(as_float(a), as_float(b), as_float(c)));
            return with_zero_sign(hn::IfThenZeroElse(is_zero(common), sum));
        }

        // Count in the adder's last place. Halved and rounded both ways, a term with lost bits comes out odd.
        const Words unit = larger(common, all(kSmallest)) - all(kSumFractionBits << kMantissaBits);
        const auto halving = as_float(all((2 * kBias - 1) << kMantissaBits) - unit);
        const auto jammed = [](auto half) { return hn::Floor(half) + hn::Ceil(half); };
        const auto factor = as_float(hn::IfThenZeroElse(is_zero(product_power), a)) * halving;
        const auto whole = hn::Round(factor * as_float(b));
        const auto product = whole + whole;
        const auto product_tail = jammed(hn::MulSub(factor, as_float(b), whole));
        const auto half_addend = as_float(c) * halving;
        const auto addend = hn::IfThenZeroElse(hn::Abs(half_addend) < hn::Set(kFloats, 0.5F), jammed(half_addend));

        // Knuth's two-sum recovers what the first addition drops, so only the last one rounds.
        const auto sum = product + addend;
        const auto added = sum - product;
        const auto sum_tail = (product - (sum - added)) + (addend - added);
        auto tail = sum_tail + product_tail;
        if constexpr (!Canonical) {  // the lost bit counts only where 18 would round up to 32, and makes that a tie
            const auto rounded = sum + tail;
            const auto lost = hn::CopySignToAbs(hn::Set(kFloats, 2), rounded);
            tail -= hn::IfThenElseZero((rounded - sum) - tail == lost * hn::Set(kFloats, 7), lost);
        }
        return with_zero_sign(bits_of((sum + tail) * as_float(unit)));
    }

    HWY_INLINE bool held() const {
        const Mask too_small = is_zero(below_smallest_ - hn::Min(below_smallest_, all(kSmallest - 2)));
        return hn::AllFalse(kWords, hn::Or(less(all(kLargest), largest_), too_small));
    }

private:
    static constexpr uint32_t kLargest = (kBias + 48) << kMantissaBits;   // of any operand
    static constexpr uint32_t kSmallest = (kBias - 52) << kMantissaBits;  // of the larger term

    Words largest_;
    Words below_smallest_;
};

inline uint32_t multiply_add_one(uint32_t a, uint32_t b, uint32_t c) {
    return hn::GetLane(multiply_add_words<true>(all(a), all(b), all(c)));
}

}  // namespace tilesim::sfpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
