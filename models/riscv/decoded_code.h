#pragma once

#include <array>
#include <bit>

#include "models/isa/riscv.h"
#include "models/spec/chip_spec.h"
#include "models/state/zeroed_memory.h"

namespace tilesim {

// An instruction made ready to run, and what a core's cache and predictor know of it.
// One op stands for all that differ only in their operands: with an absent register or immediate counting as zero,
// Add gives shifted(rs1) + rs2 + immediate, and other arithmetic works on rs1 and rs2 + immediate.
struct CodeSlot {
    // Added to the offset of a jump to the next instruction, where the predictor must tell that from not jumping.
    static constexpr uint32_t kTakenMark = 1;

    // Rotating 64 bits shifts the lower 32 either way.
    uint32_t shifted(uint32_t value) const { return std::rotl(uint64_t{value}, shift); }

    RiscvInstruction instruction;  // its op is Undecoded while the line is absent
    uint32_t predicted_skip;       // from the next instruction to where this one last went
    RiscvOp decoded;
    int8_t shift;     // to the left
    bool is_fusable;  // a Tensix instruction with another after it in its line
    bool is_used;     // since its cache was last cleared
};

// Decodes lines of code for all cores of a chip. They mostly run the same code, launch after launch, so it keeps the
// line that it last met at each address.
class DecodedCode {
public:
    static constexpr uint32_t kLineBytes = 16;
    static constexpr uint32_t kLineSlots = kLineBytes / 4;
    using Line = std::array<CodeSlot, kLineSlots>;

    explicit DecodedCode(const ChipSpec& chip) : chip_(chip) {}

    // Valid until the next call.
    const Line& decode(uint32_t address, const uint8_t* bytes);

private:
    static constexpr uint32_t kEntries = 1 << 14;

    struct Entry {
        Line line;
        std::array<uint32_t, kLineSlots> words;
        uint32_t address;
    };

    CodeSlot decode_word(uint32_t word, uint32_t pc) const;

    const ChipSpec& chip_;
    ZeroedMemory entries_{kEntries * sizeof(Entry)};
};

}  // namespace tilesim
