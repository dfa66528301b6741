#include "sim/analysis/races/races_json.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "sim/job/worker_names.h"

namespace tilesim::races {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kRacesVersion = 1;

Json with_source(Json object, const SourceLocation& source) {
    object["file"] = source.file.empty() ? Json() : Json(source.file);
    object["line"] = source.file.empty() ? Json() : Json(source.line);
    return object;
}

Json object_of(const RacingAccess& access) {
    return with_source({{"who", access.who},
                        {"action", access.action},
                        {"instruction", access.instruction},
                        {"cycle", access.step.cycle},
                        {"pc", access.step.origin.pc}},
                       access.source);
}

}  // namespace

std::string races_json(std::span<const Race> races, const SweepOptions& options, const SweepResult& swept,
                       const std::vector<std::string>& replay, const RunResult& result) {
    Json list = Json::array();
    for (const Race& race : races) {
        std::vector<std::string> workers;
        std::ranges::transform(race.workers, std::back_inserter(workers), place_name);
        list.push_back({{"kind", race.kind},
                        {"subject", race.subject},
                        {"kernel", race.kernel.empty() ? Json() : Json(race.kernel)},
                        {"on", workers},
                        {"count", race.count},
                        {"first", object_of(race.first)},
                        {"second", object_of(race.second)},
                        {"advice", race.advice}});
    }
    Json smallest;
    if (const std::optional<Witness>& witness = swept.smallest) {
        smallest = with_source({{"delay", Json::parse(witness->delay.json())},
                                {"change", witness->change},
                                {"race", witness->race ? Json(*witness->race) : Json()},
                                {"command", replay}},
                               witness->source);
    }
    const Json sweep{{"seed", options.seed},
                     {"runs", swept.runs},
                     {"ran_out_of_time", swept.ran_out_of_time},
                     {"smallest", smallest}};
    const Json root{{"version", kRacesVersion}, {"status", result.status_name()}, {"races", list}, {"sweep", sweep}};
    return root.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace tilesim::races
