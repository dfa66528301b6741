#pragma once

#include <optional>
#include <vector>

#include "sim/run/device.h"

namespace tilesim {

// The workers that the host started together, and how they fared.
struct LaunchRecord {
    enum class Start : uint8_t { GoMessage, Reset, HostWrite };
    enum class End : uint8_t {
        Finished,
        Deadlock,
        CycleLimit,
        Abandoned,   // the host reset the cores, or left
        Unmodelled,  // the simulator failed
        Incidental,  // it was firmware that started up or took a command, and no launch
    };

    struct Worker {
        Coordinate place;
        Cycle start = 0;
        std::optional<Cycle> end;
        std::optional<WordValue> done;  // what tt-metal's firmware makes of its go message at the end
        bool has_resident = false;      // BRISC runs firmware that outlasts the launch
        uint64_t retired = 0;           // by the other cores, before it
    };

    Start started_by = Start::GoMessage;
    bool may_be_boot = false;  // of tt-metal's firmware
    Cycle start = 0;
    Cycle end = 0;
    std::vector<Worker> workers;
};

class LaunchListener {
public:
    virtual ~LaunchListener() = default;

    // The workers from `first_new` on are about to run. It comes again if the host adds more.
    virtual void begin(const LaunchRecord& launch, size_t first_new) = 0;
    // After each slice. True if the cores that are awake provably stay in their loops.
    virtual bool is_stuck() = 0;
    virtual void end(const LaunchRecord& launch, LaunchRecord::End how) = 0;
};

}  // namespace tilesim
