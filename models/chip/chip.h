#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "models/events/observer.h"
#include "models/events/wait.h"
#include "models/noc/endpoint.h"
#include "models/sched/delay_source.h"
#include "models/spec/chip_spec.h"

namespace tilesim {

class TensixTile;

// A chip as its host sees it: the workers, DRAM and the NoCs between them. All coordinates are those of NoC 0.
// Chips may follow one another in a process, but only one exists at a time.
class Chip {
public:
    // A write to a word that was given to stop_on_write().
    struct WatchedWrite {
        Coordinate tile;
        Cycle cycle;
    };

    // The `live` workers get a Tensix tile, and the others are plain L1. The spec must outlive the chip.
    // Whatever takes a worker throws std::out_of_range for one that is not live.
    Chip(const ChipSpec& spec, std::span<const Coordinate> live);
    explicit Chip(const ChipSpec& spec) : Chip(spec, {&spec.worker, 1}) {}
    ~Chip();

    const ChipSpec& spec() const;
    std::span<const Coordinate> live() const;  // row after row

    // Each must outlive the chip's last run. One tile's events come in cycle order, but those of two tiles do not.
    void attach(Coordinate worker, Observer& observer);
    void inject(Coordinate worker, DelaySource& delays);
    void plug(Coordinate place, Endpoint& endpoint);

    // Host accesses take no simulated time. They throw std::out_of_range where nothing answers.
    void write(Coordinate tile, uint64_t address, std::span<const uint8_t> bytes);
    void read(Coordinate tile, uint64_t address, std::span<uint8_t> bytes);

    // The place that a host's request on this NoC names. It is translated if the spec says so.
    Coordinate place_of(Coordinate address, unsigned noc = 0) const;
    // The workers that a broadcast on this NoC reaches. Spans run in the NoC's direction, and may wrap.
    std::vector<Coordinate> receivers(Coordinate start, Coordinate end, unsigned noc = 0) const;

    // Makes run() return when this word of the worker's L1 is written. Each worker has one such word.
    // With one live worker it returns in that cycle, and with several a fixed few later, as others may be ahead.
    void stop_on_write(Coordinate worker, uint32_t address);
    std::span<const WatchedWrite> watched_writes() const;  // of the last run(), in cycle order

    // Advances by at most `cycles`. Returns false once nothing more can happen without the host: a finished program
    // or a deadlock. Throws Unmodelled, after which the chip can still be read but not run.
    bool run(Cycle cycles);
    Coordinate failed_worker() const;  // the one that threw

    Cycle now() const;

    // What each core that is out of reset, and each thread that has work, is doing.
    std::vector<Wait> waits(Coordinate worker);
    SyncState sync_state(Coordinate worker) const;
    bool is_asleep(Coordinate worker) const;  // until a packet or the host wakes it
    bool has_packets_in_flight() const;

    TensixTile& tile(Coordinate worker);  // for a debugger

    // The same for the spec's own worker.
    void attach(Observer& observer) { attach(spec().worker, observer); }
    void inject(DelaySource& delays) { inject(spec().worker, delays); }
    void stop_on_write(uint32_t address) { stop_on_write(spec().worker, address); }
    std::vector<Wait> waits() { return waits(spec().worker); }
    SyncState sync_state() const { return sync_state(spec().worker); }
    TensixTile& worker_tile() { return tile(spec().worker); }

private:
    class Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace tilesim
