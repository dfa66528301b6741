#pragma once

#include <unordered_map>

#include "models/events/observer.h"
#include "models/events/wait.h"
#include "sim/job/worker_names.h"

namespace tilesim {

// Which workers have raised which words of others' L1, by an atomic or a short write.
class SignalLog {
public:
    struct Route {
        Coordinate from;
        Coordinate to;
        uint32_t address;
        Tally signals;
    };

    // Observes one worker.
    class Sender final : public Observer {
    public:
        Sender(SignalLog& log, Coordinate worker) : log_(log), worker_(worker) {}

        Interests interests() const override { return interest::kSignals; }
        using Observer::on;
        void on(const NocSignalled& event) override { log_.note(worker_, event); }

    private:
        SignalLog& log_;
        Coordinate worker_;
    };

    void clear() {
        routes_.clear();
        places_.clear();
    }
    const std::vector<Route>& routes() const { return routes_; }  // in the order of their first use

private:
    static constexpr size_t kMostRoutes = 1 << 16;  // a kernel may also move its data in short writes

    void note(Coordinate from, const NocSignalled& event) {
        const uint64_t key = uint64_t{event.address} << 32 | uint64_t{from.x} << 24 | from.y << 16 |
                             event.target.x << 8 | event.target.y;
        if (routes_.size() < kMostRoutes && places_.try_emplace(key, routes_.size()).second) {
            routes_.push_back({from, event.target, event.address});
        }
        if (const auto place = places_.find(key); place != places_.end()) {
            routes_[place->second].signals.note(event.cycle, event.cause.origin);
        }
    }

    std::vector<Route> routes_;
    std::unordered_map<uint64_t, size_t> places_;
};

}  // namespace tilesim
