#pragma once

#include <functional>

#include "sim/fuzz/runner.h"

namespace tilesim::fuzz {

enum class Verdict : uint8_t {
    Same,
    Different,   // in memory, or only one side finished
    Refused,     // by the peer
    Unmodelled,  // the peer ran it and we cannot
    Undefined,   // the peer ran it and we report an error finding: a fault of the generator or of a rule
};

struct Comparison {
    Outcome ours;
    Outcome peers;

    Verdict verdict() const;
    // The address of the first L1 word that differs, if both finished.
    std::optional<uint32_t> first_difference() const;
    // One line that tells verdicts of different causes apart.
    std::string cause(const Program& program) const;
    // The first few words that differ.
    std::string differences(const Program& program) const;
};

using RunOnPeer = std::function<Outcome(const Program&)>;

Comparison compare(const Program& program, const RunOnPeer& peer);

// Drops steps for as long as the verdict, its cause and the first differing word stay, and no new finding appears.
Program shrink(Program program, const RunOnPeer& peer);

}  // namespace tilesim::fuzz
