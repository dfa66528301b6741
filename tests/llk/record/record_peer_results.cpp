// Prints a file of tests/llk/peer_results, by running every case of one chip on a peer simulator.
#include <fmt/core.h>

#include <cstdio>
#include <exception>

#include "tests/llk/cases/cases.h"

using namespace tilesim::testing;

namespace {

// A result that the plain calculation disagrees with is reported, and never recorded.
bool record(const Case& test, const std::string& peer) {
    constexpr int kRefused = 3;
    const TestJob job = test.job(Inputs::Fractions);
    Outcome outcome = run(job, {.peer = peer});
    if (outcome.exit_code == kRefused) {
        fmt::print("{} refused\n", test.name());
        return true;
    }
    const Tiles& output = outcome.outputs["out"];
    const std::string problem =
        outcome.exit_code == 0 ? differences(output, test.expected(job), test.tolerance()) : outcome.text;
    if (problem.empty()) {
        fmt::print("{} {}\n", test.name(), digest(output));
    } else {
        fmt::print(stderr, "{} FAILED: {}\n", test.name(), problem);
    }
    return problem.empty();
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc != 3) {
        std::fputs("usage: record_peer_results CHIP LIB.so > tests/llk/peer_results/CHIP.txt\n", stderr);
        return 2;
    }
    bool all_recorded = true;
    fmt::print("version 1\n");
    for (const Case& test : cases(/*whole=*/true)) {
        all_recorded &= test.chip != argv[1] || record(test, argv[2]);
    }
    return all_recorded ? 0 : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
