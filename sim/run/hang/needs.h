// What a waiting core, thread or unit needs, and from whom.
#pragma once

#include "sim/run/checks/state_checks.h"
#include "sim/run/hang/loop_watch.h"

namespace tilesim {

// The tile at the end of a run that did not finish.
struct Standstill {
    Launch launch;
    const StateChecks& checks;
    LoopWatch& device;
    SyncState sync;
    std::vector<Wait> waits;
    bool has_neighbours = false;  // in its launch

    Coordinate worker() const { return launch.stage->plan.worker; }
    // A core together with its Tensix thread, such as "math" or "the reader".
    std::string party(Core core) const;
};

struct Need {
    // How likely the mistake is to lie here, when the waits form a cycle.
    enum class Suspicion : uint8_t { Bank, Signal, Pages, Room, NeverDone };

    std::string what;  // such as "a SrcA bank"
    std::optional<Core> from;
    std::string advice;
    Suspicion suspicion = Suspicion::Signal;
    std::vector<std::pair<std::string, Tally>> last_acts;
    std::optional<unsigned> cb;
    bool is_end_of_kernel = false;    // firmware waits for it
    std::optional<uint32_t> l1_word;  // that another worker may raise
    bool is_semaphore = false;        // that word is one of tt-metal's
};

// Any one of them may end the wait. Empty if the wait is only for the party's own earlier work.
std::vector<Need> needs_of(const Wait& wait, const Standstill& tile);

}  // namespace tilesim
