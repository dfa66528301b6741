#pragma once

#include <map>

#include "sim/diff/steps.h"

namespace tilesim {

// The first differences in some registers.
struct FirstDifferences {
    std::optional<Difference> paired;
    std::optional<Difference> alone;  // by an instruction that one run lacks
};

// Follows what one lane writes in both runs.
class DataComparison {
public:
    void pair(const LaneStep& a, const LaneStep& b);
    void alone(unsigned side, const LaneStep& step);
    void finish();

    FirstDifferences data;  // in SrcA, SrcB and the LRegs
    FirstDifferences dst;

private:
    using Place = std::pair<DataWrite::Space, uint32_t>;
    struct Content {
        TraceValues values{};
        bool valid = true;
    };
    struct Change {
        Content before;
        Content after;
        bool has_values = false;
    };
    using Changes = std::map<Place, Change>;
    // It may yet turn out to have moved rather than to be missing from the other run.
    struct Stray {
        unsigned side;
        uint64_t key;
        TraceSite site;
        Changes changes;
    };

    bool is_done(DataWrite::Space space) { return first_in(space).paired.has_value(); }
    FirstDifferences& first_in(DataWrite::Space space) { return space == DataWrite::Space::Dst ? dst : data; }
    Changes apply(unsigned side, const LaneStep& step, bool lists_changes = true);
    void compare(const Both<const Changes*>& changes, const Both<const TraceSite*>& sites);
    void give_up_oldest_stray();

    Both<std::map<Place, Content>> contents_;
    std::deque<Stray> strays_;
};

}  // namespace tilesim
