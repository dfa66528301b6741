#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "sim/run/result.h"

namespace tilesim {

constexpr const char* kReportFileName = "report.json";

// The text of report.json, which docs/report.md describes.
std::string report_text(const RunResult& result, std::string_view chip, const std::filesystem::path& job_file);

// The files that a report says its run wrote, itself included. Empty if `report` is not a report of ours.
std::vector<std::string> files_listed_in(const std::filesystem::path& report);

}  // namespace tilesim
