#include "sim/run/report.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "sim/job/files.h"
#include "sim/job/worker_names.h"

namespace tilesim {

namespace {

using Json = nlohmann::ordered_json;

constexpr int kReportVersion = 1;

// JSON has no NaN or infinity, so those are strings.
Json number(double value) { return std::isfinite(value) ? Json(value) : Json(fmt::format("{}", value)); }

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json source_of(const SourceLocation& source) {
    if (source.file.empty()) {
        return {};
    }
    return {{"file", source.file},
            {"line", source.line},
            {"function", text_or_null(source.function)},
            {"in_kernel", source.in_kernel}};
}

Json names_of(const std::vector<Coordinate>& workers) {
    Json names = Json::array();
    std::ranges::transform(workers, std::back_inserter(names), place_name);
    return names;
}

Json describe(const ReportedFinding& finding) {
    return {{"rule", finding.rule},
            {"severity", finding.severity},
            {"confidence", finding.confidence},
            {"message", finding.message},
            {"advice", finding.advice},
            {"cycle", finding.cycle},
            {"thread", finding.thread},
            {"pc", finding.pc},
            {"instruction", finding.instruction},
            {"source", source_of(finding.source)},
            {"api_call", text_or_null(finding.source.api_call)},
            {"count", finding.count},
            {"declared", finding.declared},
            {"kernel", text_or_null(finding.kernel)},
            {"on", names_of(finding.workers)}};
}

Json describe(const ReportedWait& wait) {
    return {{"who", wait.who},
            {"what", wait.what},
            {"released_by", text_or_null(wait.released_by)},
            {"pc", wait.pc ? Json(*wait.pc) : Json()},
            {"source", source_of(wait.source)},
            {"api_call", text_or_null(wait.source.api_call)},
            {"on", names_of(wait.workers)}};
}

Json describe(const PrintedLine& line) {
    return {{"text", line.text},
            {"core", line.core},
            {"kernel", text_or_null(line.kernel)},
            {"clock", line.clock},
            {"source", source_of(line.source)},
            {"on", place_name(line.worker)}};
}

Json describe(const Zone& zone) {
    constexpr std::array kKinds{"scope", "data", "event", "total"};
    return {{"name", zone.name},
            {"kind", kKinds[static_cast<size_t>(zone.kind)]},
            {"core", zone.core},
            {"kernel", text_or_null(zone.kernel)},
            {"start", zone.start},
            {"end", zone.end},
            {"data", zone.kind == Zone::Kind::Scope ? Json() : Json(zone.data)},
            {"source", source_of(zone.source)},
            {"on", place_name(zone.worker)}};
}

Json describe(const WrongValue& value) {
    return {{"index", value.index},
            {"actual", number(value.actual)},
            {"expected", number(value.expected)},
            {"allowed",
             value.allowed ? Json::array({number(value.allowed->first), number(value.allowed->second)}) : Json()}};
}

Json describe(const Diagnosis& diagnosis) {
    const ErrorMap& map = diagnosis.map;
    return {{"verdict", name_of(diagnosis.verdict)},
            {"message", diagnosis.message},
            {"orders", diagnosis.orders},
            {"map", {{"cell", {map.cell_rows, map.cell_columns}}, {"lines", map.lines}}}};
}

Json files_of(const ProgramFiles& programs) {
    Json files;
    for (const auto& [core, file] : programs) {
        files[core] = std::filesystem::absolute(file).string();
    }
    return files;
}

Json describe(const KernelResult& kernel) {
    Json workers = Json::array();
    for (const WorkerResult& worker : kernel.workers) {
        workers.push_back({{"on", place_name(worker.place)},
                           {"kernel", text_or_null(worker.name)},
                           {"cycles", worker.cycles ? Json(*worker.cycles) : Json()},
                           {"programs", worker.programs == kernel.programs ? Json() : files_of(worker.programs)}});
    }
    return {{"name", text_or_null(kernel.name)},
            {"cycles", kernel.cycles ? Json(*kernel.cycles) : Json()},
            {"programs", files_of(kernel.programs)},
            {"cores", workers}};
}

template <typename Item>
Json list_of(const std::vector<Item>& items) {
    Json list = Json::array();
    for (const Item& item : items) {
        list.push_back(describe(item));
    }
    return list;
}

Json describe_output(const Output& output) {
    Json described{{"file", output.file_name()}, {"shape", output.shape}, {"comparison", nullptr}};
    if (const auto& comparison = output.comparison) {
        described["comparison"] = {{"total", comparison->total},
                                   {"wrong", comparison->wrong},
                                   {"largest_error", number(comparison->largest_error)},
                                   {"first_wrong", list_of(comparison->first_wrong)},
                                   {"correlation", comparison->correlation ? number(*comparison->correlation) : Json()},
                                   {"diagnosis", comparison->diagnosis ? describe(*comparison->diagnosis) : Json()}};
    }
    return described;
}

}  // namespace

Json report_of(const RunResult& result, std::string_view chip, const std::filesystem::path& job_file) {
    Json report{
        {"version", kReportVersion},
        {"tilesim", TILESIM_VERSION},
        {"job", job_file.empty() ? Json() : Json(std::filesystem::absolute(job_file).lexically_normal().string())},
        {"chip", chip},
        {"peer", result.peer ? Json(result.peer->string()) : Json()},
        {"status", result.status_name()},
        {"cycles", result.cycles ? Json(*result.cycles) : Json()},
        {"simulation_seconds", result.simulation_seconds},
        {"findings", list_of(result.findings)},
        {"missing_findings", result.missing_findings},
        {"checks", result.checks},
        {"hang", nullptr},
        {"assertion", result.assertion ? describe(*result.assertion) : Json()},
        {"prints", list_of(result.prints)},
        {"zones", list_of(result.zones)},
        {"zones_dropped", result.zones_dropped},
        {"outputs", Json::object()},
        {"kernels", list_of(result.kernels)},
        {"programs", result.kernels.empty() ? Json() : files_of(result.kernels.back().programs)},
        {"files", result.files}};
    if (result.status == RunResult::Status::Hang) {
        report["hang"] = {{"message", result.hang_message},
                          {"advice", text_or_null(result.hang_advice)},
                          {"chain", list_of(result.hang_chain)},
                          {"waits", list_of(result.waits)}};
    }
    for (const Output& output : result.outputs) {
        report["outputs"][output.name] = describe_output(output);
    }
    return report;
}

std::string report_text(const RunResult& result, std::string_view chip, const std::filesystem::path& job_file) {
    return report_of(result, chip, job_file).dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::vector<std::string> files_listed_in(const std::filesystem::path& report) {
    try {
        const Json old = Json::parse(read_file(report));
        return old.contains("tilesim") ? old.at("files").get<std::vector<std::string>>() : std::vector<std::string>();
    } catch (const std::exception&) {
        return {};
    }
}

}  // namespace tilesim
