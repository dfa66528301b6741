#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <map>
#include <tuple>

#include "models/pcie/firmware_spec.h"
#include "sim/analysis/profile/profile_files.h"
#include "sim/job/worker_names.h"
#include "sim/toolchain/targets.h"

namespace tilesim {
namespace {

// By Core.
constexpr std::array<std::string_view, kCoreCount> kProcessors = {"BRISC", "TRISC_0", "TRISC_1", "TRISC_2", "NCRISC"};
constexpr std::array<const char*, kCoreCount> kFirmwareZones = {"BRISC-FW", "TRISC-FW", "TRISC-FW", "TRISC-FW",
                                                                "NCRISC-FW"};

// A spreadsheet would take some first characters for a formula's.
std::string cell(std::string text) {
    std::ranges::replace_if(
        text, [](unsigned char c) { return c < ' '; }, ' ');
    if (const size_t first = text.find_first_not_of(' ');
        first != std::string::npos && std::string_view("=+-@").find(text[first]) != std::string_view::npos) {
        text.insert(0, "'");
    }
    return text.find_first_of(",;\"") == std::string::npos ? text
                                                           : '"' + boost::replace_all_copy(text, "\"", "\"\"") + '"';
}

struct Marker {
    Cycle time;
    const Zone* zone;
    const char* type;
};

// Markers of one cycle stay in the order of their nesting.
std::vector<Marker> markers_of(const std::vector<const Zone*>& zones) {
    std::vector<Marker> markers;
    std::vector<const Zone*> open;
    const auto close_until = [&](Cycle time) {
        for (; !open.empty() && open.back()->end < time; open.pop_back()) {
            markers.push_back({open.back()->end, open.back(), "ZONE_END"});
        }
    };
    for (const Zone* zone : zones) {
        constexpr std::array kTypes{"ZONE_START", "TS_DATA", "TS_EVENT", "ZONE_TOTAL"};
        close_until(zone->start + 1);
        markers.push_back({zone->start, zone, kTypes[static_cast<size_t>(zone->kind)]});
        if (zone->kind == Zone::Kind::Scope) {
            open.push_back(zone);
        }
    }
    close_until(kNever);
    std::ranges::stable_sort(markers, {}, &Marker::time);
    return markers;
}

// The vendor's tools take BRISC's zone for the whole launch.
Zone firmware_zone(const Profile& profile, unsigned core) {
    const bool is_brisc = static_cast<Core>(core) == Core::Brisc;
    return {.name = kFirmwareZones[core],
            .start = is_brisc ? profile.start : profile.cores[core].first_instruction,
            .end = is_brisc ? profile.end : std::min(profile.cores[core].last_instruction, profile.end - 1)};
}

class DeviceLog {
public:
    explicit DeviceLog(bool with_trace_ids) : with_trace_ids_(with_trace_ids) {}

    // `zones` are the worker's.
    void add(const Profile& profile, size_t launch, const std::vector<const Zone*>& zones) {
        for (const unsigned core : {0, 4, 1, 2, 3}) {
            if (core != 0 && profile.cores[core].instructions == 0) {
                continue;
            }
            const Zone firmware = firmware_zone(profile, core);
            std::vector<const Zone*> own{&firmware};
            std::ranges::copy_if(zones, std::back_inserter(own), [&](const Zone* zone) {
                return zone->kernel == profile.kernel && zone->core == name_of(static_cast<Core>(core));
            });
            for (const auto& [time, zone, type] : markers_of(own)) {
                const SourceLocation& source = zone->source;
                const size_t timer =
                    timers_.try_emplace({zone->name, source.file, source.line}, timers_.size() + 1).first->second;
                const bool is_event = zone->kind == Zone::Kind::Event;
                rows += fmt::format("0,{},{},{},{},{},{},{},{}{},{},{},{},\n", profile.worker.x, profile.worker.y,
                                    kProcessors[core], is_event ? zone->data : timer, time, is_event ? 0 : zone->data,
                                    launch + 1, with_trace_ids_ ? ",," : "", cell(zone->name), type, source.line,
                                    cell(source.file));
            }
        }
    }

    std::string rows;

private:
    bool with_trace_ids_;
    std::map<std::tuple<std::string, std::string, unsigned>, size_t> timers_;
};

}  // namespace

std::string device_log(const std::vector<LaunchProfile>& launches, const std::vector<Zone>& zones, const ChipSpec& chip,
                       bool with_trace_ids) {
    ByWorker<std::vector<const Zone*>> zones_by_worker;
    for (const Zone& zone : zones) {
        zones_by_worker[zone.worker].push_back(&zone);
    }
    DeviceLog log(with_trace_ids);
    size_t most_workers = 1;
    for (size_t launch = 0; launch < launches.size(); ++launch) {
        most_workers = std::max(most_workers, launches[launch].workers.size());
        for (const Profile& profile : launches[launch].workers) {
            log.add(profile, launch, zones_by_worker[profile.worker]);
        }
    }
    return fmt::format(
        "ARCH: {}, CHIP_FREQ[MHz]: {}{}\n"
        "PCIe slot, core_x, core_y, RISC processor type, timer_id, time[cycles since reset], data, run host ID, {}"
        "zone name, type, source line, source file, meta data\n{}",
        kCompileTargets[chip.arch].long_name, firmware_spec(chip).clock_mhz,
        with_trace_ids ? fmt::format(", Max Compute Cores: {}", most_workers) : "",
        with_trace_ids ? "trace id, trace id counter, " : "", log.rows);
}

}  // namespace tilesim
