#include "sim/analysis/profile/launch_profile.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "models/noc/routes.h"
#include "models/spec/timing.h"
#include "sim/job/workers.h"

namespace tilesim {

namespace {

// A resource that is this busy over a whole launch, start-up included, is what holds it up.
constexpr Cycle kLimitingPercent = 70;

using Bytes = std::map<std::string, uint64_t>;

void add_route(Coordinate at, Coordinate end, const Traffic& traffic, const ChipSpec& chip, Bytes& links) {
    const Torus torus{.size = chip.grid_size, .noc = traffic.noc};
    for (const Axis axis : {torus.first_axis(), other(torus.first_axis())}) {
        while (at.*axis != end.*axis && torus.holds(end)) {
            const Coordinate from = std::exchange(at, torus.next(at, axis));
            links[fmt::format("NoC {} from {} to {}", traffic.noc, place_name(from), place_name(at))] += traffic.bytes;
        }
    }
}

std::vector<Load> loads_of(const Bytes& bytes, uint64_t bytes_per_100_cycles) {
    std::vector<Load> loads;
    for (const auto& [name, count] : bytes) {
        loads.push_back({name, count, 100 * count / bytes_per_100_cycles});
    }
    std::ranges::stable_sort(loads, std::greater(), &Load::bytes);
    return loads;
}

void add_loads(LaunchProfile& launch, const ChipSpec& chip) {
    Bytes channels;
    Bytes links;
    for (const Profile& profile : launch.workers) {
        for (const Traffic& traffic : profile.traffic) {
            if (const std::optional<size_t> channel = channel_at(traffic.remote, chip)) {
                channels[fmt::format("DRAM channel {}", *channel)] += traffic.bytes;
            }
            traffic.is_write ? add_route(profile.worker, traffic.remote, traffic, chip, links)
                             : add_route(traffic.remote, profile.worker, traffic, chip, links);
        }
    }
    launch.channels = loads_of(channels, chip.timing->dram_bytes_per_100_cycles);
    launch.links = loads_of(links, uint64_t{100} * chip.timing->noc_bytes_per_cycle);
}

}  // namespace

const Profile& LaunchProfile::slowest() const { return *std::ranges::max_element(workers, {}, &Profile::own_cycles); }

const Profile& LaunchProfile::of(std::optional<Coordinate> worker) const {
    const auto found = std::ranges::find(workers, worker, &Profile::worker);
    return found == workers.end() ? slowest() : *found;
}

std::string LaunchProfile::sentence() const {
    const Profile& fastest = *std::ranges::min_element(workers, {}, &Profile::own_cycles);
    std::string text =
        fmt::format("The slowest core is {}, and the fastest, {}, takes {} of its time.", place_name(slowest().worker),
                    place_name(fastest.worker), percentage(fastest.own_cycles(), slowest().own_cycles()));
    const Load* busiest = nullptr;
    for (const std::vector<Load>* loads : {&channels, &links}) {
        busiest = !loads->empty() && (busiest == nullptr || loads->front().cycles > busiest->cycles) ? &loads->front()
                                                                                                     : busiest;
    }
    if (busiest == nullptr) {
        return text;
    }
    return text + fmt::format(" Bandwidth is {}the limit: the busiest part, {}, needs {} of the launch for its bytes.",
                              100 * busiest->cycles >= kLimitingPercent * cycles() ? "" : "not ", busiest->name,
                              percentage(busiest->cycles, cycles()));
}

std::vector<LaunchProfile> launches_of(std::vector<Profile> profiles, const ChipSpec& chip) {
    std::ranges::stable_sort(profiles, {}, &Profile::start);
    std::vector<LaunchProfile> launches;
    for (Profile& profile : profiles) {
        if (launches.empty() || launches.back().workers.front().start != profile.start) {
            launches.emplace_back();
        }
        launches.back().workers.push_back(std::move(profile));
    }
    for (LaunchProfile& launch : launches) {
        add_loads(launch, chip);
    }
    return launches;
}

}  // namespace tilesim
