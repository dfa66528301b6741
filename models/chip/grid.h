#pragma once

#include <exception>
#include <memory>
#include <vector>

#include "models/chip/chip.h"
#include "models/noc/noc.h"
#include "models/riscv/decoded_code.h"

namespace tilesim {

// The live tiles and the NoC. Its one SystemC process steps them through a quantum at a time.
class Grid : public sc_core::sc_module {
public:
    Grid(const sc_core::sc_module_name& name, const ChipSpec& spec, std::span<const Coordinate> live);
    ~Grid() override;

    TensixTile& tile(Coordinate worker) const;
    const std::vector<Coordinate>& live() const { return live_; }

    // Makes ready to run through `last`, and says whether there is anything to do. The process pauses the kernel
    // earlier at a watched write or an exception.
    bool resume(Cycle last);
    bool asleep() const { return awake_.empty() && noc.next_due() == kNever; }

    Noc noc;
    std::vector<Chip::WatchedWrite> watched_writes;
    std::exception_ptr failure;
    Coordinate failed_worker;

private:
    SC_HAS_PROCESS(Grid);

    struct Destroy {
        void operator()(TensixTile* tile) const;
    };

    struct Slot {
        std::unique_ptr<TensixTile, Destroy> tile;
        Coordinate place;
        Cycle due = kNever;
        bool is_listed = false;  // in awake_
        bool has_failed = false;
    };

    void run_quantum();
    void run_network(Cycle end);
    void run_window(Cycle first, Cycle second);
    void run_tile(Slot& slot, Cycle last);
    void fail(Coordinate worker, Cycle cycle);
    void end_after(Cycle cycle);
    void refresh(Slot& slot);
    Cycle last_busy_cycle() const;
    Slot& slot_at(Coordinate place) { return slots_[noc.torus(0).index_of(place)]; }

    std::vector<Coordinate> live_;
    DecodedCode decoder_;
    ZeroedMemory tiles_;       // in one piece, so that many get large pages: each window visits them all
    std::vector<Slot> slots_;  // by place
    std::vector<Slot*> awake_;
    sc_core::sc_event due_;
    Cycle last_ = 0;   // of the run
    Cycle limit_ = 0;  // of the quantum
    Cycle failed_at_ = kNever;
    bool pausing_ = false;
};

}  // namespace tilesim
