#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>

#include "models/isa/riscv.h"
#include "models/spec/chip_spec.h"
#include "models/spec/timing.h"

// The RISC-V operations on integers, in the general forms that CodeSlot describes.
namespace tilesim::riscv {

constexpr int32_t as_signed(uint32_t bits) { return static_cast<int32_t>(bits); }
constexpr int64_t widened(uint32_t bits) { return as_signed(bits); }
constexpr uint32_t signed_min(uint32_t a, uint32_t b) { return std::min(as_signed(a), as_signed(b)); }
constexpr uint32_t signed_max(uint32_t a, uint32_t b) { return std::max(as_signed(a), as_signed(b)); }

constexpr uint32_t or_combine_bytes(uint32_t a) {
    const uint32_t top_bits = (a | ((a & 0x7f7f7f7f) + 0x7f7f7f7f)) & 0x80808080;
    return (top_bits >> 7) * 0xff;
}

// Bit i goes to bit (i xor control).
constexpr uint32_t reverse_groups(uint32_t a, uint32_t control) {
    uint32_t result = 0;
    for (unsigned bit = 0; bit < 32; ++bit) {
        result |= (a >> bit & 1) << (bit ^ control);
    }
    return result;
}

// Empty for any other op.
[[gnu::always_inline]] constexpr std::optional<uint32_t> rarer_result(RiscvOp op, uint32_t a, uint32_t b) {
    using enum RiscvOp;
    switch (op) {
        case Slt: return as_signed(a) < as_signed(b) ? 1 : 0;
        case Sltu: return a < b ? 1 : 0;
        case Sll: return a << b % 32;
        case Srl: return a >> b % 32;
        case Sra: return as_signed(a) >> b % 32;
        case Andn: return a & ~b;
        case Orn: return a | ~b;
        case Xnor: return ~(a ^ b);
        case Min: return signed_min(a, b);
        case Max: return signed_max(a, b);
        case Minu: return std::min(a, b);
        case Maxu: return std::max(a, b);
        case Rol: return std::rotl(a, as_signed(b % 32));
        case Ror: return std::rotr(a, as_signed(b % 32));
        case Clz: return std::countl_zero(a);
        case Ctz: return std::countr_zero(a);
        case Cpop: return std::popcount(a);
        case SextB: return as_signed(a << 24) >> 24;
        case SextH: return as_signed(a << 16) >> 16;
        case ZextH: return a & 0xffff;
        case OrcB: return or_combine_bytes(a);
        case Pack: return (a & 0xffff) | b << 16;
        case Brev8: return reverse_groups(a, 7);
        case Grevi: return reverse_groups(a, b);
        case Rev8: return __builtin_bswap32(a);
        default: return std::nullopt;
    }
}

struct Division {
    uint32_t result;
    Cycle cycles;
};

inline Division divide(RiscvOp op, uint32_t a, uint32_t b, const Timing& timing) {
    const bool is_signed = op == RiscvOp::Div || op == RiscvOp::Rem;
    const bool wants_quotient = op == RiscvOp::Div || op == RiscvOp::Divu;
    if (b == 0) {
        return {wants_quotient ? ~0U : a, timing.divide_trivial};
    }
    // In 64 bits the one overflowing case needs no care.
    const int64_t dividend = is_signed ? widened(a) : a;
    const int64_t divisor = is_signed ? widened(b) : b;
    const auto result = static_cast<uint32_t>(wants_quotient ? dividend / divisor : dividend % divisor);
    if (divisor == 1 || (dividend == INT32_MIN && divisor == -1)) {
        return {result, timing.divide_trivial};
    }
    const auto bits = static_cast<uint32_t>(std::bit_width(static_cast<uint64_t>(std::abs(dividend))));
    const uint32_t steps = std::max((bits + 3) / 4, 1U);
    return {result, std::min(timing.divide_trivial + steps * timing.divide_four_bits, timing.divide_longest)};
}

}  // namespace tilesim::riscv
