#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "sim/run/result.h"

namespace tilesim {

constexpr const char* kReportFileName = "report.json";

// The contents of report.json, which docs/report.md describes.
nlohmann::ordered_json report_of(const RunResult& result, std::string_view chip, const std::filesystem::path& job_file);
std::string report_text(const RunResult& result, std::string_view chip, const std::filesystem::path& job_file);

// The files that a report says its run wrote, itself included. Empty if `report` is not a report of ours.
std::vector<std::string> files_listed_in(const std::filesystem::path& report);

}  // namespace tilesim
