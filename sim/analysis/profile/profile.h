// Where one launch's cycles went. docs/profile.md defines each figure.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/analysis/profile/reasons.h"

namespace tilesim {

// What some code cost on one core, and in the Tensix instructions that it pushed.
struct Cost {
    Core core = Core::Host;
    std::string file;  // empty outside the kernel
    unsigned line = 0;
    std::string call;  // empty for the kernel's own statements and for firmware
    bool in_kernel = false;

    uint64_t calls = 0;
    CyclesBy<CoreUse> on_core;
    CyclesBy<Stall> on_thread;  // never NoInstruction, which no code is to blame for
    std::array<Cycle, kEngineCount> on_engines{};
};

struct CoreProfile {
    CyclesBy<CoreUse> cycles;
    uint64_t instructions = 0;  // without those of the polling rounds that it slept through
    Cycle first_instruction = 0;
    Cycle last_instruction = 0;
};

// The bytes that a worker has moved to or from one place. A multicast counts once, for its far corner.
struct Traffic {
    Coordinate remote;
    uint8_t noc;
    bool is_write;
    uint64_t bytes = 0;
};

// One worker's part in a launch.
struct Profile {
    std::string kernel;  // empty unless the job has `kernels`
    bool finished = false;
    Cycle start = 0;
    Cycle end = 0;
    Coordinate worker;
    Cycle signalled_end = 0;  // when it last wrote a word that signals completion, if it has

    std::array<CoreProfile, kCoreCount> cores;
    std::array<CyclesBy<Stall>, kThreadCount> threads;
    std::array<Cycle, kEngineCount> engines{};
    std::vector<Cost> calls;  // by core and API call, the dearest first
    std::vector<Cost> lines;  // by core and line of the kernel, likewise

    std::array<Cycle, kLimitCount> critical_path{};  // start-up is last
    bool reads_dram = false;
    bool writes_dram = false;
    std::vector<Traffic> traffic;

    uint64_t bytes_moved(bool by_writes) const {
        return std::accumulate(traffic.begin(), traffic.end(), uint64_t{0}, [=](uint64_t sum, const Traffic& each) {
            return sum + (each.is_write == by_writes ? each.bytes : 0);
        });
    }
    Cycle own_cycles() const { return (signalled_end == 0 ? end : signalled_end) - start; }
    Cycle cycles() const { return end - start; }
    Cycle startup_cycles() const { return critical_path.back(); }
    Cycle path_cycles() const { return std::accumulate(critical_path.begin(), critical_path.end() - 1, Cycle{0}); }
};

struct Bottleneck {
    std::optional<Limit> limit;  // the largest part of the critical path, start-up aside
    std::string sentence;
};
Bottleneck bottleneck_of(const Profile& profile);

// The reasons that have any cycles, the largest first.
using Shares = std::vector<std::pair<std::string_view, Cycle>>;
Shares stalls_in(const CyclesBy<CoreUse>& tally);
Shares stalls_in(const CyclesBy<Stall>& tally);
Shares critical_path_of(const Profile& profile);  // without start-up
Shares engines_in(const std::array<Cycle, kEngineCount>& engines);

std::string percentage(Cycle part, Cycle whole);

}  // namespace tilesim
