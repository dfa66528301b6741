// The arithmetic instructions' loops over rows. Compiled once for each target.
#if defined(TILESIM_MATH_ARITHMETIC_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TILESIM_MATH_ARITHMETIC_INL_H
#undef TILESIM_MATH_ARITHMETIC_INL_H
#else
#define TILESIM_MATH_ARITHMETIC_INL_H
#endif

#include "models/math/accumulator-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tilesim::datapath::HWY_NAMESPACE {

// Two lanes share each sum. A vector of results takes two passes: one for each lane, or, where a vector holds two rows,
// one for each row with the lanes side by side.
constexpr unsigned kLaneProducts = 8;
constexpr unsigned kSrcAVectors = kDepth / kRowStep;

// A vector's rows with each cell stored twice, because a 32-bit load can fill a row without a shuffle.
class DoubledRows {
public:
    HWY_INLINE void set(Cells cells, unsigned column) {
        const Columns doubled = join(cells, cells);
        hn::Store(doubled.even, kWords, &words_[0][column / 2]);
        hn::Store(doubled.odd, kWords, &words_[1][column / 2]);
    }
    // What the lanes of a pass take for their product `k`, in all columns.
    HWY_INLINE Cells spread(unsigned pass, unsigned k) const {
        const int32_t* first = &words_[k % 2][(pass * kRowStep * kLaneProducts + k) / 2];
        Words words = hn::Set(kWords, *first);
        if constexpr (kRowStep > 1) {
            words = hn::IfThenElse(hn::FirstN(kWords, kColumns / 2), words, hn::Set(kWords, first[kLaneProducts / 2]));
        }
        return hn::BitCast(kCells, words);
    }

private:
    alignas(kRowStep * sizeof(Row)) int32_t words_[2][kRowStep * kColumns / 2];
};

struct SrcBFactors {
    DoubledRows exponent;
    DoubledRows bits;
    bool is_zero[2];  // in each pass
};

// A pass's products, each aligned to the largest of its lane.
template <bool Fp16, unsigned Pass, size_t... K>
HWY_INLINE Term sum_products(const Factor* factors, const SrcBFactors& b, const Operands& operands,
                             std::index_sequence<K...> /*all*/) {
    if (b.is_zero[Pass]) {  // as most rows are when a product sums or broadcasts
        return product_term<Fp16>(all(0), all(0), operands);
    }
    const Factor* a = factors + Pass * kLaneProducts % kSrcAVectors;
    const Cells exponents[] = {hn::Add(a[K].exponent, b.exponent.spread(Pass, K))...};
    Cells largest = all(kAlignmentReach);
    ((largest = hn::Max(largest, exponents[K])), ...);
    const Cells floor = hn::Sub(largest, all(kAlignmentReach));
    Cells sum = all(0);
    ((sum = hn::Add(sum, align_quarters(hn::MulHigh(a[K].bits, b.bits.spread(Pass, K)), exponents[K], floor))), ...);
    return product_term<Fp16>(sum, largest, operands);
}

// One lane's sums, from those of the two passes.
template <unsigned Lane>
HWY_INLINE Term lane_of(const Term (&passes)[2]) {
    if constexpr (kRowStep == 1) {
        return passes[Lane];
    }
    const auto half = [](Cells cells) HWY_ATTR { return Lane == 0 ? first_row_of(cells) : last_row_of(cells); };
    return {of_rows(half(passes[0].exponent), half(passes[1].exponent)),
            of_rows(half(passes[0].value), half(passes[1].value))};
}

template <bool Fp16>
HWY_NOINLINE HWY_FLATTEN void multiply_matrices_as(const Operands& given) {
    const Operands operands = given;  // a copy, which stores to Dst cannot alias
    const unsigned rows = operands.dst.rows;
    constexpr unsigned kMaxVectors = DstSpan::kMaxRows / kRowStep;
    SrcBFactors b[kMaxVectors];
    for_each_place(rows, [&](Place at) HWY_ATTR {
        const Factor factor = src_b_factor(load(operands.b, at), operands.phase);
        SrcBFactors& factors = b[at.first / kRowStep];
        factors.exponent.set(factor.exponent, at.column);
        factors.bits.set(factor.bits, at.column);
        const auto note_zeros = [&](unsigned pass, RowCells exponents) HWY_ATTR {
            factors.is_zero[pass] = (at.column == 0 || factors.is_zero[pass]) &&
                                    hn::AllTrue(kRowCells, hn::Eq(exponents, hn::Zero(kRowCells)));
        };
        note_zeros(0, first_row_of(factor.exponent));
        note_zeros(1, last_row_of(factor.exponent));
    });
    for (unsigned column = 0; column < kColumns; column += kStep) {
        Factor a[kSrcAVectors];
#pragma GCC unroll 4
        for (unsigned k = 0; k < kSrcAVectors; ++k) {
            a[k] = src_a_factor(load(operands.a[k], operands.a[k + kDepth - kSrcAVectors], column), operands.phase);
        }
        constexpr std::make_index_sequence<kLaneProducts> kProducts;
        Term sums[kMaxVectors][2];
        for (unsigned i = 0; i * kRowStep < rows; ++i) {
            asm("" : : "r"(a) : "memory");  // or GCC copies all the factors to other places on the stack
            sums[i][0] = sum_products<Fp16, 0>(a, b[i], operands, kProducts);
            sums[i][1] = sum_products<Fp16, 1>(a, b[i], operands, kProducts);
        }
        for (unsigned i = 0; i * kRowStep < rows; ++i) {
            accumulate<Fp16>(operands, Place(i * kRowStep, rows, column), lane_of<0>(sums[i]), lane_of<1>(sums[i]));
        }
    }
}

template <bool Fp16>
HWY_NOINLINE HWY_FLATTEN void multiply_elements_as(const Operands& given, Broadcast broadcast) {
    const Operands operands = given;
    const Cells never_zero = all(operands.flush_b ? 0 : kNonZero);
    for_each_place(DstSpan::kMaxRows, [&](Place at) HWY_ATTR {
        const Factor a = src_a_factor(load(operands.a, at), operands.phase);
        const Factor b = src_b_factor(load(operands.b, at, broadcast), operands.phase);
        const Cells product = hn::ShiftRight<2>(hn::Add(hn::MulHigh(a.bits, b.bits), all(1)));
        const Cells exponent = hn::Add(a.exponent, hn::Or(b.exponent, never_zero));
        accumulate<Fp16>(operands, at, product_term<Fp16>(product, exponent, operands));
    });
}

template <bool Fp16, bool FlushB>
HWY_INLINE Term sum_of(Halves a, Halves b, const Operands& operands) {
    const Cells larger = hn::Max(exponent_of(a), exponent_of(b));
    const auto b_zero = FlushB ? is_zero(b) : hn::Eq(hn::Or(b.high, b.low), all(0));
    const Cells value = hn::Add(align_datum(a, larger, is_zero(a)), align_datum(b, larger, b_zero));
    const Term sum = Fp16 && operands.wide ? widened_sum(value, larger, 0, kBias - kFp16Bias, operands.phase)
                                           : lane_sum(value, larger, phase_shift(operands.phase));
    return {sum.exponent, FlushB || operands.phase != 0 ? sum.value : value};
}

template <bool Fp16, bool FlushB>
HWY_NOINLINE HWY_FLATTEN void add_elements_as(const Operands& given, Broadcast broadcast, bool subtract,
                                              bool onto_dst) {
    const Operands operands = given;
    const Cells negation = all(subtract ? kSignBit : 0);
    for_each_place(DstSpan::kMaxRows, [&](Place at) HWY_ATTR {
        const Halves b = load(operands.b, at, broadcast);
        const Term sum = sum_of<Fp16, FlushB>(load(operands.a, at), {hn::Xor(b.high, negation), b.low}, operands);
        if (onto_dst) {
            accumulate<Fp16>(operands, at, sum);
        } else {
            assign<Fp16>(operands, at, sum);
        }
    });
}

inline void multiply_matrices(const Operands& operands) {
    (operands.style == Style::Fp16 ? multiply_matrices_as<true> : multiply_matrices_as<false>)(operands);
}

inline void multiply_elements(const Operands& operands, Broadcast broadcast) {
    (operands.style == Style::Fp16 ? multiply_elements_as<true> : multiply_elements_as<false>)(operands, broadcast);
}

inline void add_elements(const Operands& operands, Broadcast broadcast, bool subtract, bool onto_dst) {
    static constexpr std::array kVariants = {add_elements_as<false, false>, add_elements_as<false, true>,
                                             add_elements_as<true, false>, add_elements_as<true, true>};
    kVariants[(operands.style == Style::Fp16 ? 2 : 0) + (operands.flush_b ? 1 : 0)](operands, broadcast, subtract,
                                                                                    onto_dst);
}

}  // namespace tilesim::datapath::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
