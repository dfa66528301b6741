#pragma once

#include <array>
#include <cstdint>

#include "models/spec/arch.h"

namespace tilesim {

// What automatic TTSync tracks, in the bits of RESOURCEDECL's operand.
enum Resource : uint32_t {
    kReadsConfig = 1 << 0,
    kWritesConfig = 1 << 1,
    kUnpacker0Part = 1 << 2,
    kUnpacker1Part = 1 << 3,
    kOtherPart = 1 << 4,
    kReadsGprs = 1 << 5,
    kWritesGprs = 1 << 6,
    kReadsTdma = 1 << 7,
    kWritesTdma = 1 << 8,

    kAllParts = kUnpacker0Part | kUnpacker1Part | kOtherPart,
    kUsesConfig = kReadsConfig | kWritesConfig,
    kUsesGprs = kReadsGprs | kWritesGprs,
    kUsesTdma = kReadsTdma | kWritesTdma,
    kAnyWrite = kWritesConfig | kWritesGprs | kWritesTdma,
};

// The resources that a thread's instructions count as using, by class.
class ResourceDeclarations {
public:
    ResourceDeclarations();

    void declare(uint32_t resourcedecl);
    // With `subdivided`, an unpacker's instruction uses that unpacker's part of the configuration alone.
    uint32_t used_by(uint32_t word, bool subdivided) const;

private:
    std::array<uint16_t, 16> by_class_;
};

// The parts that a word of a configuration state belongs to, when they are told apart.
uint32_t parts_of_config_word(unsigned index, Arch arch);

}  // namespace tilesim
