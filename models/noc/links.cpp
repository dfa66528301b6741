#include "models/noc/links.h"

#include <algorithm>

#include "models/spec/timing.h"

namespace tilesim {

Links::Links(Coordinate grid_size, const Timing& timing) : size_(grid_size), hop_(timing.noc_hop) {}

Cycle Links::carry(const Trip& trip, Coordinate initiator, Cycle now) {
    if (now >= empty_from_) {
        sole_initiator_ = initiator;
    }
    if (sole_initiator_ != initiator) {
        share(now);
        return travel(trip, now);
    }
    while (!noted_.empty() && noted_.front().first <= now) {
        noted_.pop_front();
    }
    const Cycle head = trip.head + hop_ * Torus{size_, trip.noc}.hops(trip.from, trip.to);
    noted_.emplace_back(head + trip.flits, trip);
    empty_from_ = std::max(empty_from_, head + trip.flits);
    return head;
}

void Links::spread(const Trip& trip, const Rectangle& area, Cycle now,
                   const std::function<void(Coordinate, Cycle)>& reach) {
    share(now);
    const Torus torus{size_, trip.noc};
    const Axis minor = other(area.major);
    Trip trunk = trip;
    while (trunk.from.*area.major != area.start.*area.major) {
        cross(trunk, area.major, now);
    }
    for (unsigned left = torus.trunk_hops(trip.from, area);; --left) {
        for (Trip branch = trunk; torus.spans(area, trunk.from, minor); cross(branch, area.major, now)) {
            if (torus.covers(area, branch.from)) {
                reach(branch.from, branch.head);
            }
            if (branch.from.*area.major == area.end.*area.major) {
                break;
            }
        }
        if (left == 0) {
            return;
        }
        cross(trunk, minor, now);
    }
}

void Links::share(Cycle now) {
    taken_.resize(size_t{kNocs} * 2 * size_.x * size_.y);
    sole_initiator_.reset();
    for (; !noted_.empty(); noted_.pop_front()) {
        travel(noted_.front().second, now);
    }
}

Cycle Links::travel(const Trip& trip, Cycle now) {
    const Axis first = Torus{size_, trip.noc}.first_axis();
    Trip rest = trip;
    for (const Axis axis : {first, other(first)}) {
        while (rest.from.*axis != rest.to.*axis) {
            cross(rest, axis, now);
        }
    }
    return rest.head;
}

// Moves the trip's start to the next router.
void Links::cross(Trip& trip, Axis axis, Cycle now) {
    const Torus torus{size_, trip.noc};
    std::vector<Span>& taken = taken_[(torus.index_of(trip.from) * kNocs + trip.noc) * 2 + (axis == kY ? 1 : 0)];
    const auto ending_from = [&taken](Cycle cycle) {
        return std::ranges::find_if(taken, [cycle](const Span& span) { return span.until >= cycle; });
    };
    taken.erase(taken.begin(), ending_from(now));
    const Cycle length = trip.flits + 1;  // with the header
    Span joined{trip.head, trip.head + length};
    const auto first = ending_from(trip.head);
    auto end = first;
    for (; end != taken.end() && end->from < joined.until; ++end) {
        joined.until += end->until - std::max(end->from, trip.head);
        joined.from = std::min(joined.from, end->from);
    }
    taken.insert(taken.erase(first, end), joined);
    trip.head = joined.until - length + hop_;
    trip.from = torus.next(trip.from, axis);
    empty_from_ = std::max(empty_from_, joined.until + hop_);
}

}  // namespace tilesim
