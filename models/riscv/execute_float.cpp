// The part of the F and Zfh extensions that a RiscvCore has.
#include <cmath>
#include <utility>

#include "models/riscv/arithmetic.h"
#include "models/riscv/float_format.h"
#include "models/riscv/riscv_core.h"
#include "models/sfpu/multiply_add.h"
#include "models/spec/timing.h"

namespace tilesim {

using namespace riscv;

namespace {

constexpr FloatFormat kSingle{8, 23};
constexpr uint32_t kHalfBox = 0xffff0000;  // a half in a register has all ones above it

FloatFormat half_format(uint32_t configuration) {
    const bool is_bfloat16 = (configuration >> 30 & 1) != 0;
    const bool rounds_to_nearest = (configuration >> 31) != 0;
    return is_bfloat16 ? FloatFormat{8, 7, !rounds_to_nearest} : FloatFormat{5, 10};
}

// One instruction's arithmetic on bit patterns.
struct FloatOperation {
    FloatFormat format;
    uint32_t flags = 0;

    // Arithmetic takes subnormal inputs as zero, and flushes subnormal results.
    uint32_t arithmetic(double (*exact)(double, double, double), uint32_t a, uint32_t b, uint32_t c = 0) {
        const auto input = [this](uint32_t bits) { return format.value_of(format.flushed(checked(bits))); };
        const uint32_t result = format.round(exact(input(a), input(b), input(c)), flags);
        flags |= format.is_nan(result) && !format.is_nan(a) && !format.is_nan(b) && !format.is_nan(c) ? kInvalid : 0U;
        flags |= format.is_subnormal(result) ? kUnderflow | kInexact : 0U;
        return format.flushed(result);
    }
    uint32_t add(uint32_t a, uint32_t b) {
        return arithmetic([](double x, double y, double) { return sum_for_rounding(x, y); }, a, b);
    }
    uint32_t multiply(uint32_t a, uint32_t b) {
        return arithmetic([](double x, double y, double) { return x * y; }, a, b);
    }
    uint32_t multiply_add(uint32_t a, uint32_t b, uint32_t c) {
        const uint32_t fused =
            arithmetic([](double x, double y, double z) { return sum_for_rounding(x * y, z); }, a, b, c);
        // Single precision is only partly fused. The flags, and the halves' rounding, are inferred to be IEEE's.
        return format.mantissa_bits == kSingle.mantissa_bits ? sfpu::multiply_add(a, b, c) : fused;
    }

    uint32_t extreme(uint32_t a, uint32_t b, bool greatest) {
        const double x = format.value_of(checked(a));
        const double y = format.value_of(checked(b));
        if (std::isnan(x) || std::isnan(y)) {
            return !std::isnan(x) ? a : !std::isnan(y) ? b : format.quiet_nan();
        }
        return (x < y || (x == y && std::signbit(x))) != greatest ? a : b;
    }

    uint32_t compare(RiscvOp op, uint32_t a, uint32_t b) {
        const double x = format.value_of(checked(a));
        const double y = format.value_of(checked(b));
        flags |= op != RiscvOp::Feq && std::isunordered(x, y) ? kInvalid : 0U;
        return (op != RiscvOp::Flt && x == y) || (op != RiscvOp::Feq && x < y) ? 1 : 0;
    }

    uint32_t to_integer(uint32_t a, double lowest, double highest) {
        const double value = format.value_of(a);
        const double whole = std::nearbyint(value);
        const double held = std::isnan(value) ? highest : std::clamp(whole, lowest, highest);
        flags |= held != whole ? kInvalid : whole != value ? kInexact : 0U;
        return static_cast<uint32_t>(static_cast<int64_t>(held));
    }

    uint32_t convert(FloatFormat from, uint32_t a) {
        flags |= from.is_signalling(a) ? kInvalid : 0U;
        return format.round(from.value_of(a), flags);
    }

    // One bit for each class, from negative infinity up to positive infinity, and then the two kinds of NaN.
    uint32_t classify(uint32_t a) const {
        if (format.is_nan(a)) {
            return format.is_signalling(a) ? 1 << 8 : 1 << 9;
        }
        const uint32_t size = format.magnitude(a);
        const unsigned rank = size == 0 ? 0 : format.is_subnormal(a) ? 1 : size < format.infinity() ? 2 : 3;
        return 1U << ((a & format.sign_bit()) != 0 ? 3 - rank : 4 + rank);
    }

    uint32_t checked(uint32_t bits) {
        flags |= format.is_signalling(bits) ? kInvalid : 0U;
        return bits;
    }
};

}  // namespace

RiscvCore::Outcome RiscvCore::execute_float(const RiscvInstruction& instruction, uint32_t integer) {
    using enum RiscvOp;
    const RiscvOp op = instruction.op;
    const FloatOperands operands(instruction.immediate);
    const FloatFormat half = half_format(csrs_.configuration());
    FloatOperation unit{operands.half ? half : kSingle};
    const uint32_t sign = unit.format.sign_bit();
    const uint32_t box = operands.half ? kHalfBox : 0;

    const auto raw = [this](unsigned index) {
        wait_until(float_ready_at_[index], CoreStall::Operand);
        return f_[index];
    };
    const auto unboxed = [&](unsigned index) {
        return (raw(index) & kHalfBox) == kHalfBox ? f_[index] & ~kHalfBox : half.quiet_nan();
    };
    const auto a = [&] { return operands.half ? unboxed(operands.fs1) : raw(operands.fs1); };
    const auto b = [&] { return operands.half ? unboxed(operands.fs2) : raw(operands.fs2); };
    const auto c = [&] { return operands.half ? unboxed(operands.fs3) : raw(operands.fs3); };
    const auto to_integer_register = [&](uint32_t value) {
        csrs_.raise_float_flags(unit.flags);
        return Outcome{cycle_ + 1, value, static_cast<uint16_t>(state_.timing.float_latency), true};
    };
    const auto set_register = [&](uint32_t value, Cycle latency) {
        if (std::exchange(f_[operands.fd], value) != value) {
            poll_.reset();  // the detector watches the integer registers alone
        }
        float_ready_at_[operands.fd] = cycle_ + latency;
    };
    const auto to_float_register = [&](uint32_t value) {
        set_register(box | value, state_.timing.float_latency);
        return to_integer_register(0);
    };

    switch (op) {
        case Flw:
        case Flh: {
            const Outcome outcome = load(integer + operands.offset, op == Flw ? 4 : 2);
            if (outcome.done) {
                set_register(outcome.value | (op == Flw ? 0 : kHalfBox), outcome.latency);
            }
            return outcome;
        }
        case Fsw:
        case Fsh: return store(integer + operands.offset, raw(operands.fs2), op == Fsw ? 4 : 2);
        case Fadd: return to_float_register(unit.add(a(), b()));
        case Fsub: return to_float_register(unit.add(a(), b() ^ sign));
        case Fmul: return to_float_register(unit.multiply(a(), b()));
        case Fmadd: return to_float_register(unit.multiply_add(a(), b(), c()));
        case Fmsub: return to_float_register(unit.multiply_add(a(), b(), c() ^ sign));
        case Fnmsub: return to_float_register(unit.multiply_add(a() ^ sign, b(), c()));
        case Fnmadd: return to_float_register(unit.multiply_add(a() ^ sign, b(), c() ^ sign));
        case Fsgnj: return to_float_register((a() & ~sign) | (b() & sign));
        case Fsgnjn: return to_float_register((a() & ~sign) | (~b() & sign));
        case Fsgnjx: return to_float_register(a() ^ (b() & sign));
        case Fmin:
        case Fmax: return to_float_register(unit.extreme(a(), b(), op == Fmax));
        case FcvtSH: return to_float_register(unit.convert(half, unboxed(operands.fs1)));
        case FcvtHS: return to_float_register(unit.convert(kSingle, raw(operands.fs1)));
        case FcvtFromW: return to_float_register(unit.format.round(as_signed(integer), unit.flags));
        case FcvtFromWu: return to_float_register(unit.format.round(integer, unit.flags));
        case FmvWX:
        case FmvHX: return to_float_register(integer);
        case FmvXW: return to_integer_register(raw(operands.fs1));
        case FmvXH: return to_integer_register(as_signed(raw(operands.fs1) << 16) >> 16);
        case FcvtW: return to_integer_register(unit.to_integer(a(), INT32_MIN, INT32_MAX));
        case FcvtWu: return to_integer_register(unit.to_integer(a(), 0, UINT32_MAX));
        case Fclass: return to_integer_register(unit.classify(a()));
        default: return to_integer_register(unit.compare(op, a(), b()));
    }
}

}  // namespace tilesim
