#pragma once

#include "sim/run/checks/check.h"
#include "sim/run/chip_device.h"
#include "sim/run/hang/loop_proof.h"

namespace tilesim {

// Proves that the cores of one worker that are awake stay in their loops.
class LoopWatch : public ChipDevice {
public:
    explicit LoopWatch(Chip& chip) : ChipDevice(chip), chip_(chip) {}

    void begin(const Launch& launch, Cycle first_search);
    // Unless something comes from another worker.
    bool is_deadlocked();
    // A search that fails is long, so they get rarer.
    bool finds_runaway();

    // A core that can never reach the end of its kernel, while the tile is still busy.
    std::optional<Core> runaway() const { return runaway_; }
    // As Chip::waits, with the words that each running core polls.
    std::vector<Wait> waits();
    // Nothing if reading the word has an effect, or if it changes with time.
    std::optional<uint32_t> steady_word(Core core, uint32_t address);

private:
    Surroundings surroundings_of(Core core);
    bool signals_the_end(uint32_t address) const;
    Coordinate worker() const { return launch_.stage->plan.worker; }
    std::optional<Core> find_runaway(const std::vector<Wait>& waits);

    Chip& chip_;
    Launch launch_;
    SyncState sync_;
    Cycle next_search_ = 0;
    std::optional<Core> runaway_;
};

}  // namespace tilesim
