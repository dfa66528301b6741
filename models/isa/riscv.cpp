#include "models/isa/riscv.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <string_view>

#include "models/isa/tensix.h"

namespace tilesim {
namespace {

enum class Form {
    Upper,
    Jump,
    Branch,
    Load,
    Store,
    Immediate,
    Shift,
    Register,
    Unary,
    Atomic,
    Csr,
    CsrImmediate,
    Bare,
    FloatLoad,
    FloatStore,
    FloatUnary,
    FloatBinary,
    FloatTernary,
    FloatCompare,
    FromFloat,
    ToFloat
};

struct Encoding {
    RiscvOp op;
    std::string_view mnemonic;
    Form form;
    uint32_t mask;
    uint32_t match;
};

constexpr Encoding kEncodings[] = {
#define RISCV_OP(name, mnemonic, form, mask, match) {RiscvOp::name, mnemonic, Form::form, mask, match},
#include "models/isa/riscv_ops.inc"
#undef RISCV_OP
};

constexpr std::array<std::string_view, 32> kRegisterNames = {
    "zero", "ra", "sp", "gp", "tp", "t0", "t1", "t2", "s0", "s1", "a0",  "a1",  "a2", "a3", "a4", "a5",
    "a6",   "a7", "s2", "s3", "s4", "s5", "s6", "s7", "s8", "s9", "s10", "s11", "t3", "t4", "t5", "t6"};

std::string float_register_name(unsigned index) {
    if (index < 8 || index >= 28) {
        return fmt::format("ft{}", index < 8 ? index : index - 20);
    }
    return index >= 10 && index < 18 ? fmt::format("fa{}", index - 10)
                                     : fmt::format("fs{}", index < 10 ? index - 8 : index - 16);
}

// Where the search starts, for each value of the opcode and funct3.
constexpr unsigned key_of(uint32_t word) { return (word >> 2 & 0x1f) | (word >> 7 & 0xe0); }
constexpr auto kFirstCandidates = [] {
    std::array<uint8_t, 256> firsts{};
    for (unsigned key = 0; key < firsts.size(); ++key) {
        const auto fits = [key](const Encoding& e) { return (key & key_of(e.mask)) == key_of(e.match); };
        firsts[key] = std::ranges::find_if(kEncodings, fits) - std::begin(kEncodings);
    }
    return firsts;
}();

const Encoding* find_encoding(uint32_t word) {
    const auto* found = std::find_if(std::begin(kEncodings) + kFirstCandidates[key_of(word)], std::end(kEncodings),
                                     [&](const Encoding& e) { return (word & e.mask) == e.match; });
    return found == std::end(kEncodings) ? nullptr : found;
}

}  // namespace

FloatOperands::FloatOperands(uint32_t word)
    : fd(word >> 7 & 31), fs1(word >> 15 & 31), fs2(word >> 20 & 31), fs3(word >> 27), half((word >> 26 & 1) != 0) {
    const bool stores = (word & 0x20) != 0;
    offset = static_cast<uint32_t>(static_cast<int32_t>(word) >> 25) << 5 | (stores ? fd : fs2);
}

RiscvInstruction decode_riscv(uint32_t word) {
    if ((word & 3) != 3) {  // the space that other cores give to compressed instructions
        return {RiscvOp::Tensix, 0, 0, 0, std::rotr(word, 2)};
    }
    const Encoding* encoding = find_encoding(word);
    if (encoding == nullptr) {
        return {RiscvOp::Unknown, 0, 0, 0, word};
    }
    const auto bits = [word](unsigned high, unsigned low) { return (word >> low) & ((2U << (high - low)) - 1); };
    const auto sign_from = [word](unsigned bit) { return (word >> 31) != 0 ? ~0U << bit : 0U; };
    const RiscvOp op = encoding->op;
    const uint8_t rd = bits(11, 7);
    const uint8_t rs1 = bits(19, 15);
    const uint8_t rs2 = bits(24, 20);
    switch (encoding->form) {
        case Form::Upper: return {op, rd, 0, 0, bits(31, 12) << 12};
        case Form::Jump:
            return {op, rd, 0, 0, sign_from(20) | bits(19, 12) << 12 | bits(20, 20) << 11 | bits(30, 21) << 1};
        case Form::Branch:
            return {op, 0, rs1, rs2, sign_from(12) | bits(7, 7) << 11 | bits(30, 25) << 5 | bits(11, 8) << 1};
        case Form::Load:
        case Form::Immediate: return {op, rd, rs1, 0, sign_from(11) | bits(30, 20)};
        case Form::Store: return {op, 0, rs1, rs2, sign_from(11) | bits(30, 25) << 5 | bits(11, 7)};
        case Form::Shift: return {op, rd, rs1, 0, rs2};
        case Form::Register:
        case Form::Atomic: return {op, rd, rs1, rs2, 0};
        case Form::Unary: return {op, rd, rs1, 0, 0};
        case Form::Csr: return {op, rd, rs1, 0, bits(31, 20)};
        case Form::CsrImmediate: return {op, rd, 0, 0, bits(19, 15) << 12 | bits(31, 20)};
        case Form::FloatLoad:
        case Form::FloatStore:
        case Form::ToFloat: return {op, 0, rs1, 0, word};
        case Form::FloatUnary:
        case Form::FloatBinary:
        case Form::FloatTernary: return {op, 0, 0, 0, word};
        case Form::FloatCompare:
        case Form::FromFloat: return {op, rd, 0, 0, word};
        case Form::Bare: break;
    }
    return {op, 0, 0, 0, 0};
}

std::string disassemble_riscv(uint32_t word, uint32_t pc, Arch arch) {
    const RiscvInstruction decoded = decode_riscv(word);
    if (decoded.op == RiscvOp::Tensix) {
        return disassemble_tensix(decoded.immediate, arch);
    }
    const Encoding* encoding = find_encoding(word);
    if (encoding == nullptr) {
        return fmt::format(".word {:#010x}", word);
    }
    const FloatOperands floats(word);
    std::string name(encoding->mnemonic);
    std::ranges::replace(name, '#', floats.half ? 'h' : 's');
    const std::string fd = float_register_name(floats.fd);
    const std::string fs1 = float_register_name(floats.fs1);
    const std::string fs2 = float_register_name(floats.fs2);
    const auto offset = static_cast<int32_t>(floats.offset);
    const std::string_view rd = kRegisterNames[decoded.rd];
    const std::string_view rs1 = kRegisterNames[decoded.rs1];
    const std::string_view rs2 = kRegisterNames[decoded.rs2];
    const uint32_t bits = decoded.immediate;
    const auto number = static_cast<int32_t>(bits);
    switch (encoding->form) {
        case Form::Upper: return fmt::format("{} {},{:#x}", name, rd, bits >> 12);
        case Form::Jump: return fmt::format("{} {},{:#x}", name, rd, pc + bits);
        case Form::Branch: return fmt::format("{} {},{},{:#x}", name, rs1, rs2, pc + bits);
        case Form::Load: return fmt::format("{} {},{}({})", name, rd, number, rs1);
        case Form::Store: return fmt::format("{} {},{}({})", name, rs2, number, rs1);
        case Form::Immediate: return fmt::format("{} {},{},{}", name, rd, rs1, number);
        case Form::Shift: return fmt::format("{} {},{},{:#x}", name, rd, rs1, bits);
        case Form::Register: return fmt::format("{} {},{},{}", name, rd, rs1, rs2);
        case Form::Unary: return fmt::format("{} {},{}", name, rd, rs1);
        case Form::Atomic: return fmt::format("{} {},{},({})", name, rd, rs2, rs1);
        case Form::Csr: return fmt::format("{} {},{:#x},{}", name, rd, bits, rs1);
        case Form::CsrImmediate: return fmt::format("{} {},{:#x},{}", name, rd, bits & 0xfff, bits >> 12);
        case Form::FloatLoad: return fmt::format("{} {},{}({})", name, fd, offset, rs1);
        case Form::FloatStore: return fmt::format("{} {},{}({})", name, fs2, offset, rs1);
        case Form::FloatUnary: return fmt::format("{} {},{}", name, fd, fs1);
        case Form::FloatBinary: return fmt::format("{} {},{},{}", name, fd, fs1, fs2);
        case Form::FloatTernary:
            return fmt::format("{} {},{},{},{}", name, fd, fs1, fs2, float_register_name(floats.fs3));
        case Form::FloatCompare: return fmt::format("{} {},{},{}", name, rd, fs1, fs2);
        case Form::FromFloat: return fmt::format("{} {},{}", name, rd, fs1);
        case Form::ToFloat: return fmt::format("{} {},{}", name, fd, rs1);
        case Form::Bare: break;
    }
    return name;
}

}  // namespace tilesim
