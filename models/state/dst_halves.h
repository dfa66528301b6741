#pragma once

#include <algorithm>
#include <array>

#include "models/state/dst.h"

namespace tilesim {

enum class DstClient : uint8_t { Matrix, Vector, Unpacker, Packer };

// Each half of Dst serves one client at a time.
class DstHalves {
public:
    static constexpr unsigned half_of(unsigned physical_row) { return physical_row / (Dst::kRows / 2); }
    // For a row as instructions number it. No layout moves a row out of its half.
    static constexpr unsigned half_of(unsigned row, bool wide) { return row >= Dst::kRows / (wide ? 4 : 2) ? 1 : 0; }

    // The cycle from which no other client holds the half.
    [[gnu::always_inline]] Cycle free_for(DstClient client, unsigned half) const {
        const auto other = [&](unsigned by) { return held_until_[half][(static_cast<unsigned>(client) + by) % 4]; };
        return std::max({other(1), other(2), other(3)});
    }
    Cycle held_until(DstClient client, unsigned half) const { return held_until_[half][static_cast<unsigned>(client)]; }
    void hold(DstClient client, unsigned half, Cycle until) {
        held_until_[half][static_cast<unsigned>(client)] = until;
    }

    // The vector unit's latest load or store that had to wait. Until it has started, the matrix unit can get to Dst
    // first.
    struct VectorAccess {
        Cycle over_at = 0;  // the cycle after its start, in which the vector unit can take another instruction
        Cycle held_before = 0;
        unsigned half = 0;
        unsigned row = 0;
        unsigned thread = 0;
        bool is_store = false;
    } vector_access;

    // The stores that macros have yet to make in each half, and the cycle of the last: kNever if it counts
    // instructions.
    std::array<uint8_t, 2> scheduled_stores{};
    std::array<Cycle, 2> last_scheduled_store{};

private:
    std::array<std::array<Cycle, 4>, 2> held_until_{};
};

}  // namespace tilesim
