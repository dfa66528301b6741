// Host vectors of lanes, and the loops that apply a function to all 32. Compiled once for each target.
#if defined(TILESIM_SFPU_WORDS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TILESIM_SFPU_WORDS_INL_H
#undef TILESIM_SFPU_WORDS_INL_H
#else
#define TILESIM_SFPU_WORDS_INL_H
#endif

#include <hwy/highway.h>

#include "models/sfpu/vector_context.h"

HWY_BEFORE_NAMESPACE();
namespace tilesim::sfpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using WordTag = hn::CappedTag<uint32_t, 2 * kLaneColumns>;
using Words = hn::Vec<WordTag>;
using Mask = hn::Mask<WordTag>;
constexpr WordTag kWords;
constexpr hn::RebindToSigned<WordTag> kSigned;
constexpr hn::Rebind<float, WordTag> kFloats;
constexpr unsigned kStep = hn::MaxLanes(kWords);  // lanes in a vector

HWY_INLINE Words all(uint32_t value) { return hn::Set(kWords, value); }
HWY_INLINE Words choose(Mask mask, Words yes, Words no) { return hn::IfThenElse(mask, yes, no); }
HWY_INLINE Words merge_bits(uint32_t mask, Words inside, Words outside) {
    return (inside & all(mask)) | (outside & all(~mask));
}

HWY_INLINE auto as_signed(Words words) { return hn::BitCast(kSigned, words); }
HWY_INLINE auto as_float(Words words) { return hn::BitCast(kFloats, words); }
template <typename Vector>
HWY_INLINE Words bits_of(Vector vector) {
    return hn::BitCast(kWords, vector);
}

// Comparisons, minima and maxima are of two's complement values.
HWY_INLINE Mask less(Words a, Words b) { return hn::RebindMask(kWords, as_signed(a) < as_signed(b)); }
HWY_INLINE Mask is_negative(Words words) { return less(words, all(0)); }
HWY_INLINE Mask is_zero(Words words) { return words == all(0); }
HWY_INLINE Words smaller(Words a, Words b) { return bits_of(hn::Min(as_signed(a), as_signed(b))); }
HWY_INLINE Words larger(Words a, Words b) { return bits_of(hn::Max(as_signed(a), as_signed(b))); }
HWY_INLINE Words sign_fill(Words words) { return bits_of(hn::BroadcastSignBit(as_signed(words))); }
HWY_INLINE Words integer_magnitude(Words words) { return (words ^ sign_fill(words)) - sign_fill(words); }
HWY_INLINE Words one_if(Mask mask) { return hn::IfThenElseZero(mask, all(1)); }

HWY_INLINE Words sign_of(Words floats) { return floats & all(kSign); }
HWY_INLINE Words magnitude_of(Words floats) { return floats & all(~kSign); }
HWY_INLINE Words exponent_of(Words floats) { return hn::ShiftRight<kMantissaBits>(floats & all(kExponent)); }
HWY_INLINE Words significand_of(Words floats) { return (floats & all(kMantissa)) | all(kHiddenBit); }
HWY_INLINE Words as_exponent(Words exponent) { return hn::ShiftLeft<kMantissaBits>(exponent); }
HWY_INLINE Words integer_to_float(Words integer) { return bits_of(hn::ConvertTo(kFloats, as_signed(integer))); }

// Sign-magnitude values, floats included, as two's complement values in the same order. -0 lies below +0.
HWY_INLINE Words in_total_order(Words words) { return words ^ hn::ShiftRight<1>(sign_fill(words)); }

HWY_INLINE Words count_leading_zeros(Words words) {
    // With the bit below the leading one clear, the conversion cannot round up to the next power of two.
    const Words exponent = exponent_of(integer_to_float(hn::AndNot(hn::ShiftRight<1>(words), words)));
    return hn::IfThenZeroElse(is_negative(words), smaller(all(kBias + 31) - exponent, all(32)));
}

// A lanewise function's operands are registers, masks, or anything that holds 32 words.
HWY_INLINE Words part_of(const Lanes& lanes, unsigned first) { return hn::Load(kWords, &lanes[first]); }
HWY_INLINE Words part_of(const uint32_t* words, unsigned first) { return hn::Load(kWords, words + first); }
HWY_INLINE Mask part_of(LaneMask lanes, unsigned first) { return hn::TestBit(all(lanes), part_of(kLaneBits, first)); }

// A mask whose four rows are alike, so that it is expanded only once.
struct Columns {
    LaneMask lanes;
};
HWY_INLINE Mask part_of(Columns columns, unsigned first) { return part_of(columns.lanes, first % kLaneColumns); }

// Sets `lanes` of `to` to the function of the operands, among which `to` may be.
template <typename Function, typename... Operands>
HWY_INLINE void assign(uint32_t* to, LaneMask lanes, Function function, const Operands&... operands) {
    HWY_UNROLL(4)
    for (unsigned first = 0; first < kLanes; first += kStep) {
        Words result = function(part_of(operands, first)...);
        if (lanes != kAllLanes) {
            result = choose(part_of(lanes, first), result, part_of(to, first));
        }
        hn::Store(result, kWords, to + first);
    }
}

template <typename Function, typename... Operands>
HWY_INLINE Lanes computed(Function function, const Operands&... operands) {
    Lanes result;
    assign(result.data(), kAllLanes, function, operands...);
    return result;
}

template <typename Test, typename... Operands>
HWY_INLINE LaneMask lanes_where(Test test, const Operands&... operands) {
    LaneMask lanes = 0;
    HWY_UNROLL(4)
    for (unsigned first = 0; first < kLanes; first += kStep) {
        uint64_t bits = 0;
        hn::StoreMaskBits(kWords, test(part_of(operands, first)...), reinterpret_cast<uint8_t*>(&bits));
        lanes |= static_cast<LaneMask>(bits) << first;
    }
    return lanes;
}

// Writes the instruction's result register in the enabled lanes.
template <typename Function, typename... Operands>
HWY_INLINE void write_result(const Operation& op, const VectorContext& vector, Function function,
                             const Operands&... operands) {
    assign(vector.state.lregs[op.result].data(), vector.enabled, function, operands...);
}

inline HWY_NOINLINE void copy_lanes(Lanes& to, LaneMask lanes, const Lanes& from) {
    assign(
        to.data(), lanes, [](Words words) { return words; }, from);
}

HWY_INLINE Lanes broadcast(uint32_t value) {
    return computed([value] { return all(value); });
}

}  // namespace tilesim::sfpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
