#pragma once

#include <array>

#include "isa/ops.h"
#include "models/sfpu/modes.h"
#include "models/spec/traits/vector.h"

namespace tilesim::sfpu {

struct Operation;
struct VectorContext;

// What an instruction does. It changes state at once, and leaves the timing to the unit.
using Semantics = void (*)(const Operation& op, const VectorContext& vector);

// The first four are in the order of the bytes of a macro's sequence.
enum class SubUnit : uint8_t { Simple, MultiplyAdd, Round, Store, Load };
constexpr unsigned kScheduledUnits = 4;

// One bit for each LReg.
using RegisterSet = uint32_t;

// A decoded vector instruction.
struct Operation {
    bool has(unsigned mode_bits) const { return (mode & mode_bits) != 0; }

    const VectorTraits& traits() const { return kVectorTraits[arch]; }

    Semantics execute = nullptr;
    uint32_t immediate = 0;  // sign-extended from 12 bits, or else as encoded
    Arch arch = Arch::Blackhole;
    Opcode opcode = Opcode::Sfpnop;
    SubUnit unit = SubUnit::Load;
    uint8_t mode = 0;
    uint8_t rounding = 0;
    // Where the encoding has no VB or no VC, that operand is VD.
    uint8_t va = 0;
    uint8_t vb = 0;
    uint8_t vc = 0;
    uint8_t vd = 0;
    uint8_t result = 0;  // VD, kMacroRegister or kNoRegister

    bool moves_dst = false;
    bool scheduled = false;   // by SFPLOADMACRO
    bool two_cycles = false;  // its results land a cycle late
    bool exclusive = false;   // in its second cycle, the unit accepts only SFPNOP
    bool lingers = false;     // in its second cycle it needs the simple sub-unit, but keeps nothing out
    bool reserved = false;
    bool undefined = false;
    bool backdoor = false;  // it loads a macro template instead, unless the lane configuration forbids that
    bool plain = false;     // it needs no more than `execute`

    RegisterSet reads = 0;
    RegisterSet writes = 0;
    // What the automatic stall takes those two to be.
    RegisterSet presumed_reads = 0;
    RegisterSet presumed_writes = 0;
};

// How SFPLOADMACRO puts its own register into a template.
struct Substitution {
    uint8_t vd = 0;
    bool to_macro_register = false;
    bool keep_vc = false;  // VB is replaced instead; a store keeps its own register
};

// Decodes each word once. A reference lasts until the next call.
class OperationCache {
public:
    explicit OperationCache(Arch arch) : arch_(arch) {}

    const Operation& issued(uint32_t word) { return find(word); }
    const Operation& scheduled(uint32_t word, Substitution how) {
        const uint64_t tag = how.vd | (how.to_macro_register ? kToMacroRegister : 0) | (how.keep_vc ? kKeepVc : 0);
        return find(word | (tag | kScheduled) << 32);
    }

private:
    static constexpr unsigned kIndexBits = 9;
    // In the upper half of a key, above the register.
    static constexpr uint32_t kToMacroRegister = 0x10;
    static constexpr uint32_t kKeepVc = 0x20;
    static constexpr uint32_t kScheduled = 0x40;

    struct alignas(64) Entry {
        uint64_t key = 0;
        Operation operation;
    };

    const Operation& find(uint64_t key) {
        const unsigned place = key * 0x9e3779b97f4a7c15 >> (64 - kIndexBits);
        if (entries_[place].key != key) [[unlikely]] {
            return find_second(key, place);
        }
        return entries_[place].operation;
    }
    // Two words of one loop often share a place, so the older moves to its neighbour.
    const Operation& find_second(uint64_t key, unsigned place);
    void decode(uint64_t key, Entry& entry) const;

    Arch arch_;
    std::array<Entry, 1U << kIndexBits> entries_{};
};

// Gives the semantics of an instruction, compiled for the host's widest vectors.
Semantics semantics_of(Opcode opcode);

}  // namespace tilesim::sfpu
