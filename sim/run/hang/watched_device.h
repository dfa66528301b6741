#pragma once

#include "sim/run/checks/check.h"
#include "sim/run/chip_device.h"
#include "sim/run/hang/loop_proof.h"

namespace tilesim {

// Our chip, which also counts as stuck when the cores that are awake provably stay in their loops.
class WatchedDevice : public ChipDevice {
public:
    explicit WatchedDevice(Chip& chip) : ChipDevice(chip), chip_(chip) {}

    void begin(const Launch& launch);
    Progress advance(Coordinate tile, std::span<const WordValue> done, uint64_t clock_limit) override;

    // A core that can never reach the end of its kernel, while the tile is still busy.
    std::optional<Core> runaway() const { return runaway_; }
    // As Chip::waits, with the words that each running core polls.
    std::vector<Wait> waits();
    // Nothing if reading the word has an effect, or if it changes with time.
    std::optional<uint32_t> steady_word(Core core, uint32_t address);

private:
    Surroundings surroundings_of(Core core);
    bool signals_the_end(uint32_t address) const;
    bool is_deadlocked(const std::vector<Wait>& waits);
    std::optional<Core> find_runaway(const std::vector<Wait>& waits);

    Chip& chip_;
    Launch launch_;
    SyncState sync_;
    Cycle next_look_ = 0;
    Cycle next_search_ = 0;
    std::optional<Core> runaway_;
};

}  // namespace tilesim
