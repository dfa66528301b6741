// The arithmetic instructions' loops over rows. Compiled once for each target.
#if defined(TILESIM_MATH_ARITHMETIC_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TILESIM_MATH_ARITHMETIC_INL_H
#undef TILESIM_MATH_ARITHMETIC_INL_H
#else
#define TILESIM_MATH_ARITHMETIC_INL_H
#endif

#include "models/math/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tilesim::datapath::HWY_NAMESPACE {

constexpr unsigned kDepth = 16;        // rows of SrcA in a product or a pool
constexpr unsigned kLaneProducts = 8;  // two lanes share each sum

// A row whose cells are each stored twice, because a 32-bit load can fill a vector without a shuffle.
class DoubledRow {
public:
    HWY_INLINE void set(Cells cells, unsigned column) {
        const Columns doubled = join(cells, cells);
        hn::Store(doubled.even, kWords, &words_[0][column / 2]);
        hn::Store(doubled.odd, kWords, &words_[1][column / 2]);
    }
    HWY_INLINE Cells spread(unsigned column) const {
        return hn::BitCast(kCells, hn::Set(kWords, words_[column % 2][column / 2]));
    }

private:
    alignas(Row) int32_t words_[2][kColumns / 2];
};

struct SrcBFactors {
    DoubledRow exponent;
    DoubledRow bits;
};

// The products from `First` on, each aligned to the largest of them.
template <unsigned First, size_t... K>
HWY_INLINE Term sum_products(const Factor* a, const SrcBFactors& b, unsigned phase, std::index_sequence<K...> /*all*/) {
    const Cells exponents[] = {hn::Add(a[First + K].exponent, b.exponent.spread(First + K))...};
    Cells largest = all(kAlignmentReach);
    ((largest = hn::Max(largest, exponents[K])), ...);
    const Cells floor = hn::Sub(largest, all(kAlignmentReach));
    Cells sum = all(0);
    ((sum =
          hn::Add(sum, align_quarters(hn::MulHigh(a[First + K].bits, b.bits.spread(First + K)), exponents[K], floor))),
     ...);
    return lane_sum(sum, largest, kProductExcess, phase);
}

inline void multiply_matrices(const Operands& given) {
    const Operands operands = given;  // a copy, which stores to Dst cannot alias
    const unsigned rows = operands.dst.rows;
    SrcBFactors b[DstSpan::kMaxRows];
    for (unsigned i = 0; i < rows; ++i) {
        for (unsigned column = 0; column < kColumns; column += kStep) {
            const Factor factor = src_b_factor(load(operands.b[i], column), operands.phase);
            b[i].exponent.set(factor.exponent, column);
            b[i].bits.set(factor.bits, column);
        }
    }
    for (unsigned column = 0; column < kColumns; column += kStep) {
        Factor a[kDepth];
        for (unsigned k = 0; k < kDepth; ++k) {
            a[k] = src_a_factor(load(operands.a[k], column), operands.phase);
        }
        constexpr std::make_index_sequence<kLaneProducts> kProducts;
        Term sums[DstSpan::kMaxRows][2];
        for (unsigned i = 0; i < rows; ++i) {
            sums[i][0] = sum_products<0>(a, b[i], operands.phase, kProducts);
            sums[i][1] = sum_products<kLaneProducts>(a, b[i], operands.phase, kProducts);
        }
        for (unsigned i = 0; i < rows; ++i) {
            accumulate(operands, i, column, sums[i][0], sums[i][1]);
        }
    }
}

inline void multiply_elements(const Operands& given, Broadcast broadcast) {
    const Operands operands = given;
    for (unsigned i = 0; i < operands.dst.rows; ++i) {
        for (unsigned column = 0; column < kColumns; column += kStep) {
            const Factor a = src_a_factor(load(operands.a[i], column), operands.phase);
            const Factor b = src_b_factor(load(operands.b, i, column, broadcast), operands.phase);
            const Cells product = hn::ShiftRight<2>(hn::Add(hn::MulHigh(a.bits, b.bits), all(1)));
            accumulate(operands, i, column,
                       lane_sum(product, hn::Add(a.exponent, b.exponent), kProductExcess, operands.phase));
        }
    }
}

inline void add_elements(const Operands& given, Broadcast broadcast, bool subtract, bool onto_dst) {
    const Operands operands = given;
    const Cells negation = all(subtract ? kSignBit : 0);
    for (unsigned i = 0; i < operands.dst.rows; ++i) {
        for (unsigned column = 0; column < kColumns; column += kStep) {
            const Halves a = load(operands.a[i], column);
            Halves b = load(operands.b, i, column, broadcast);
            b.high = hn::Xor(b.high, negation);
            const Cells larger = hn::Max(exponent_of(a), exponent_of(b));
            const Term sum =
                lane_sum(hn::Add(align_datum(a, larger), align_datum(b, larger)), larger, 0, operands.phase);
            if (onto_dst) {
                accumulate(operands, i, column, sum);
            } else {
                assign(operands, i, column, sum);
            }
        }
    }
}

// Integers that order like the datums, once `scale` is added to their exponents: the exponent above the significand,
// complemented for a negative datum.
HWY_INLINE Halves rank_of(Halves datums, int scale, Cells low_bits) {
    const Cells signs = signs_of(datums);
    return {hn::Xor(hn::Add(exponent_of(datums), all(scale)), signs),
            hn::Xor(significand_of({datums.high, hn::And(datums.low, low_bits)}), signs)};
}

HWY_INLINE Halves datum_of(Halves rank) {
    const Cells signs = signs_of(rank);
    const Cells exponent = hn::Xor(rank.high, signs);
    const Cells significand = hn::Xor(rank.low, signs);
    const Cells high = hn::Or3(hn::And(signs, all(kSignBit)), hn::And(significand, all(0x7f00)),
                               hn::And(hn::Sub(exponent, all(kBias)), all(0xff)));
    return {hn::IfThenZeroElse(hn::Eq(exponent, all(0)), high), hn::ShiftLeft<8>(significand)};
}

inline void fold_maxima(const Operands& operands, bool tf32) {
    const DstSpan& dst = operands.dst;
    const Cells src_low_bits = all(tf32 ? kTf32LowBits : 0);
    for (unsigned column = 0; column < kColumns; column += kStep) {
        Halves old{all(-1), all(-1)};  // an invalid row stands for minus infinity
        if (dst.valid(0)) {
            old = {load(dst.high(0), column), operands.wide ? load(dst.low(0), column) : all(0)};
        }
        const Halves start = rank_of(old, kBias, all(operands.wide ? kTf32LowBits : 0));
        Columns best = join(start.high, start.low);
        for (unsigned k = 0; k < kDepth; ++k) {
            if (const int scale = operands.b->high[k] & 0xff; scale != 0) {
                const Halves a = load(operands.a[k], column);
                const Halves rank = rank_of(a, scale, src_low_bits);
                const Columns next =
                    join(hn::IfThenZeroElse(is_zero(a), rank.high), hn::IfThenZeroElse(is_zero(a), rank.low));
                best = {hn::Max(best.even, next.even), hn::Max(best.odd, next.odd)};
            }
        }
        const Halves result = datum_of(split(best.even, best.odd));
        for (unsigned i = 0; i < dst.rows; ++i) {
            store(i == 0 ? result.high : all(0), dst.high(i), column);
            if (operands.wide) {
                store(i == 0 ? result.low : all(0), dst.low(i), column);
            }
        }
    }
}

}  // namespace tilesim::datapath::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
