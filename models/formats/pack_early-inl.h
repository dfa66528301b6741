// The packer's stages from Dst to its intermediate format. Highway compiles this file once for each target.
#if defined(TILESIM_FORMATS_PACK_EARLY_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TILESIM_FORMATS_PACK_EARLY_INL_H
#undef TILESIM_FORMATS_PACK_EARLY_INL_H
#else
#define TILESIM_FORMATS_PACK_EARLY_INL_H
#endif

#include <bit>

#include "models/formats/pack_stage-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tilesim::HWY_NAMESPACE {

HWY_INLINE void load_cells(const Row* high, unsigned low_half_offset, Stage& to) {
    HWY_UNROLL(2)
    for (size_t index = 0; index < kStageVectors; ++index) {
        to[index].high = hn::Load(kCells, &(*high)[column_at(index)]);
        to[index].low = low_half_offset != 0 ? hn::Load(kCells, &high[low_half_offset][column_at(index)]) : all(0);
    }
}

HWY_INLINE void apply_edge_mask(uint16_t kept_columns, uint16_t masked_cell, Stage& stage) {
    alignas(Row) static constexpr uint16_t kColumnBits[kColumns] = {
        0x1, 0x2, 0x4, 0x8, 0x10, 0x20, 0x40, 0x80, 0x100, 0x200, 0x400, 0x800, 0x1000, 0x2000, 0x4000, 0x8000};
    change_each(stage, [&](Datums cells, size_t index) HWY_ATTR {
        const auto kept = hn::TestBit(all(kept_columns), hn::Load(kCells, kColumnBits + column_at(index)));
        return Datums{hn::IfThenElse(kept, cells.high, all(masked_cell)), hn::IfThenElseZero(kept, cells.low)};
    });
}

template <int MantissaBits, typename Rounding>
HWY_INLINE Datums rounded(Datums datums, const Rounding& rounding, size_t index) {
    // Clamping first keeps the carry out of a NaN's sign.
    Cells magnitude = hn::Min(only(datums.high, kMagnitude), all(kInfinity));
    Cells low = all(0);
    if constexpr (MantissaBits == 10) {
        const Cells carry = rounding.carry(hn::ShiftLeft<3>(datums.low), index);
        const Cells three_bits = hn::Add(hn::ShiftRight<13>(datums.low), carry);
        magnitude = hn::Add(magnitude, hn::ShiftRight<3>(three_bits));
        low = hn::ShiftLeft<13>(three_bits);
    } else if constexpr (MantissaBits == 7) {
        magnitude = hn::Add(magnitude, rounding.carry(datums.low, index));
    } else {
        static_assert(MantissaBits == 6);
        const Cells carry = rounding.carry(hn::Or(hn::ShiftLeft<15>(magnitude), hn::ShiftRight<1>(datums.low)), index);
        magnitude = hn::Add(only(magnitude, 0xfffe), hn::Add(carry, carry));
    }
    const auto zero = below(magnitude, kSmallestNormal);
    return {hn::IfThenZeroElse(zero, hn::Or(only(datums.high, kSign), hn::Min(magnitude, all(kInfinity)))),
            hn::IfThenElseZero(hn::AndNot(zero, below(magnitude, kInfinity)), low)};
}

template <int MantissaBits, typename Rounding>
HWY_INLINE void round_floats(Stage& stage, const Rounding& rounding) {
    change_each(stage, [&](Datums cells, size_t index) HWY_ATTR {
        return rounded<MantissaBits>({to_ieee_order(cells.high), cells.low}, rounding, index);
    });
}

HWY_INLINE void truncate_floats(Stage& stage, uint16_t low_bits) {
    change_each(stage, [&](Datums cells, size_t) HWY_ATTR {
        return Datums{to_ieee_order(cells.high), only(cells.low, low_bits)};
    });
}

// Dst keeps a Float16's exponent below its mantissa.
HWY_INLINE Cells fp16_magnitude(Cells cells) {
    return hn::Or(only(hn::ShiftLeft<10>(cells), 0x7c00), only(hn::ShiftRight<5>(cells), 0x3ff));
}

HWY_INLINE void truncate_fp16(Stage& stage, uint16_t kept_bits) {
    change_each(stage, [&](Datums cells, size_t) HWY_ATTR {
        return Datums{hn::Or(only(cells.high, kSign), only(fp16_magnitude(cells.high), kept_bits)), all(0)};
    });
}

HWY_INLINE void round_fp16(Stage& stage, uint16_t unit) {
    change_each(stage, [&](Datums cells, size_t) HWY_ATTR {
        const Cells raised = hn::Min(hn::Add(fp16_magnitude(cells.high), all(unit / 2)), all(kMagnitude));
        const Cells number = hn::Or(only(cells.high, kSign), only(raised, -unit));
        return Datums{hn::IfThenZeroElse(below(raised, 0x400), number), all(0)};
    });
}

HWY_INLINE void take_low_bits(Stage& stage, uint16_t sign_bit) {
    change_each(stage, [&](Datums cells, size_t) HWY_ATTR {
        return Datums{hn::Or(only(cells.high, sign_bit), only(hn::ShiftLeft<8>(cells.low), ~sign_bit)), all(0)};
    });
}

// The unsigned conversion drops the sign, so that -5 becomes 5.
HWY_INLINE void saturate_to_byte(Stage& stage, int shift, uint16_t sign_bit) {
    change_each(stage, [&](Datums cells, size_t) HWY_ATTR {
        Cells high = only(to_ieee_order(cells.high), kMagnitude);
        Cells low = cells.low;
        if (shift > 16) {
            low = hn::ShiftRightSame(high, shift - 17);
            high = all(0);
        } else if (shift > 1) {
            low = hn::Or(hn::ShiftRightSame(low, shift - 1), hn::ShiftLeftSame(high, 17 - shift));
            high = hn::ShiftRightSame(high, shift - 1);
        }
        low = shift == 0 ? low : hn::AverageRound(low, all(0));  // the last place of the shift, which rounds
        const Cells largest = all(0xff & ~(sign_bit >> 8));
        const Cells magnitude = hn::IfThenElse(below(high, 1), hn::Min(low, largest), largest);
        const Cells sign = hn::IfThenZeroElse(below(magnitude, 1), only(cells.high, sign_bit));
        return Datums{hn::Or(sign, hn::ShiftLeft<8>(magnitude)), all(0)};
    });
}

template <typename Rounding>
HWY_INLINE void convert_cells(EarlyConversion conversion, unsigned descale, const Rounding& rounding, Stage& stage) {
    using enum EarlyConversion;
    switch (conversion) {
        case None: return truncate_floats(stage, 0xffff);
        case TruncateToTf32: return truncate_floats(stage, kTf32LowBits);
        case TruncateToBf16: return truncate_floats(stage, 0);
        case MinusZeroToInfinity:
            return change_each(stage, [](Datums cells, size_t) HWY_ATTR {
                const Cells infinity = hn::IfThenElseZero(hn::Eq(cells.high, all(kSign)), all(kInfinity));
                return Datums{hn::Or(to_ieee_order(cells.high), infinity), all(0)};
            });
        case RoundToTf32: return round_floats<10>(stage, rounding);
        case RoundToBf16: return round_floats<7>(stage, rounding);
        case RoundToE8m6: return round_floats<6>(stage, rounding);
        case KeepFp16:
        case TruncateToE5m7:
        case TruncateToE5m2:
            return truncate_fp16(stage, conversion == KeepFp16         ? 0x7fff
                                        : conversion == TruncateToE5m7 ? 0x7ff8
                                                                       : 0x7f00);
        case RoundToFp16:
        case RoundToE5m6: return round_fp16(stage, conversion == RoundToFp16 ? 1 : 16);
        case KeepCell:
            return change_each(stage, [](Datums cells, size_t) HWY_ATTR { return Datums{cells.high, all(0)}; });
        case LowByte:
        case SignAndLowBits: return take_low_bits(stage, conversion == LowByte ? 0 : kSign);
        case SaturateToInt8:
        case SaturateToUInt8:
            return saturate_to_byte(stage, static_cast<int>(descale), conversion == SaturateToInt8 ? kSign : 0);
    }
}

HWY_INLINE void apply_relu(const Relu& relu, Stage& stage) {
    change_each(stage, [&](Datums datums, size_t index) HWY_ATTR {
        // Read as a signed number, the high half of a negative datum is below every limit.
        const auto high = hn::BitCast(kSignedCells, datums.high);
        const Cells limit = hn::LoadU(kCells, &relu.limit[column_at(index)]);
        const auto has_low_bits = hn::Ne(only(datums.low, relu.compared_low_bits), all(0));
        const auto above = hn::Or(hn::RebindMask(kCells, hn::Gt(high, hn::BitCast(kSignedCells, limit))),
                                  hn::And(hn::Eq(datums.high, limit), has_low_bits));
        if (relu.kind == Relu::Kind::ZeroUpToLimit) {
            return Datums{hn::IfThenElseZero(above, datums.high), hn::IfThenElseZero(above, datums.low)};
        }
        const auto negative = hn::TestBit(datums.high, all(kSign));
        return Datums{hn::IfThenElse(above, all(relu.clamped), hn::IfThenZeroElse(negative, datums.high)),
                      hn::IfThenZeroElse(hn::Or(above, negative), datums.low)};
    });
}

// The largest in each column, still where a high half holds them.
class LargestExponents {
public:
    HWY_INLINE explicit LargestExponents(uint16_t exponent_bits) : bits_(exponent_bits) { largest_.fill(all(0)); }

    HWY_INLINE void note(const Stage& stage) {
        HWY_UNROLL(2)
        for (size_t index = 0; index < kStageVectors; ++index) {
            largest_[index] = hn::Max(largest_[index], only(stage[index].high, bits_));
        }
    }
    HWY_INLINE void raise(Row& seen) const {
        HWY_UNROLL(2)
        for (size_t index = 0; index < kStageVectors; ++index) {
            const Cells exponents = hn::ShiftRightSame(largest_[index], std::countr_zero(bits_) % 16);
            hn::Store(hn::Max(exponents, hn::Load(kCells, &seen[column_at(index)])), kCells, &seen[column_at(index)]);
        }
    }

private:
    std::array<Cells, kStageVectors> largest_;
    uint16_t bits_;
};

template <typename Rounding>
HWY_INLINE void run_early_stages(const Encoding& encoding, uint16_t masked_cell, const MaskedRows& from,
                                 const Row* high, size_t row, const Rounding& rounding, Stage& stage) {
    load_cells(high, encoding.low_half_offset, stage);
    if (from.kept_columns[row] != UINT16_MAX) {
        apply_edge_mask(from.kept_columns[row], masked_cell, stage);
    }
    convert_cells(encoding.early, from.descale, rounding, stage);
    if (encoding.relu.kind != Relu::Kind::Off) {
        apply_relu(encoding.relu, stage);
    }
    if (encoding.narrows_early) {
        change_each(stage, [](Datums datums, size_t) HWY_ATTR { return narrow_exponent(datums); });
    }
}

HWY_INLINE void zero_small_datums(uint16_t threshold, Stage& stage) {
    if (threshold != 0) {
        change_each(stage, [&](Datums datums, size_t) HWY_ATTR {
            const auto small = hn::Lt(only(datums.high, kMagnitude), all(threshold));
            return Datums{hn::IfThenZeroElse(small, datums.high), hn::IfThenZeroElse(small, datums.low)};
        });
    }
}

}  // namespace tilesim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
