#pragma once

#include <vector>

#include "sim/analysis/races/vector_clock.h"

namespace tilesim::races {

// Two steps whose order decides what some bits hold when they are read, and that nothing orders.
struct Conflict {
    Step first;  // in this run
    Step second;
    bool first_writes;
    bool second_writes;
    uint32_t bits;
};

// The accesses to a word, or to a row as one bit, that a later access may still race with.
class ShadowWord {
public:
    // Each adds what it finds to `found`.
    void read(const Moment& now, uint32_t bits, std::vector<Conflict>& found);
    void write(const Moment& now, uint32_t bits, uint32_t changed, std::vector<Conflict>& found);

private:
    struct Use {
        Step step;
        uint32_t bits;
        uint32_t changed = 0;
    };

    std::vector<Use> reads_;           // of the present value
    std::vector<Use> writes_;          // likewise, so any of them gives it
    std::vector<Conflict> contested_;  // between writes; they matter once the bits are read
};

}  // namespace tilesim::races
