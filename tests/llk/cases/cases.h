// A case is an operation with one choice of formats, Dst width, sync mode and fidelity.
#pragma once

#include "tests/llk/cases/operations.h"
#include "tests/support/jobs/test_job.h"

namespace tilesim::testing {

struct Setting {
    std::string a;
    std::string b;
    std::string out;
    bool wide_dst;
    bool full_sync;
    std::string fidelity;
    bool unpack_to_dest = false;
};

enum class Inputs : uint8_t { Integers, Fractions };

struct Case {
    Operation operation;
    Setting setting;
    std::string chip = "blackhole";

    std::string name() const;
    TestJob job(Inputs inputs) const;
    Tiles expected(const TestJob& job) const;

    // The peer's MOVB2A does not cut to SrcB's format, as the ISA page has it. That shows in a scalar on Wormhole.
    bool peer_keeps_more_bits() const;

    // How far rounding may move a result when the inputs are fractions. With integers nothing rounds.
    double tolerance() const;
};

// Every case on Blackhole. Each costs a build, so Wormhole has a part of them unless `whole` is set.
std::vector<Case> cases(bool whole = false);

Case first_case_of(const std::string& operation, bool wide_dst);

// Stands for a tensor's bits in tests/llk/peer_results.
std::string digest(const Tiles& tiles);

}  // namespace tilesim::testing
