#include "sim/run/hang/raisers.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "sim/job/counts.h"

namespace tilesim {

namespace {

using Route = SignalLog::Route;
using Places = std::set<Coordinate, RowByRow>;

template <typename Wanted>
Places ends_of(const SignalLog& log, Coordinate Route::*end, const Wanted& wanted) {
    Places places;
    for (const Route& route : log.routes()) {
        if (route.from != route.to && wanted(route)) {
            places.insert(route.*end);
        }
    }
    return places;
}

bool run_the_same(const Standstill& one, const Standstill& other) {
    return one.launch.stage->name == other.launch.stage->name &&
           one.launch.stage->programs == other.launch.stage->programs;
}

// Of the workers that raise a word, those that are behind. One that is like them and has yet to raise this address
// anywhere is furthest behind.
Places laggards(const Raisers& raisers, const Places& senders, const Standstill& waiter,
                std::span<const Standstill> tiles) {
    Places behind;
    const Standstill* model = tile_at(raisers.received.front()->from, tiles);
    for (const Standstill& tile : tiles) {
        if (&tile != &waiter && model != nullptr && run_the_same(tile, *model) && !senders.contains(tile.worker())) {
            behind.insert(tile.worker());
        }
    }
    // One sender among many that run its code and wait for it is a multicast, and not a count that is short.
    const bool is_count = raisers.received.size() > 1 || (model != nullptr && !run_the_same(waiter, *model));
    if (!behind.empty() && is_count) {
        return behind;
    }
    behind.clear();
    const auto count_of = [](const Route* route) { return route->signals.count; };
    const uint64_t fewest = count_of(std::ranges::min(raisers.received, {}, count_of));
    for (const Route* route : raisers.received) {
        if (count_of(route) == fewest) {
            behind.insert(route->from);
        }
    }
    return behind;
}

}  // namespace

const Standstill* tile_at(Coordinate worker, std::span<const Standstill> tiles) {
    const auto found = std::ranges::find(tiles, worker, &Standstill::worker);
    return found == tiles.end() ? nullptr : &*found;
}

Raisers raisers_of(const Standstill& waiter, uint32_t address, std::span<const Standstill> tiles,
                   const SignalLog& log) {
    const Coordinate self = waiter.worker();
    Raisers raisers;
    for (const Route& route : log.routes()) {
        if (route.address == address && route.to == self && route.from != self) {
            raisers.received.push_back(&route);
        } else if (route.address == address && tile_at(route.to, tiles) == nullptr) {
            raisers.strays.push_back(&route);
        }
    }
    const Places senders = ends_of(log, &Route::from, [&](const Route& route) { return route.address == address; });
    // Before its first signal, a sender shows by its other dealings with the waiter, or by its signals to others.
    const std::array guesses{raisers.received.empty() ? Places() : laggards(raisers, senders, waiter, tiles),
                             ends_of(log, &Route::to, [&](const Route& route) { return route.from == self; }),
                             ends_of(log, &Route::from, [&](const Route& route) { return route.to == self; }), senders};
    for (const Places& guess : guesses) {
        for (const Coordinate place : raisers.suspects.empty() ? guess : Places()) {
            if (const Standstill* tile = tile_at(place, tiles); tile != nullptr && tile != &waiter) {
                raisers.suspects.push_back(tile);
            }
        }
    }
    if (raisers.suspects.empty()) {
        for (const Standstill& tile : tiles) {
            if (&tile != &waiter && (tiles.size() == 2 || !run_the_same(tile, waiter))) {
                raisers.suspects.push_back(&tile);
            }
        }
    }
    return raisers;
}

std::string advice_on(const Raisers& raisers) {
    uint64_t signals = 0;
    std::vector<Coordinate> senders;
    for (const Route* route : raisers.received) {
        signals += route->signals.count;
        senders.push_back(route->from);
    }
    const std::string history =
        senders.empty() ? "No core has raised this word in this launch."
                        : fmt::format("This word has had {} from {}.", counted(signals, "signal"), cores_text(senders));
    if (!raisers.strays.empty()) {
        return fmt::format("{} Core {} has raised its address on {}, which runs nothing: check the coordinates.",
                           history, place_name(raisers.strays.front()->from), place_name(raisers.strays.front()->to));
    }
    return history +
           " Compare the number of waits with the number of signals, the semaphore's id and the coordinates on both "
           "sides, and check that a reset of the word cannot overtake a signal.";
}

}  // namespace tilesim
