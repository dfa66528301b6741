#include "models/formats/accumulate.h"

#include <algorithm>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/formats/accumulate.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tilesim::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Each datum has a 32-bit lane, with its sign at the top.
using WordsTag = hn::CappedTag<int32_t, 16>;
using Words = hn::Vec<WordsTag>;
constexpr WordsTag kWords;
constexpr int32_t kOneExponent = 1 << 23;
constexpr int32_t kFloatInfinity = 255 * kOneExponent;

HWY_INLINE Words word(int32_t value) { return hn::Set(kWords, value); }
HWY_INLINE Words size_of(Words datums) { return hn::And(datums, word(0x7fffffff)); }
HWY_INLINE Words sign_of(Words datums) { return hn::AndNot(word(0x7fffffff), datums); }
HWY_INLINE auto smaller(Words datums, int32_t size) { return hn::Lt(size_of(datums), word(size)); }
HWY_INLINE Words flushed(Words datums) {
    return hn::IfThenElse(smaller(datums, kOneExponent), sign_of(datums), datums);
}

// A float has more than twice the bits of either 16-bit format, so rounding its sum again does no harm.
HWY_INLINE Words float_sum(Words left, Words right) {
    constexpr hn::Rebind<float, WordsTag> kFloats;
    return hn::BitCast(kWords, hn::Add(hn::BitCast(kFloats, left), hn::BitCast(kFloats, right)));
}

template <int Bits>
HWY_INLINE Words drop_to_even(Words size) {
    const Words odd = hn::And(hn::ShiftRight<Bits>(size), word(1));
    return hn::ShiftRight<Bits>(hn::Add(hn::Add(size, word((1 << (Bits - 1)) - 1)), odd));
}

HWY_INLINE Words add_float32(Words old, Words term) {
    const Words sum = float_sum(flushed(old), flushed(term));
    return hn::IfThenElse(smaller(sum, kFloatInfinity + 1), flushed(sum), word(0x7fc00000));
}

// A NaN in the term is just a large number, so large pairs are scaled down until it is one for the host too.
HWY_INLINE Words add_bf16(Words old, Words term) {
    const auto modest = smaller(hn::Max(size_of(old), size_of(term)), 250 * kOneExponent);
    const Words scale = hn::IfThenZeroElse(modest, word(2 * kOneExponent));
    const auto scaled = [&](Words datums) HWY_ATTR {
        return flushed(hn::Or(sign_of(datums), hn::Max(hn::Sub(size_of(datums), scale), word(0))));
    };
    const Words sum = flushed(float_sum(scaled(old), scaled(term)));
    const Words unscale = hn::IfThenZeroElse(smaller(sum, 1), hn::ShiftRight<16>(scale));
    const Words size = hn::Min(hn::Add(drop_to_even<16>(size_of(sum)), unscale), word(kFloatInfinity >> 16));
    const Words number = hn::IfThenElse(smaller(old, kFloatInfinity), hn::Or(sign_of(sum), hn::ShiftLeft<16>(size)),
                                        hn::Or(sign_of(old), word(kFloatInfinity)));
    const Words infinity = hn::IfThenElse(hn::Eq(hn::Xor(old, term), word(INT32_MIN)), word(0x7fc00000), term);
    return hn::IfThenElse(hn::Eq(size_of(term), word(kFloatInfinity)), infinity, number);
}

// The adder's exponent wraps, so the smallest sums and the cancelling of the largest datums saturate.
HWY_INLINE Words add_fp16(Words old, Words term) {
    constexpr int32_t kRebias = 112 * kOneExponent;
    constexpr int32_t kFp16Exponent = 1 << 26;
    constexpr int32_t kLargest = 0x7fff;
    const auto widened = [](Words datums) HWY_ATTR {
        const Words size = hn::Add(hn::ShiftRight<3>(size_of(datums)), word(kRebias));
        return hn::Or(sign_of(datums), hn::IfThenZeroElse(smaller(datums, kFp16Exponent), size));
    };
    const Words sum = float_sum(widened(old), widened(term));
    Words size = hn::Min(drop_to_even<13>(hn::Sub(size_of(sum), word(kRebias))), word(kLargest));
    size = hn::IfThenZeroElse(smaller(sum, kRebias + kOneExponent), size);
    size = hn::IfThenElse(smaller(sum, kRebias), word(kLargest), size);
    size = hn::IfThenZeroElse(hn::And(smaller(sum, 1), smaller(old, 30 * kFp16Exponent)), size);
    return hn::Or(sign_of(sum), hn::ShiftLeft<16>(size));
}

// Sign and magnitude. The largest magnitude sticks, like an infinity.
template <int32_t Largest>
HWY_INLINE Words add_integers(Words old, Words term) {
    const Words larger = hn::IfThenElse(hn::Gt(size_of(old), size_of(term)), old, term);
    const Words other = hn::Min(size_of(old), size_of(term));
    const Words room = hn::Sub(word(Largest), size_of(larger));
    const auto signs_differ = hn::Lt(hn::Xor(old, term), word(0));
    const Words size = hn::Add(size_of(larger), hn::IfThenElse(signs_differ, hn::Neg(other), hn::Min(other, room)));
    const Words sum = hn::IfThenZeroElse(hn::Eq(size, word(0)), hn::Or(sign_of(larger), size));
    return hn::IfThenElse(hn::Eq(room, word(0)), larger, sum);
}

// The same without that. A sum of exactly -2^31 loses its magnitude.
HWY_INLINE Words add_clamped_int32(Words old, Words term) {
    const auto value_of = [](Words datums) HWY_ATTR {
        return hn::IfThenElse(hn::Lt(datums, word(0)), hn::Neg(size_of(datums)), datums);
    };
    const Words left = value_of(old);
    const Words right = value_of(term);
    const Words sum = hn::Add(left, right);
    const auto overflows = hn::Lt(hn::And(hn::Xor(left, sum), hn::Xor(right, sum)), word(0));
    const Words exact = hn::IfThenZeroElse(hn::Eq(sum, word(INT32_MIN)), hn::Or(sign_of(sum), hn::Abs(sum)));
    return hn::IfThenElse(overflows, hn::Or(left, word(INT32_MAX)), exact);
}

HWY_INLINE Words add_uint8(Words old, Words term) {
    const auto value_of = [](Words datums) HWY_ATTR { return hn::And(hn::ShiftRight<24>(datums), word(0xff)); };
    return hn::ShiftLeft<24>(hn::Min(hn::Add(value_of(old), value_of(term)), word(0xff)));
}

template <typename Datum, Words (*Add)(Words, Words)>
HWY_INLINE void add_vector(const uint8_t* terms, uint8_t* sums) {
    constexpr hn::Rebind<Datum, WordsTag> kDatums;
    const auto old = hn::LoadU(kDatums, reinterpret_cast<const Datum*>(sums));
    const auto term = hn::LoadU(kDatums, reinterpret_cast<const Datum*>(terms));
    if constexpr (sizeof(Datum) == sizeof(int32_t)) {
        hn::StoreU(Add(old, term), kDatums, reinterpret_cast<Datum*>(sums));
    } else {
        constexpr int kSpare = 32 - 8 * sizeof(Datum);
        const Words sum =
            Add(hn::ShiftLeft<kSpare>(hn::PromoteTo(kWords, old)), hn::ShiftLeft<kSpare>(hn::PromoteTo(kWords, term)));
        hn::StoreU(hn::DemoteTo(kDatums, hn::ShiftRight<kSpare>(sum)), kDatums, reinterpret_cast<Datum*>(sums));
    }
}

template <typename Datum, Words (*Add)(Words, Words)>
void add_all(std::span<const uint8_t> terms, uint8_t* sums) {
    constexpr size_t kStep = hn::MaxLanes(kWords) * sizeof(Datum);
    size_t done = 0;
    for (; done + kStep <= terms.size(); done += kStep) {
        add_vector<Datum, Add>(&terms[done], sums + done);
    }
    if (const size_t rest = terms.size() - done; rest != 0) {
        uint8_t last_terms[kStep] = {};
        uint8_t last_sums[kStep] = {};
        std::memcpy(last_terms, &terms[done], rest);
        std::memcpy(last_sums, sums + done, rest);
        add_vector<Datum, Add>(last_terms, last_sums);
        std::memcpy(sums + done, last_sums, rest);
    }
}

void add_datums(Adder adder, std::span<const uint8_t> terms, uint8_t* sums) {
    switch (adder) {
        case Adder::None: std::ranges::copy(terms, sums); return;
        case Adder::Float32: return add_all<int32_t, add_float32>(terms, sums);
        case Adder::Bf16: return add_all<int16_t, add_bf16>(terms, sums);
        case Adder::Fp16: return add_all<int16_t, add_fp16>(terms, sums);
        case Adder::Int32: return add_all<int32_t, add_integers<0x7fffffff>>(terms, sums);
        case Adder::Int8: return add_all<int8_t, add_integers<0x7f000000>>(terms, sums);
        case Adder::UInt8: return add_all<int8_t, add_uint8>(terms, sums);
        case Adder::ClampedInt32: return add_all<int32_t, add_clamped_int32>(terms, sums);
    }
}

}  // namespace
}  // namespace tilesim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tilesim {

HWY_EXPORT(add_datums);

void accumulate(Adder adder, std::span<const uint8_t> terms, uint8_t* sums) {
    HWY_DYNAMIC_DISPATCH(add_datums)(adder, terms, sums);
}

}  // namespace tilesim
#endif
