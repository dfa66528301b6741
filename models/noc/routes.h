// The geometry of the NoCs. Each is a torus with one-way links, and NoC 1 runs against NoC 0.
#pragma once

#include <optional>

#include "models/spec/basics.h"

namespace tilesim {

constexpr unsigned kNocs = 2;

using Axis = uint8_t Coordinate::*;
constexpr Axis kX = &Coordinate::x;
constexpr Axis kY = &Coordinate::y;
constexpr Axis other(Axis axis) { return axis == kX ? kY : kX; }

// Where a broadcast goes. Its spans run in the direction of its NoC, and may wrap.
struct Rectangle {
    // The quadrant from `corner` on: with the NoC's direction along an axis, or against it.
    struct Exclusion {
        Coordinate corner;
        bool onwards_x;
        bool onwards_y;
    };

    Coordinate start;
    Coordinate end;
    Axis major = kX;
    std::optional<Exclusion> exclusion;
};

// One NoC. All places are in the coordinates of NoC 0.
struct Torus {
    bool holds(Coordinate place) const { return place.x < size.x && place.y < size.y; }
    unsigned index_of(Coordinate place) const { return place.y * size.x + place.x; }

    // A unicast packet moves along this axis, turns once, and moves along the other.
    Axis first_axis() const { return noc == 0 ? kX : kY; }

    unsigned distance(Coordinate from, Coordinate to, Axis axis) const {
        const int ahead = noc == 0 ? to.*axis - from.*axis : from.*axis - to.*axis;
        return ahead < 0 ? ahead + size.*axis : ahead;
    }
    unsigned hops(Coordinate from, Coordinate to) const { return distance(from, to, kX) + distance(from, to, kY); }

    Coordinate next(Coordinate place, Axis axis) const {
        uint8_t& line = place.*axis;
        const int last = size.*axis - 1;
        line = noc == 0 ? (line == last ? 0 : line + 1) : (line == 0 ? last : line - 1);
        return place;
    }

    bool spans(const Rectangle& area, Coordinate place, Axis axis) const {
        return distance(area.start, place, axis) <= distance(area.start, area.end, axis);
    }
    bool covers(const Rectangle& area, Coordinate place) const {
        const auto is_beyond = [&](Axis axis, bool onwards) {
            const uint8_t corner = area.exclusion->corner.*axis;
            return onwards == (noc == 0) ? place.*axis >= corner : place.*axis <= corner;
        };
        return spans(area, place, kX) && spans(area, place, kY) &&
               !(area.exclusion && is_beyond(kX, area.exclusion->onwards_x) &&
                 is_beyond(kY, area.exclusion->onwards_y));
    }

    // A broadcast moves along its major axis to the start of the span, then along the other, and branches into
    // each line of the rectangle. These are the hops to one place, along the other axis, and to the farthest place.
    unsigned hops(Coordinate from, const Rectangle& area, Coordinate to) const {
        return distance(from, area.start, area.major) + distance(from, to, other(area.major)) +
               distance(area.start, to, area.major);
    }
    unsigned trunk_hops(Coordinate from, const Rectangle& area) const {
        const Axis minor = other(area.major);
        const bool starts_inside = spans(area, from, minor) && from.*minor != area.start.*minor;
        return starts_inside ? size.*minor - 1 : distance(from, area.end, minor);
    }
    unsigned depth(Coordinate from, const Rectangle& area) const {
        return distance(from, area.start, area.major) + trunk_hops(from, area) +
               distance(area.start, area.end, area.major);
    }

    Coordinate size;
    unsigned noc;
};

}  // namespace tilesim
