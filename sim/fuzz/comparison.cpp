#include "sim/fuzz/comparison.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

namespace tilesim::fuzz {
namespace {

using Ending = Outcome::Ending;

uint32_t word_at(const Outcome& outcome, size_t offset) {
    uint32_t word = 0;
    std::memcpy(&word, &outcome.memory[offset], sizeof word);
    return word;
}

bool fails_alike(const Program& program, const Comparison& original, const RunOnPeer& peer) {
    Comparison trial{.ours = run_here(program)};
    if (trial.ours.ending != original.ours.ending || trial.ours.message != original.ours.message ||
        !std::ranges::includes(original.ours.findings, trial.ours.findings)) {
        return false;  // spares the peer, which is slow to restart
    }
    trial.peers = peer(program);
    if (trial.verdict() != original.verdict()) {
        return false;
    }
    if (const auto address = original.first_difference(); address && original.verdict() == Verdict::Different) {
        const size_t offset = *address - Program::kMemoryAddress;
        return trial.first_difference() && word_at(trial.ours, offset) == word_at(original.ours, offset) &&
               word_at(trial.peers, offset) == word_at(original.peers, offset);
    }
    return trial.cause(program) == original.cause(program);
}

// Where the `count` groups of joined steps that end at `end` begin.
size_t start_of_groups(const std::vector<Step>& steps, size_t end, size_t count) {
    while (end != 0 && count != 0) {
        count -= steps[--end].joined ? 0 : 1;
    }
    return end;
}

}  // namespace

Verdict Comparison::verdict() const {
    if (peers.ending == Ending::Refused) {
        return Verdict::Refused;
    }
    if (ours.ending == Ending::Refused) {
        return Verdict::Unmodelled;
    }
    if (ours.first_error() != nullptr) {
        return Verdict::Undefined;
    }
    // The generator makes no program that should hang, so two hangs are no agreement.
    const bool finished = ours.ending == Ending::Done && peers.ending == Ending::Done;
    return finished && ours.memory == peers.memory ? Verdict::Same : Verdict::Different;
}

std::optional<uint32_t> Comparison::first_difference() const {
    if (ours.ending != Ending::Done || peers.ending != Ending::Done || ours.memory == peers.memory) {
        return std::nullopt;
    }
    const size_t offset = std::ranges::mismatch(ours.memory, peers.memory).in1 - ours.memory.begin();
    return Program::kMemoryAddress + offset / 4 * 4;
}

std::string Comparison::cause(const Program& program) const {
    switch (verdict()) {
        case Verdict::Same: return {};
        case Verdict::Refused: {
            // The peer's own words follow its clock.
            const size_t start = peers.message.find("ERROR: ");
            return peers.message.substr(start == std::string::npos ? 0 : start);
        }
        case Verdict::Unmodelled: return ours.message.substr(0, ours.message.find(" ("));
        case Verdict::Undefined: return std::string(ours.first_error()->id);
        default: break;
    }
    if (const auto address = first_difference()) {
        return fmt::format("in {}", area_at(program, *address).name);
    }
    return ours.ending == Ending::Done ? "the peer hangs" : peers.ending == Ending::Done ? "we hang" : "both hang";
}

std::string Comparison::differences(const Program& program) const {
    constexpr unsigned kShown = 6;
    std::string text;
    unsigned count = 0;
    for (size_t offset = 0; offset < std::min(ours.memory.size(), peers.memory.size()); offset += 4) {
        if (word_at(ours, offset) != word_at(peers, offset) && ++count <= kShown) {
            text += fmt::format("  {}: ours {:08x}, peer {:08x}\n",
                                describe_address(program, Program::kMemoryAddress + offset), word_at(ours, offset),
                                word_at(peers, offset));
        }
    }
    return count > kShown ? fmt::format("{}  and {} more words\n", text, count - kShown) : text;
}

Comparison compare(const Program& program, const RunOnPeer& peer) { return {run_here(program), peer(program)}; }

Program shrink(Program program, const RunOnPeer& peer) {
    const Comparison original = compare(program, peer);
    // From the end, since later steps depend on earlier ones.
    for (const size_t groups : {32, 8, 3, 1, 2, 1}) {
        for (size_t end = program.steps.size(); end != 0;) {
            const size_t start = start_of_groups(program.steps, end, groups);
            std::vector<Step> before = program.steps;
            program.steps.erase(program.steps.begin() + start, program.steps.begin() + end);
            if (!fails_alike(program, original, peer)) {
                program.steps = std::move(before);
            }
            end = start;
        }
    }
    return program;
}

}  // namespace tilesim::fuzz
