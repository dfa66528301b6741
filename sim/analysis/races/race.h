#pragma once

#include <string>

#include "sim/analysis/races/shadow_word.h"
#include "sim/job/delay.h"
#include "sim/toolchain/source_map.h"

namespace tilesim::races {

// What two steps race for.
struct Subject {
    enum class Kind : uint8_t { Config, DebugFeatures, SrcA, SrcB, Dst, DstFlags, Semaphore };

    Kind kind;
    uint32_t index = 0;  // a word, physical row or semaphore
    uint32_t bank = 0;
};

struct RacingAccess {
    Step step;
    std::string who;          // such as "trisc0" or "unpacker 0, for the unpack thread"
    std::string action;       // "reads", "writes", "posts" or "gets"
    std::string instruction;  // disassembled
    SourceLocation source;
};

// Every occurrence at one pair of source lines. The details are those of the first.
struct Race {
    std::string kind;  // "configuration", "debug", "src", "dst" or "semaphore"
    std::string subject;
    std::string kernel;
    RacingAccess first;
    RacingAccess second;
    std::string advice;
    uint64_t count = 0;
    std::vector<Coordinate> workers;  // that of the details first
};

// Whether they are at the same source lines.
bool is_repeat(const Race& a, const Race& b);

// For a semaphore, the post counts as the write.
Race describe(Subject subject, const Conflict& conflict, const SourceMap& sources, Arch arch);

// The delay that holds this step back, without its length.
Delay delay_of(const Step& step, const std::string& kernel);

}  // namespace tilesim::races
