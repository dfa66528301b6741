#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "models/events/observer.h"
#include "models/events/wait.h"
#include "models/sched/delay_source.h"
#include "models/spec/chip_spec.h"

namespace tilesim {

class TensixTile;

// A chip as its host sees it: the worker tile, the other workers' L1, DRAM and the NoC between them.
// Chips may follow one another in a process, but only one exists at a time.
class Chip {
public:
    explicit Chip(const ChipSpec& spec);
    ~Chip();

    // The observer must outlive the chip's last run.
    void attach(Observer& observer);
    void inject(DelaySource& delays);  // likewise

    // Host accesses take no simulated time. They throw std::out_of_range where nothing answers.
    void write(Coordinate tile, uint64_t address, std::span<const uint8_t> bytes);
    void read(Coordinate tile, uint64_t address, std::span<uint8_t> bytes);

    // Makes run() return in the cycle in which this word of the worker's L1 is written. Replaces the previous word.
    void stop_on_write(uint32_t address);

    // Advances by at most `cycles`. Returns false once nothing more can happen without the host: a finished program
    // or a deadlock. Throws Unmodelled, after which the chip can still be read but not run.
    bool run(Cycle cycles);

    Cycle now() const;

    // What each core that is out of reset, and each thread that has work, is doing.
    std::vector<Wait> waits();
    SyncState sync_state() const;

    TensixTile& worker_tile();  // for a debugger

private:
    class Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace tilesim
