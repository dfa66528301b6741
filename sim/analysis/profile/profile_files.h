// The files of `tilesim profile`, which docs/profile.md describes.
#pragma once

#include "models/spec/chip_spec.h"
#include "sim/analysis/profile/launch_profile.h"
#include "sim/run/result.h"

namespace tilesim {

constexpr const char* kProfileFileName = "profile.json";
constexpr const char* kDeviceLogFileName = "profile_log_device.csv";

// Each launch has the detail of `chosen`, or else of its slowest worker.
std::string profile_json(const std::vector<LaunchProfile>& launches, std::optional<Coordinate> chosen,
                         const RunResult& result, const std::filesystem::path& job_file);

// In the shape of the file that tt-metal's device profiler writes, whose later releases have two trace columns.
std::string device_log(const std::vector<LaunchProfile>& launches, const std::vector<Zone>& zones, const ChipSpec& chip,
                       bool with_trace_ids);

}  // namespace tilesim
