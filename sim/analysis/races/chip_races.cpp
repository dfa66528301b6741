#include "sim/analysis/races/chip_races.h"

#include <algorithm>

namespace tilesim::races {

ChipRaces::ChipRaces(const Job& job, const std::vector<Coordinate>& workers, RunOptions& options)
    : names_workers_(job.workers().size() > 1), workers_(workers) {
    for (const Coordinate worker : workers) {
        finders_.emplace_back(*job.chip).attach_to(options, worker);
    }
}

std::vector<Race> ChipRaces::races() const {
    std::vector<Race> all;
    for (const RaceFinder& finder : finders_) {
        for (const Race& race : finder.races()) {
            const auto same = std::ranges::find_if(all, [&](const Race& each) { return is_repeat(each, race); });
            if (same == all.end()) {
                all.push_back(race);
            } else {
                same->count += race.count;
                same->workers.push_back(race.workers.front());
            }
        }
    }
    return all;
}

std::vector<Delay> ChipRaces::places() const {
    std::vector<Delay> all;
    for (size_t index = 0; index < finders_.size(); ++index) {
        for (Delay delay : finders_[index].places()) {
            delay.worker = names_workers_ ? std::optional(workers_[index]) : std::nullopt;
            all.push_back(std::move(delay));
        }
    }
    return all;
}

}  // namespace tilesim::races
