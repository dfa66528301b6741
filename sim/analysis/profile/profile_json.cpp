#include <nlohmann/json.hpp>

#include "sim/analysis/profile/profile_files.h"
#include "sim/job/worker_names.h"

namespace tilesim {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kProfileVersion = 1;

Json name_or_null(std::string_view name) { return name.empty() ? Json() : Json(name); }

Json object_of(const Shares& shares) {
    Json object = Json::object();
    for (const auto& [name, cycles] : shares) {
        object[std::string(name)] = cycles;
    }
    return object;
}

template <typename Reason>
Json object_of(const CyclesBy<Reason>& tally) {
    return {{"cycles", tally.total()}, {"busy", tally.busy()}, {"stalls", object_of(stalls_in(tally))}};
}

Json with_figures(Json object, const Cost& cost) {
    object["core"] = name_of(cost.core);
    object["on_core"] = object_of(cost.on_core);
    object["on_thread"] = object_of(cost.on_thread);
    object["units"] = object_of(engines_in(cost.on_engines));
    return object;
}

Json object_of(const Profile& profile) {
    const Bottleneck bottleneck = bottleneck_of(profile);
    Json object{{"name", name_or_null(profile.kernel)},
                {"finished", profile.finished},
                {"start", profile.start},
                {"cycles", profile.cycles()},
                {"startup", profile.startup_cycles()},
                {"bottleneck", name_or_null(bottleneck.limit ? name_of(*bottleneck.limit) : "")},
                {"sentence", bottleneck.sentence},
                {"critical_path", object_of(critical_path_of(profile))}};
    for (unsigned engine = 0; engine < kEngineCount; ++engine) {
        object["units"][std::string(name_of(static_cast<Engine>(engine)))] = profile.engines[engine];
    }
    for (unsigned thread = 0; thread < kThreadCount; ++thread) {
        object["threads"][std::string(thread_name(thread))] = object_of(profile.threads[thread]);
    }
    for (unsigned core = 0; core < kCoreCount; ++core) {
        object["cores"][std::string(name_of(static_cast<Core>(core)))] = object_of(profile.cores[core].cycles);
    }
    object["calls"] = Json::array();
    object["lines"] = Json::array();
    for (const Cost& call : profile.calls) {
        object["calls"].push_back(with_figures(
            {{"name", name_or_null(call.call)}, {"in_kernel", call.in_kernel}, {"calls", call.calls}}, call));
    }
    for (const Cost& line : profile.lines) {
        object["lines"].push_back(with_figures({{"file", line.file}, {"line", line.line}}, line));
    }
    return object;
}

Json list_of(const std::vector<Load>& loads) {
    Json list = Json::array();
    for (const Load& load : loads) {
        list.push_back({{"name", load.name}, {"bytes", load.bytes}, {"cycles", load.cycles}});
    }
    return list;
}

Json object_of(const LaunchProfile& launch, std::optional<Coordinate> chosen) {
    Json object = object_of(launch.of(chosen));
    object["on"] = place_name(launch.of(chosen).worker);
    for (const Profile& profile : launch.workers) {
        const std::optional<Limit> limit = bottleneck_of(profile).limit;
        object["by_core"].push_back({{"on", place_name(profile.worker)},
                                     {"name", name_or_null(profile.kernel)},
                                     {"cycles", profile.own_cycles()},
                                     {"bottleneck", name_or_null(limit ? name_of(*limit) : "")},
                                     {"units", object_of(engines_in(profile.engines))},
                                     {"bytes_read", profile.bytes_moved(false)},
                                     {"bytes_written", profile.bytes_moved(true)}});
    }
    object["dram"] = list_of(launch.channels);
    object["links"] = list_of(launch.links);
    return object;
}

}  // namespace

std::string profile_json(const std::vector<LaunchProfile>& launches, std::optional<Coordinate> chosen,
                         const RunResult& result, const std::filesystem::path& job_file) {
    Json file{{"version", kProfileVersion},
              {"job", std::filesystem::absolute(job_file).lexically_normal().string()},
              {"status", result.status_name()}};
    for (const LaunchProfile& launch : launches) {
        file["kernels"].push_back(object_of(launch, chosen));
    }
    return file.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace tilesim
