// SFPLOAD and SFPSTORE. Compiled once for each target.
#if defined(TILESIM_SFPU_MEMORY_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TILESIM_SFPU_MEMORY_INL_H
#undef TILESIM_SFPU_MEMORY_INL_H
#else
#define TILESIM_SFPU_MEMORY_INL_H
#endif

#include "models/sfpu/dst_access.h"
#include "models/sfpu/words-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tilesim::sfpu::HWY_NAMESPACE {

// Below, a datum is a 16-bit cell, or the high cell of a 32-bit value, in the upper half of a word.

// Four rows of Dst hold one word for each lane: the cell of its even column, and above that the cell of its odd one.
HWY_INLINE uint32_t* cell_pairs(const VectorContext& vector, unsigned first_row) {
    static_assert(sizeof(Row) * kLaneRows == sizeof(Lanes));
    return reinterpret_cast<uint32_t*>(&vector.tile.dst.rows[first_row]);
}

HWY_INLINE Columns odd_columns(const VectorContext& vector, LaneOption forcing) {
    return {lanes_if((vector.address & 2) != 0) | vector.state.lanes_with(forcing)};
}

// Between a pair and the upper half of a word.
HWY_INLINE Words take_cell(Words pair, Mask odd) {
    return choose(odd, pair & all(0xffff0000), hn::ShiftLeft<16>(pair));
}
HWY_INLINE Words put_cell(Words pair, Mask odd, Words datum) {
    const Words kept = choose(odd, all(0xffff), all(0xffff0000));
    return (pair & kept) | hn::AndNot(kept, choose(odd, datum, hn::ShiftRight<16>(datum)));
}

// Dst keeps a float's exponent below the upper part of its mantissa.
HWY_INLINE Words from_dst_order(Words datum) {
    return sign_of(datum) | hn::ShiftRight<8>(datum & all(0x7f000000)) | hn::ShiftLeft<7>(datum & all(0xff0000));
}
HWY_INLINE Words to_dst_order(Words value) {
    return sign_of(value) | hn::ShiftRight<7>(value & all(kExponent)) | hn::ShiftLeft<8>(value & all(0x7f0000));
}
HWY_INLINE Words flush_denormal(Words value) { return choose(is_zero(value & all(kExponent)), sign_of(value), value); }

// An FP16 or 8-bit integer cell holds a sign, ten bits of mantissa or magnitude, and a five-bit exponent.
HWY_INLINE Words ten_bits_of(Words datum) { return hn::ShiftRight<21>(magnitude_of(datum)); }
HWY_INLINE Words fp16_cell(Words sign, Words ten_bits, Words exponent) {
    return sign_of(sign) | hn::ShiftLeft<21>(ten_bits & all(0x3ff)) | hn::ShiftLeft<16>(exponent);
}

HWY_INLINE Words from_fp16(Words datum, Mask has_infinity) {
    const Words exponent = hn::ShiftRight<16>(datum) & all(31);
    const Words rebiased = hn::IfThenZeroElse(is_zero(exponent), exponent + all(kFp16Rebias));
    const Words magnitude = as_exponent(rebiased) | hn::ShiftLeft<13>(ten_bits_of(datum));
    const Mask infinite = hn::And(has_infinity, magnitude_of(datum) == all(0x7fff0000));
    return sign_of(datum) | choose(infinite, all(kExponent), magnitude);
}

// It truncates, flushes what is too small, and saturates what is too large.
HWY_INLINE Words to_fp16(Words value) {
    const Words exponent = exponent_of(value) - all(kFp16Rebias);
    const Words cell = fp16_cell(value, hn::ShiftRight<13>(value), exponent & all(31));
    return choose(less(exponent, all(1)), sign_of(value), choose(less(all(31), exponent), value | all(~kSign), cell));
}

// Between sign and magnitude and two's complement, where `converts` is all ones.
HWY_INLINE Words to_twos_complement(Words value, Words converts) {
    const Words negative = sign_fill(value) & converts;
    return (hn::AndNot(sign_of(negative), value) ^ negative) - negative;
}
HWY_INLINE Words to_sign_magnitude(Words value, Words converts) {
    const Words negative = sign_fill(value) & converts;
    return ((value ^ negative) - negative) | sign_of(value);
}
HWY_INLINE Words conversion_of(const Operation& op, DstFormat format) {
    const bool may_convert = format == DstFormat::Int8Wide || format == DstFormat::Int32SignMagnitude;
    return all(lanes_if(may_convert && op.traits().converts_twos_complement));
}

// Each lane's row and column in Dst, for SFPSWAP to carry along.
inline HWY_NOINLINE void capture_indices(Lanes& to, LaneMask lanes, Columns odd, const VectorContext& vector) {
    const auto index = [first = all((vector.address & ~3U) * kColumns)](Words twice_lane, Mask is_odd) {
        return first + twice_lane + one_if(is_odd);
    };
    assign(to.data(), lanes, index, vector[15], odd);
}

HWY_FLATTEN inline void sfpload(const Operation& op, const VectorContext& vector) {
    using enum DstFormat;
    VectorState& state = vector.state;
    const DstFormat format = vector.format_of(op);
    const LaneMask lanes = (format == Stack ? kAllLanes : vector.enabled) & ~state.lanes_with(LaneOption::BlockLoads);
    if (op.result == kNoRegister) {
        return;
    }
    const DstGroup group = vector.dst_group(loads_wide(format));
    const Columns odd = odd_columns(vector, LaneOption::LoadOddColumns);
    const uint32_t* high = cell_pairs(vector, group.first_row);
    const uint32_t* low = group.wide ? cell_pairs(vector, group.first_row + DstLayout::kLowHalfOffset) : high;
    std::array<Lanes, 2> cleared;
    if (const LaneMask defined = format == Zero ? 0 : check_load(group, lanes, vector);
        HWY_UNLIKELY(defined != kAllLanes)) {
        const auto or_zero = [](Words pair, Mask is_defined) { return hn::IfThenElseZero(is_defined, pair); };
        cleared = {computed(or_zero, high, defined), computed(or_zero, low, defined)};
        high = cleared[0].data();
        low = cleared[1].data();
    }

    uint32_t* result = state.lregs[op.result].data();
    const auto load = [&](auto convert, const auto&... others) {
        const auto function = [=](Words pair, Mask is_odd, auto... rest) {
            return convert(take_cell(pair, is_odd), rest...);
        };
        assign(result, lanes, function, high, odd, others...);
    };
    switch (format) {
        case Fp16:
            load([](Words d, Mask infinity) { return from_fp16(d, infinity); },
                 state.lanes_with(LaneOption::Fp16Infinity));
            break;
        case Int8:
            load([mask = all(op.traits().int8_load_mask)](Words d) { return sign_of(d) | (ten_bits_of(d) & mask); });
            break;
        case Int8Wide: load([](Words d) { return sign_of(d) | ten_bits_of(d); }); break;
        case Int16: load([](Words d) { return sign_of(d) | hn::ShiftRight<16>(magnitude_of(d)); }); break;
        case UInt16:
        case Low16: load([](Words d) { return hn::ShiftRight<16>(d); }); break;
        case Zero:
        case High16: load([](Words d) { return d; }); break;
        case Low16Only:
            load([](Words d, Words old) { return merge_bits(0xffff, hn::ShiftRight<16>(d), old); }, vector[op.vd]);
            break;
        case High16Only: load([](Words d, Words old) { return merge_bits(0xffff, old, d); }, vector[op.vd]); break;
        case Bf16: load([](Words d) { return from_dst_order(d); }); break;
        default:
            load([](Words d, Words pair,
                    Mask is_odd) { return from_dst_order(d) | hn::ShiftRight<16>(take_cell(pair, is_odd)); },
                 low, odd);
    }

    if (HWY_UNLIKELY(format == Int8Wide || format == Int32SignMagnitude)) {
        assign(
            result, lanes, [converts = conversion_of(op, format)](Words v) { return to_twos_complement(v, converts); },
            result);
    }

    const LaneMask capturing =
        state.lanes_with(LaneOption::TrackIndices) & state.lanes_with(LaneOption::CaptureIndices);
    if (capturing != 0 && op.vd < 4) {
        capture_indices(state.lregs[op.vd + 4], lanes & capturing, odd, vector);
    }
}

HWY_FLATTEN inline void sfpstore(const Operation& op, const VectorContext& vector) {
    using enum DstFormat;
    DstFormat format = vector.format_of(op);
    format = format == Fp32 && !op.traits().fp32_stores_flush ? Int32 : format;
    const LaneMask lanes =
        (format == Stack ? kAllLanes : vector.enabled) & ~vector.state.lanes_with(LaneOption::BlockStores);
    const DstGroup group = vector.dst_group(stores_wide(format));
    const Columns odd = odd_columns(vector, LaneOption::StoreOddColumns);
    const Lanes* values = &vector[op.vd];
    Lanes converted;
    if (HWY_UNLIKELY(format == Int8Wide || format == Int32SignMagnitude)) {
        converted = computed([converts = conversion_of(op, format)](Words v) { return to_sign_magnitude(v, converts); },
                             *values);
        values = &converted;
    }
    const auto store = [&](auto convert, unsigned offset = 0) {
        uint32_t* pairs = cell_pairs(vector, group.first_row + offset);
        const auto function = [=](Words pair, Mask is_odd, Words value) {
            return put_cell(pair, is_odd, convert(value));
        };
        assign(pairs, lanes, function, pairs, odd, *values);
    };
    const auto high_half = [](Words v) { return v; };
    const auto low_half = [](Words v) { return hn::ShiftLeft<16>(v); };

    switch (format) {
        case Fp16: store([](Words v) { return to_fp16(v); }); break;
        case Bf16:
        case Fp32: store([](Words v) { return to_dst_order(flush_denormal(v)); }); break;
        case Int8:
        case Int8Wide: store([](Words v) { return fp16_cell(v, v, all(16)); }); break;
        case Int16: store([=](Words v) { return merge_bits(kSign, v, low_half(v)); }); break;
        case UInt16:
        case Low16:
        case Low16Only: store(low_half); break;
        case High16:
        case High16Only: store(high_half); break;
        case Zero: store([](Words) { return all(0); }); break;
        default: store([](Words v) { return to_dst_order(v); });
    }
    if (format == Fp32) {
        store([=](Words v) { return low_half(flush_denormal(v)); }, DstLayout::kLowHalfOffset);
    } else if (format == Low16) {
        store(high_half, DstLayout::kLowHalfOffset);
    } else if (group.wide) {
        store(low_half, DstLayout::kLowHalfOffset);
    }

    if (!op.scheduled) {  // a macro did this when it issued
        define_rows(group, vector);
    }
    if (vector.tile.events.wants(interest::kRows)) {
        announce_store(group, lanes, vector);
    }
}

}  // namespace tilesim::sfpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
