// The lanewise instructions on integers, bits and the fields of floats. Compiled once for each target.
#if defined(TILESIM_SFPU_SIMPLE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TILESIM_SFPU_SIMPLE_INL_H
#undef TILESIM_SFPU_SIMPLE_INL_H
#else
#define TILESIM_SFPU_SIMPLE_INL_H
#endif

#include "models/sfpu/estimates.h"
#include "models/sfpu/words-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tilesim::sfpu::HWY_NAMESPACE {

HWY_INLINE LaneMask negative_lanes(const Lanes& lanes) {
    return lanes_where([](Words x) { return is_negative(x); }, lanes);
}

// The flags that SFPIADD, SFPEXEXP and SFPLZ leave, if they have a register to write.
HWY_INLINE void leave_flags(const Operation& op, const VectorContext& vector, LaneMask flags) {
    if (op.result != kNoRegister) {
        vector.set_flags(flags ^ lanes_if(op.has(kInvertFlags)));
    }
}
HWY_INLINE void leave_sign_flags(const Operation& op, const VectorContext& vector, bool test) {
    leave_flags(op, vector, test ? negative_lanes(vector.state.lregs[op.result]) : vector.state.predicate.flags);
}

inline void sfpiadd(const Operation& op, const VectorContext& vector) {
    if (op.has(kUseImmediate)) {
        write_result(
            op, vector, [addend = all(op.immediate)](Words c) { return c + addend; }, vector[op.vc]);
    } else {
        const auto add = [negate = all(lanes_if(op.has(integer_add::kSubtract)))](Words b, Words c) {
            return c + ((b ^ negate) - negate);
        };
        write_result(op, vector, add, vector[op.vb], vector[op.vc]);
    }
    leave_sign_flags(op, vector, !op.has(integer_add::kKeepFlags));
}

inline void sfpabs(const Operation& op, const VectorContext& vector) {
    const auto absolute = [of_float = op.has(absolute::kFloat)](Words c) {
        // A NaN keeps its sign.
        return of_float ? choose(less(all(kExponent), magnitude_of(c)), c, magnitude_of(c)) : integer_magnitude(c);
    };
    write_result(op, vector, absolute, vector[op.vc]);
}

inline void sfpand(const Operation& op, const VectorContext& vector) {
    write_result(
        op, vector, [](Words b, Words c) { return b & c; }, vector[op.vb], vector[op.vc]);
}
inline void sfpor(const Operation& op, const VectorContext& vector) {
    write_result(
        op, vector, [](Words b, Words c) { return b | c; }, vector[op.vb], vector[op.vc]);
}
inline void sfpxor(const Operation& op, const VectorContext& vector) {
    write_result(
        op, vector, [](Words b, Words c) { return b ^ c; }, vector[op.vb], vector[op.vc]);
}
inline void sfpnot(const Operation& op, const VectorContext& vector) {
    write_result(
        op, vector, [](Words c) { return hn::Not(c); }, vector[op.vc]);
}

inline void sfplz(const Operation& op, const VectorContext& vector) {
    const Words counted = all(op.has(leading_zeros::kIgnoreSign) ? ~kSign : ~0U);
    const LaneMask non_zero = ~lanes_where([=](Words c) { return is_zero(c & counted); }, vector[op.vc]);
    write_result(
        op, vector, [=](Words c) { return count_leading_zeros(c & counted); }, vector[op.vc]);
    leave_flags(op, vector, op.has(leading_zeros::kFlagNonZero) ? non_zero : vector.state.predicate.flags);
}

// Shifts left, or right by a negative amount.
inline HWY_NOINLINE void write_shifted(const Operation& op, const VectorContext& vector, const Lanes& values,
                                       const Lanes& amounts, bool arithmetic) {
    const auto shift = [extend = all(lanes_if(arithmetic))](Words value, Words amount) {
        const Words distance = integer_magnitude(amount) & all(31);
        const Words fill = sign_fill(value) & extend;
        return choose(is_negative(amount), ((value ^ fill) >> distance) ^ fill, value << distance);
    };
    write_result(op, vector, shift, values, amounts);
}

inline void sfpshft(const Operation& op, const VectorContext& vector) {
    const bool arithmetic = op.has(shift::kArithmetic);
    if (op.has(kUseImmediate)) {
        write_shifted(op, vector, vector[op.has(shift::kShiftVc) ? op.vc : op.vb], broadcast(op.immediate), arithmetic);
    } else {
        write_shifted(op, vector, vector[op.vb], vector[op.vc], arithmetic);
    }
}

inline void sfpexexp(const Operation& op, const VectorContext& vector) {
    const Words bias = all(op.has(field::kKeepBias) ? 0 : kBias);
    write_result(
        op, vector, [=](Words c) { return exponent_of(c) - bias; }, vector[op.vc]);
    leave_sign_flags(op, vector, op.has(field::kFlagNegative));
}

inline void sfpexman(const Operation& op, const VectorContext& vector) {
    const Words hidden = all(op.has(field::kNoHiddenBit) ? 0 : kHiddenBit);
    write_result(
        op, vector, [=](Words c) { return (c & all(kMantissa)) | hidden; }, vector[op.vc]);
}

// VC with one field replaced, by the immediate or by VB, each shifted into place.
inline HWY_NOINLINE void write_field(const Operation& op, const VectorContext& vector, uint32_t field,
                                     int immediate_shift, int register_shift) {
    const bool immediate = op.has(kUseImmediate);
    const Words constant = all(immediate ? op.immediate << immediate_shift : 0);
    const auto replace = [=, from_register = all(lanes_if(!immediate))](Words b, Words c) {
        return merge_bits(field, (hn::ShiftLeftSame(b, register_shift) & from_register) | constant, c);
    };
    write_result(op, vector, replace, vector[op.vb], vector[op.vc]);
}

inline void sfpsetsgn(const Operation& op, const VectorContext& vector) { write_field(op, vector, kSign, 31, 0); }
inline void sfpsetman(const Operation& op, const VectorContext& vector) { write_field(op, vector, kMantissa, 11, 0); }
inline void sfpsetexp(const Operation& op, const VectorContext& vector) {
    write_field(op, vector, kExponent, kMantissaBits, op.has(field::kFromExponent) ? 0 : kMantissaBits);
}

inline void sfpdivp2(const Operation& op, const VectorContext& vector) {
    const auto scale = [add = op.has(field::kAddToExponent), given = all(op.immediate << kMantissaBits)](Words c) {
        // The sum wraps, but infinities and NaNs stay as they are.
        return merge_bits(kExponent, add ? choose(exponent_of(c) == all(255), c, c + given) : given, c);
    };
    write_result(op, vector, scale, vector[op.vc]);
}

HWY_INLINE Words look_up(const uint32_t* table, Words index) {
    return hn::GatherIndex(kWords, table, as_signed(index));
}

HWY_INLINE Words estimate_reciprocal(Words x) {
    const Words mantissa = look_up(kReciprocalMantissas.data(), hn::ShiftRight<16>(x) & all(0x7f));
    const Words exponent = all(2 * kBias - 1) - exponent_of(x);
    const Words finite =
        hn::IfThenZeroElse(less(exponent, all(1)), as_exponent(exponent) | hn::ShiftLeft<16>(mantissa));
    return choose(is_zero(exponent_of(x)), all(kExponent), finite);
}

// The input's low half passes through.
HWY_INLINE Words estimate_exponential(const ExponentialTable& table, Words x) {
    const Words index = hn::ShiftRight<16>(magnitude_of(x)) - all(kFirstExponentialInput);
    const Mask above = less(all(table.size() - 1), index);
    const Words entry = look_up(table.data(), hn::IfThenZeroElse(above, larger(index, all(0))));
    const Words upper = choose(is_negative(index), all(0x3f81), choose(above, all(0x4080), entry));
    return choose(is_zero(exponent_of(x)), all(0x3f800000), hn::ShiftLeft<16>(upper) | (x & all(0xffff)));
}

inline void sfparecip(const Operation& op, const VectorContext& vector) {
    if (op.mode == approximate::kReciprocal) {
        write_result(
            op, vector, [](Words c) { return sign_of(c) | estimate_reciprocal(c); }, vector[op.vc]);
    } else if (op.mode == approximate::kReciprocalIfNegative) {
        const auto estimate = [](Words b, Words c) { return choose(is_negative(b), estimate_reciprocal(c), c); };
        write_result(op, vector, estimate, vector[op.vb], vector[op.vc]);
    } else {
        const auto estimate = [&table = exponentials()](Words c) {
            return sign_of(c) | estimate_exponential(table, c);
        };
        write_result(op, vector, estimate, vector[op.vc]);
    }
}

inline void sfpsetcc(const Operation& op, const VectorContext& vector) {
    LaneMask flags = 0;
    if (op.has(kUseImmediate | set_flags::kClear)) {
        flags = lanes_if(!op.has(set_flags::kClear) && (op.immediate & 1) != 0);
    } else {
        flags = op.has(set_flags::kTestZero) ? ~lanes_where([](Words c) { return is_zero(c); }, vector[op.vc])
                                             : negative_lanes(vector[op.vc]);
        flags ^= lanes_if(op.has(set_flags::kInvert));
    }
    vector.set_flags(flags & vector.state.predicate.in_use);
}

// SFPGT, and its inverse SFPLE.
inline void sfpgt(const Operation& op, const VectorContext& vector) {
    const auto greater = [](Words b, Words c) { return less(in_total_order(c), in_total_order(b)); };
    const LaneMask holds = lanes_where(greater, vector[op.vb], vector[op.vc]) ^ lanes_if(op.opcode == Opcode::Sfple);
    if (op.has(compare::kSetResult)) {
        write_result(
            op, vector, [](Mask mask) { return hn::VecFromMask(kWords, mask); }, holds);
    }
    if (op.has(compare::kSetFlags)) {
        vector.set_flags(holds);
    }
    if (op.has(compare::kChangeStack) && !vector.state.stack.empty()) {
        LaneMask& saved = vector.state.stack.top().flags;
        saved = op.has(compare::kOrIntoStack) ? saved | holds : saved & holds;
    }
}

}  // namespace tilesim::sfpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
