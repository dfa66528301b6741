#include "models/noc/atomics.h"

#include <cstring>

#include "models/formats/accumulate.h"
#include "models/isa/riscv_atomics.h"

namespace tilesim {
namespace {

enum class Atomic : uint8_t { Unknown, Increment, CompareAndSwap, SwapHalves, Swap, SwapHigh, Zaamo, Add };

constexpr uint32_t kWrappingBytes = 15;

uint32_t field(uint32_t operation, unsigned first, unsigned width) { return operation >> first & ((1U << width) - 1); }

Adder adder_for(uint32_t operation) {
    using enum Adder;
    constexpr Adder kByFormat[] = {Float32, Fp16, Bf16, None, Int32, None,  None, UInt8,
                                   Float32, Fp16, Bf16, None, Int32, Int32, None, UInt8};
    return kByFormat[field(operation, 0, 4)];
}

Atomic decode(uint32_t operation) {
    using enum Atomic;
    switch (field(operation, 12, 4)) {
        case 1: return Increment;
        case 3: return SwapHalves;
        case 4: return CompareAndSwap;
        case 6: return field(operation, 2, 1) != 0 ? Swap : Unknown;
        case 7: return SwapHigh;
        case 9: return adder_for(operation) != Adder::None ? Add : Unknown;
        case 10: return field(operation, 11, 1) != 0 ? Zaamo : field(operation, 8, 4) == 3 ? Swap : Unknown;
        default: return Unknown;
    }
}

uint32_t new_word(Atomic atomic, uint32_t operation, uint32_t old, uint32_t operand) {
    using enum RiscvOp;
    constexpr RiscvOp kZaamo[] = {AmoaddW, AmoxorW, AmoorW, AmoandW, AmominW, AmomaxW, AmominuW, AmomaxuW};
    switch (atomic) {
        case Atomic::Increment: {
            const uint32_t counting = (2U << field(operation, 2, 5)) - 1;
            return (old & ~counting) | ((old + operand) & counting);
        }
        case Atomic::CompareAndSwap: return old == field(operation, 2, 4) ? field(operation, 6, 4) : old;
        case Atomic::Zaamo: return atomic_result(kZaamo[field(operation, 8, 3)], old, operand);
        default: return operand;
    }
}

}  // namespace

bool is_atomic_operation(uint32_t operation, NocVersion version) {
    return decode(operation) != Atomic::Unknown && (version != NocVersion::Wormhole || field(operation, 15, 1) == 0);
}

uint32_t apply_atomic(const Request& request, uint8_t* line) {
    const uint32_t operation = request.operation;
    std::array<uint32_t, kAtomicBytes / 4> words;
    std::memcpy(words.data(), line, kAtomicBytes);
    const uint32_t result = words[request.address % kAtomicBytes / 4];
    const Atomic atomic = decode(operation);
    if (atomic != Atomic::SwapHalves && atomic != Atomic::Add) {
        uint32_t& word = words[field(operation, atomic == Atomic::SwapHigh ? 2 : 0, 2)];
        word = new_word(atomic, operation, word, request.operand);
        std::memcpy(line, words.data(), kAtomicBytes);
        return result;
    }
    if (atomic == Atomic::Add && adder_for(operation) == Adder::Int32) {  // two's complement, unlike the packer's
        std::ranges::for_each(words, [&](uint32_t& word) { word += request.operand; });
        std::memcpy(line, words.data(), kAtomicBytes);
        return result;
    }
    words.fill(request.operand);
    const auto operands = std::bit_cast<std::array<uint8_t, kAtomicBytes>>(words);
    if (atomic == Atomic::Add && field(operation, 0, 4) != kWrappingBytes) {
        accumulate(adder_for(operation), operands, line);
        return result;
    }
    for (unsigned byte = 0; byte < kAtomicBytes; ++byte) {
        if (atomic == Atomic::Add) {
            line[byte] += operands[byte];
        } else if (field(operation, 2 + byte / 2, 1) != 0) {
            line[byte] = operands[byte];
        }
    }
    return result;
}

}  // namespace tilesim
