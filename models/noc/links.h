#pragma once

#include <deque>
#include <functional>
#include <vector>

#include "models/noc/routes.h"

namespace tilesim {

struct Timing;

// The links between routers. A packet takes the free cycles of each link on its route, first come first served.
// Times are those at which a packet's first flit is at a router, had its flits stayed together.
class Links {
public:
    struct Trip {
        unsigned noc;
        Coordinate from;
        Coordinate to;
        Cycle head;
        uint32_t flits;
    };

    Links(Coordinate grid_size, const Timing& timing);

    // Each is called in the order of `now`, which no head precedes. This one returns the head's time at the end.
    Cycle carry(const Trip& trip, Coordinate initiator, Cycle now);
    // It names each place that the rectangle covers.
    void spread(const Trip& trip, const Rectangle& area, Cycle now,
                const std::function<void(Coordinate, Cycle)>& reach);

private:
    struct Span {
        Cycle from;
        Cycle until;
    };

    void share(Cycle now);
    Cycle travel(const Trip& trip, Cycle now);
    void cross(Trip& trip, Axis axis, Cycle now);

    Coordinate size_;
    Cycle hop_;
    std::vector<std::vector<Span>> taken_;  // by NoC, axis and the router that the link leaves
    Cycle empty_from_ = 0;
    // One tile's traffic passes its own ports, which are slower than any link. So while all packets are one
    // initiator's, they are only noted, and take their links if another initiator's packet joins them.
    std::optional<Coordinate> sole_initiator_;
    std::deque<std::pair<Cycle, Trip>> noted_;  // with when each has passed
};

}  // namespace tilesim
