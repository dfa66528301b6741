#include <fmt/core.h>

#include <charconv>

#include "sim/cli/options.h"
#include "sim/fuzz/campaign.h"
#include "sim/fuzz/instruction_status.h"
#include "sim/fuzz/scenes.h"
#include "sim/job/input_error.h"

namespace tilesim::fuzz {
namespace {

const Syntax& syntax() {
    static const Syntax known{
        "tilesim-fuzz --peer LIB.so [OPTION]... | --list SEED [--chip CHIP] | --instructions DIR",
        "Runs seeded random Tensix programs here and on a peer, and compares the results.",
        {
            {"peer", "LIB.so", "A simulator with the libttsim interface"},
            {"seed", "N", "The first seed (default 0)"},
            {"count", "N", "Stop after this many programs that the peer accepts (default 1000)"},
            {"shrink", "N", "Shrink and list the first N programs that fail (default 1)"},
            {"record", "SAMPLE", "Write the peer's digests to this file, if no program fails"},
            {"list", "SEED", "Print the whole program of a seed"},
            {"instructions", "DIR",
             "Print docs/instructions.md, with the samples in this folder as the peer's evidence"},
            {"chip", "CHIP", "blackhole or wormhole (default: the peer's chip, or else blackhole)"},
        },
        0,
        0};
    return known;
}

uint64_t number_option(const CommandLine& line, const std::string& name, uint64_t value) {
    for (const std::string& text : line.all(name)) {
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
        if (error != std::errc{} || end != text.data() + text.size()) {
            throw InputError(fmt::format("--{} takes a whole number, not \"{}\"", name, text));
        }
    }
    return value;
}

void print_shrunk(uint64_t seed, const Program& program, const RunOnPeer& peer) {
    const Program shrunk = shrink(program, peer);
    const Comparison comparison = compare(shrunk, peer);
    fmt::print("Seed {} is {}: {}\n{}{}\n", seed, name_of(comparison.verdict()), comparison.cause(shrunk),
               listing_of(shrunk), comparison.differences(shrunk));
    std::fflush(stdout);
}

ExitCode run_campaign(const CommandLine& line) {
    constexpr uint64_t kMostRefusalsAhead = 100;  // beyond it, this peer would never reach the count
    const std::string path = line.all("peer").front();
    const std::optional<Arch> chosen = chosen_chip(line);
    const Arch arch = chosen ? *chosen : chip_of_peer(path);
    Peer library(path, arch);
    const RunOnPeer peer = [&library](const Program& program) { return library.run(program); };
    const uint64_t count = number_option(line, "count", 1000);
    uint64_t to_shrink = number_option(line, "shrink", 1);
    Tally tally;
    std::vector<Record> records;
    for (uint64_t seed = number_option(line, "seed", 0);
         tally.accepted() < count && tally.count(Verdict::Refused) < tally.accepted() + kMostRefusalsAhead; ++seed) {
        const Program program = generate(seed, arch);
        const Comparison comparison = compare(program, peer);
        tally.add(seed, program, comparison);
        const Verdict verdict = comparison.verdict();
        if (verdict == Verdict::Same && line.has("record")) {
            records.push_back(record_of(seed, program, comparison.peers.memory));
        } else if (verdict != Verdict::Same && verdict != Verdict::Refused && to_shrink != 0) {
            --to_shrink;
            print_shrunk(seed, program, peer);
        }
    }
    fmt::print("{}", tally.summary());
    if (tally.accepted() < count) {
        fmt::print("Stopped early, since the peer refuses most programs\n");
        return ExitCode::SimulatorFault;
    }
    if (tally.passed() && line.has("record")) {
        write_sample(line.all("record").front(), records);
    }
    return tally.passed() ? ExitCode::Passed : ExitCode::KernelFault;
}

ExitCode run_tool(const Arguments& arguments) {
    const std::optional<CommandLine> line = parse_command_line(syntax(), arguments);
    if (!line) {
        return ExitCode::Passed;
    }
    if (line->has("peer") && !line->has("list") && !line->has("instructions")) {
        return run_campaign(*line);
    }
    if (line->options.size() == (line->has("chip") ? 2 : 1) && line->has("list")) {
        const Arch arch = chosen_chip(*line).value_or(Arch::Blackhole);
        fmt::print("{}", listing_of(generate(number_option(*line, "list", 0), arch)));
    } else if (line->options.size() == 1 && line->has("instructions")) {
        fmt::print("{}", instruction_page(line->all("instructions").front()));
    } else {
        throw InputError(fmt::format("give --peer, or else --list or --instructions alone\nUsage: {}", syntax().usage));
    }
    return ExitCode::Passed;
}

}  // namespace
}  // namespace tilesim::fuzz

// The SystemC library wants this symbol even from a program that has its own main.
extern "C" int sc_main(int /*argc*/, char** /*argv*/) { return EXIT_FAILURE; }

int main(int argc, char** argv) {
    using tilesim::ExitCode;
    try {
        return static_cast<int>(tilesim::fuzz::run_tool({argv + 1, argv + argc}));
    } catch (const std::exception& error) {
        std::fprintf(stderr, "error: %s\n", error.what());
        const bool is_input = dynamic_cast<const tilesim::InputError*>(&error) != nullptr;
        return static_cast<int>(is_input ? ExitCode::InputFault : ExitCode::SimulatorFault);
    }
}
