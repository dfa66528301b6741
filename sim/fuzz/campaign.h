#pragma once

#include <map>

#include "sim/fuzz/comparison.h"

namespace tilesim::fuzz {

// The counts of a run over many seeds.
class Tally {
public:
    void add(uint64_t seed, const Program& program, const Comparison& comparison);

    uint64_t count(Verdict verdict) const;
    uint64_t accepted() const { return programs_ - count(Verdict::Refused); }
    bool passed() const { return count(Verdict::Same) == accepted(); }
    std::string summary() const;

private:
    struct Cases {
        uint64_t count = 0;
        std::vector<uint64_t> first_seeds;
    };

    uint64_t programs_ = 0;
    std::map<Verdict, uint64_t> counts_;
    std::map<std::pair<Verdict, std::string>, Cases> causes_;
    Arch arch_{};
    OpcodeSet reached_;  // by programs that agree
};

std::string_view name_of(Verdict verdict);

// The instructions that ttsim's Blackhole build runs in at least one form.
OpcodeSet peer_instructions(Arch arch);

}  // namespace tilesim::fuzz
