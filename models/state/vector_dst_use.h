#pragma once

#include <array>

#include "models/state/dst.h"

namespace tilesim {

// What the matrix unit must know of the vector unit's use of Dst. Each half of Dst serves one client at a time.
struct VectorDstUse {
    static constexpr unsigned half_of(unsigned physical_row) { return physical_row / (Dst::kRows / 2); }

    // False if nothing below concerns an access in this cycle.
    bool matters_at(Cycle now) const { return now < free_from || scheduled_stores != std::array<uint8_t, 2>{}; }

    Cycle free_from = 0;  // the later of the two halves
    std::array<Cycle, 2> half_free_from{};
    std::array<uint8_t, 2> scheduled_stores{};  // that macros have yet to make, by half

    // The latest SFPSTORE that waited for a multiply-add. The instruction after it does not wait with it.
    struct {
        Cycle cycle = kNever;
        unsigned thread = 0;
        unsigned row = 0;
    } stalled_store;
};

}  // namespace tilesim
