// Puts a critical path into one sentence.
#include <fmt/format.h>

#include <algorithm>

#include "sim/analysis/profile/profile.h"

namespace tilesim {
namespace {

std::string phrase_for(Limit limit, const Profile& profile) {
    switch (limit) {
        case Limit::Brisc: return "the RISC-V code on brisc, the writer's core";
        case Limit::Trisc0: return "the unpack thread's RISC-V code on trisc0";
        case Limit::Trisc1: return "the math thread's RISC-V code on trisc1";
        case Limit::Trisc2: return "the pack thread's RISC-V code on trisc2";
        case Limit::Ncrisc: return "the RISC-V code on ncrisc, the reader's core";
        case Limit::UnpackThread: return "the unpack thread's synchronisation and set-up";
        case Limit::MathThread: return "the math thread's synchronisation and set-up";
        case Limit::PackThread: return "the pack thread's synchronisation and set-up";
        case Limit::Unpackers: return "unpacking";
        case Limit::Matrix: return "the matrix unit";
        case Limit::Vector: return "the vector unit";
        case Limit::Packer: return "the packer";
        case Limit::Scalar: return "the scalar unit";
        case Limit::Config: return "the configuration unit";
        case Limit::Mover: return "the mover";
        case Limit::NocReads: return fmt::format("reading from {} over the NoC", profile.reads_dram ? "DRAM" : "L1");
        case Limit::NocWrites: return fmt::format("writing to {} over the NoC", profile.writes_dram ? "DRAM" : "L1");
        case Limit::OtherWorkers: return "waiting for signals from other cores";
        case Limit::Startup: break;
    }
    return "start-up";
}

Cycle cycles_of(Limit limit, const Cost& cost) {
    if (!cost.in_kernel && cost.call.empty()) {
        return 0;
    }
    Cycle cycles = 0;
    if (limit == limit_of(cost.core)) {
        const auto first = cost.on_core.cycles.begin();
        cycles = std::accumulate(first, first + static_cast<unsigned>(CoreUse::FifoFull), Cycle{0});
    } else if (limit == Limit::NocReads || limit == Limit::NocWrites) {
        cycles = cost.on_core[limit == Limit::NocReads ? CoreUse::NocRead : CoreUse::NocWrite];
    } else if (limit == Limit::OtherWorkers) {
        cycles = cost.on_core[CoreUse::L1Word];
    } else {
        for (unsigned engine = 0; engine < kEngineCount; ++engine) {
            cycles += limit_of(static_cast<Engine>(engine)) == limit ? cost.on_engines[engine] : 0;
        }
    }
    return cycles;
}

// Names the kernel's code that has more than half of the limit's work, if any has.
std::string chief_user(Limit limit, const Profile& profile) {
    Cycle total = 0;
    for (const Cost& call : profile.calls) {
        total += cycles_of(limit, call);
    }
    const auto chief =
        std::ranges::find_if(profile.calls, [&](const Cost& call) { return 2 * cycles_of(limit, call) > total; });
    if (chief == profile.calls.end()) {
        return "";
    }
    return ", mostly in " + (chief->call.empty() ? "the kernel's own statements" : chief->call);
}

}  // namespace

Bottleneck bottleneck_of(const Profile& profile) {
    const auto cycles = [&](Limit limit) { return profile.critical_path[static_cast<unsigned>(limit)]; };
    const Cycle length = profile.path_cycles();
    if (length == 0) {
        return {{}, "There is no bottleneck, as no kernel did any work."};
    }
    std::vector<Limit> limits;
    for (unsigned limit = 0; limit < static_cast<unsigned>(Limit::Startup); ++limit) {
        limits.push_back(static_cast<Limit>(limit));
    }
    std::ranges::stable_sort(limits, std::greater(), cycles);

    const Limit first = limits[0];
    const std::string opening = profile.finished
                                    ? "The"
                                    : fmt::format("The job did not finish, but up to its last progress at cycle {} the",
                                                  fmt::group_digits(profile.start + profile.startup_cycles() + length));
    std::string sentence;
    if (2 * cycles(first) > length) {
        sentence =
            fmt::format("{} bottleneck is {}{}, with {} of the critical path", opening, phrase_for(first, profile),
                        chief_user(first, profile), percentage(cycles(first), length));
    } else {
        const auto part = [&](Limit limit) {
            return fmt::format("{} ({})", phrase_for(limit, profile), percentage(cycles(limit), length));
        };
        sentence = fmt::format("{} critical path has no single bottleneck: its largest parts are {} and {}", opening,
                               part(first), part(limits[1]));
    }
    return {first, sentence + "."};
}

}  // namespace tilesim
