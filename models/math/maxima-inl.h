// GMPOOL's loops over rows. Compiled once for each target.
#if defined(TILESIM_MATH_MAXIMA_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TILESIM_MATH_MAXIMA_INL_H
#undef TILESIM_MATH_MAXIMA_INL_H
#else
#define TILESIM_MATH_MAXIMA_INL_H
#endif

#include "models/math/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tilesim::datapath::HWY_NAMESPACE {

// Integers that order like the datums, once `scale` is added to their exponents: the exponent above the significand,
// complemented for a negative datum.
HWY_INLINE Halves rank_of(Halves datums, Cells scale) {
    const Cells signs = signs_of(datums);
    return {hn::Xor(hn::Add(exponent_of(datums), scale), signs), hn::Xor(significand_of(datums), signs)};
}

HWY_INLINE Halves datum_of(Halves rank, int bias) {
    const Cells signs = signs_of(rank);
    const Cells exponent = hn::Xor(rank.high, signs);
    const Cells significand = hn::Xor(rank.low, signs);
    const Cells high = hn::Or3(hn::And(signs, all(kSignBit)), hn::And(significand, all(0x7f00)),
                               hn::And(hn::Sub(exponent, all(bias)), all(0xff)));
    return {hn::IfThenZeroElse(hn::Eq(exponent, all(0)), high), hn::ShiftLeft<8>(significand)};
}

// An invalid row stands for minus infinity.
HWY_INLINE Halves maximum_so_far(const Operands& operands, unsigned column) {
    const DstSpan& dst = operands.dst;
    if (!dst.readable(0)) {
        return {all(-1), all(operands.wide ? -1 : 0)};
    }
    return {load(dst.high(0), column), operands.wide ? load(dst.low(0), column) : all(0)};
}

HWY_INLINE void store_maxima(Halves maxima, const Operands& operands, unsigned column) {
    for (unsigned i = 0; i < operands.dst.rows; ++i) {
        store(i == 0 ? maxima.high : all(0), operands.dst.high(i), column);
        if (operands.wide) {
            store(i == 0 ? maxima.low : all(0), operands.dst.low(i), column);
        }
    }
}

// Ranks the datums of a pool in one vector of columns.
class Ranking {
public:
    HWY_INLINE Ranking(const Operands& operands, unsigned column)
        : operands_(operands),
          column_(column),
          fp16_(operands.style == Style::Fp16),
          packed_(fp16_ && !operands.wide),
          exponent_bits_(fp16_ ? 0x1f : 0xff),
          bias_(packed_ ? kFp16Bias : kBias),
          // Inferred: FP16 keeps its value on the way to a 32-bit Dst.
          rebias_(fp16_ && operands.wide ? 2 * (kBias - kFp16Bias) : 0),
          src_bits_{all(0xff00 | exponent_bits_), all(operands.style == Style::Bf16 ? 0 : kTf32LowBits)} {}

    HWY_INLINE Columns of_dst() const {
        const Halves old = maximum_so_far(operands_, column_);
        const Halves rank = rank_of(
            packed_ ? unpack_fp16(old.high) : Halves{old.high, hn::And(old.low, all(kTf32LowBits))}, all(bias_));
        return join(rank.high, rank.low);
    }
    HWY_INLINE bool takes_part(unsigned k) const { return (operands_.b->high[k] & 0xff) != 0; }
    HWY_INLINE Columns of_src(unsigned first, unsigned last) const {
        const Halves a = load(operands_.a[first], operands_.a[last], column_);
        const Cells scale = hn::And(by_row(operands_.b->high[first], operands_.b->high[last]), all(exponent_bits_));
        const Halves rank =
            rank_of({hn::And(a.high, src_bits_.high), hn::And(a.low, src_bits_.low)}, hn::Add(scale, all(rebias_)));
        return join(hn::IfThenZeroElse(is_zero(a), rank.high), hn::IfThenZeroElse(is_zero(a), rank.low));
    }
    HWY_INLINE Halves cells_of(Columns rank) const {
        const Halves datums = datum_of(split(rank.even, rank.odd), bias_);
        return {packed_ ? pack_fp16(datums) : datums.high, datums.low};
    }

private:
    const Operands& operands_;
    unsigned column_;
    bool fp16_;
    bool packed_;
    int exponent_bits_;
    int bias_;
    int rebias_;
    Halves src_bits_;
};

HWY_INLINE Columns greater_of(Columns a, Columns b) { return {hn::Max(a.even, b.even), hn::Max(a.odd, b.odd)}; }

HWY_INLINE Words last_row_first(Words words) {
    const Cells cells = hn::BitCast(kCells, words);
    return hn::BitCast(kWords, of_rows(last_row_of(cells), first_row_of(cells)));
}

inline void fold_maxima(const Operands& operands) {
    for (unsigned column = 0; column < kColumns; column += kStep) {
        const Ranking ranking(operands, column);
        Columns best = ranking.of_dst();
        for (unsigned first = 0; first < kDepth; first += kRowStep) {
            // A row that takes no part gives its place in the vector to the other.
            const unsigned last = first + kRowStep - 1;
            if (ranking.takes_part(first) && ranking.takes_part(last)) {
                best = greater_of(best, ranking.of_src(first, last));
            } else if (const unsigned k = ranking.takes_part(first) ? first : last; ranking.takes_part(k)) {
                best = greater_of(best, ranking.of_src(k, k));
            }
        }
        best = greater_of(best, {last_row_first(best.even), last_row_first(best.odd)});
        store_maxima(ranking.cells_of(best), operands, column);
    }
}

inline Row leaders_of(const Operands& operands) {
    Row leaders;
    for (unsigned column = 0; column < kColumns; column += kStep) {
        const Ranking ranking(operands, column);
        Columns best = ranking.of_dst();
        Columns leader{hn::Zero(kWords), hn::Zero(kWords)};
        for (const int k : {4, 5, 6, 7, 0, 1, 2, 3}) {
            if (ranking.takes_part(k)) {
                const Columns next = ranking.of_src(k, k);
                const Words number = hn::Set(kWords, k + 1);
                leader = {hn::IfThenElse(hn::Lt(next.even, best.even), leader.even, number),
                          hn::IfThenElse(hn::Lt(next.odd, best.odd), leader.odd, number)};
                best = greater_of(best, next);
            }
        }
        store(split(leader.even, leader.odd).low, leaders, column);
    }
    return leaders;
}

}  // namespace tilesim::datapath::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
