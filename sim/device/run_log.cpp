#include "sim/device/run_log.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <nlohmann/json.hpp>

#include "sim/job/counts.h"
#include "sim/job/files.h"
#include "sim/run/report.h"

namespace tilesim {

namespace {

using Json = nlohmann::ordered_json;

constexpr int kSummaryVersion = 1;

// Kernels' names are the user's, and a spreadsheet must not take one for a formula.
std::string csv_text(const std::string& text) {
    const bool is_formula = text.find_first_of("=+-@\t\r") == 0;
    return fmt::format("\"{}{}\"", is_formula ? "'" : "", boost::replace_all_copy(text, "\"", "\"\""));
}

}  // namespace

std::string launch_report_text(const RunResult& result, std::string_view chip, uint64_t number,
                               const LaunchRecord& launch, const std::vector<std::string>& kernels,
                               const std::string& failure) {
    constexpr std::array kStarts{"go message", "reset", "command"};
    Json report = report_of(result, chip, {});
    report["launch"] = {{"number", number},
                        {"started_by", kStarts[static_cast<size_t>(launch.started_by)]},
                        {"start", launch.start},
                        {"kernels", kernels},
                        {"not_modelled", failure.empty() ? Json() : Json(failure)}};
    return report.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

RunLog::RunLog(std::filesystem::path folder) : folder_(std::move(folder)) {
    if (!folder_.empty()) {
        list_.open(folder_ / "launches.csv");
        list_ << "launch,status,start,cycles,cores,errors,warnings,kernels\n";
    }
}

std::vector<ReportedFinding> RunLog::add(const Entry& launch, const RunResult& result) {
    const uint64_t cycles = result.cycles.value_or(0);
    const auto count_in = [&](Tally& tally) {
        if (tally.last_launch != launch.number) {
            tally = {tally.launches + 1, tally.cycles + cycles,
                     tally.launches == 0 ? launch.number : tally.first_launch, launch.number};
        }
    };
    count_in(all_);
    count_in(kernels_[launch.kernels.empty() ? "" : launch.kernels.front()]);
    failures_ += launch.status == "pass" ? 0 : 1;
    seconds_ += result.simulation_seconds;

    std::vector<ReportedFinding> fresh;
    size_t errors = 0;
    for (const ReportedFinding& finding : result.findings) {
        const bool is_error = finding.is_error() && !finding.declared;
        const std::string place = finding.source.file.empty()
                                      ? finding.thread
                                      : fmt::format("{}:{}", finding.source.file, finding.source.line);
        Tally& tally = findings_[{is_error ? "error" : "warning", finding.rule, finding.kernel, place}];
        count_in(tally);
        errors += is_error ? 1 : 0;
        if (tally.first_launch == launch.number) {
            fresh.push_back(finding);
        }
    }
    list_ << fmt::format("{},{},{},{},{},{},{},{}\n", launch.number, launch.status, launch.start, cycles,
                         launch.workers, errors, result.findings.size() - errors,
                         csv_text(fmt::to_string(fmt::join(launch.kernels, " "))))
          << std::flush;
    return fresh;
}

std::string RunLog::finish(std::string_view chip) {
    Json summary{{"version", kSummaryVersion},
                 {"chip", chip},
                 {"launches", all_.launches},
                 {"failed_launches", failures_},
                 {"cycles", all_.cycles},
                 {"simulation_seconds", seconds_},
                 {"first_launch_without_files", first_without_files_ ? Json(*first_without_files_) : Json()},
                 {"kernels", Json::array()},
                 {"findings", Json::array()}};
    std::vector<std::pair<std::string, Tally>> kernels(kernels_.begin(), kernels_.end());
    std::ranges::stable_sort(kernels, std::greater(), [](const auto& kernel) { return kernel.second.cycles; });
    for (const auto& [name, tally] : kernels) {
        summary["kernels"].push_back({{"name", name.empty() ? Json() : Json(name)},
                                      {"launches", tally.launches},
                                      {"cycles", tally.cycles},
                                      {"first_launch", tally.first_launch}});
    }
    size_t errors = 0;
    for (const auto& [key, tally] : findings_) {
        const auto& [severity, rule, kernel, place] = key;
        errors += severity == "error" ? 1 : 0;
        summary["findings"].push_back({{"rule", rule},
                                       {"severity", severity},
                                       {"kernel", kernel},
                                       {"where", place},
                                       {"launches", tally.launches},
                                       {"first_launch", tally.first_launch}});
    }
    std::string text = fmt::format(
        "{} launch{}{}, {}, {}, {}", with_commas(all_.launches), all_.launches == 1 ? "" : "es",
        failures_ == 0 ? "" : fmt::format(" ({} failed)", with_commas(failures_)), counted(all_.cycles, "cycle"),
        counted(errors, "error"), counted(findings_.size() - errors, "warning"));
    if (!folder_.empty()) {
        write_atomically(folder_ / "summary.json", {summary.dump(2, ' ', false, Json::error_handler_t::replace), "\n"});
        text += "\n  reports: " + display_path(folder_);
    }
    return text;
}

}  // namespace tilesim
