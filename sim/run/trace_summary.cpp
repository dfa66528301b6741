#include "sim/run/trace_summary.h"

#include <fmt/core.h>

#include "sim/trace/trace_text.h"

namespace tilesim {

namespace {

// Like the rest of a trace, the title names no folder but the job's own.
RunSummary summary_of_job(const PreparedJob& prepared) {
    const std::filesystem::path file = std::filesystem::absolute(prepared.job().file).lexically_normal();
    RunSummary summary{.title = file.parent_path().filename() / file.filename()};
    for (const ChipLaunch& launch : prepared.launches()) {
        for (const Stage& stage : launch.stages) {
            RunSummary::Kernel kernel{.name = stage.name, .worker = stage.plan.worker};
            for (const L1Buffer& place : stage.plan.l1_buffers) {
                kernel.buffers.push_back({place.buffer->name, place.address, place.bytes});
            }
            summary.kernels.push_back(std::move(kernel));
        }
    }
    return summary;
}

}  // namespace

RunSummary summary_for_traces(const PreparedJob& prepared, const RunResult& result) {
    RunSummary summary = summary_of_job(prepared);
    summary.status = result.status_name();
    if (result.status == RunResult::Status::Hang) {
        summary.ending.push_back(result.hang_message);
    }
    for (const ReportedWait& wait : result.waits) {
        summary.ending.push_back(fmt::format("{}{} {} {}",
                                             result.names_workers ? "on " + cores_text(wait.workers) + ", " : "",
                                             wait.who, wait.what, short_place(wait.source)));
    }
    if (result.assertion) {
        summary.ending.push_back(fmt::format("{} {}", result.assertion->text, short_place(result.assertion->source)));
    }
    for (const Zone& zone : result.zones) {
        if (zone.kind == Zone::Kind::Scope) {
            summary.zones.push_back(
                {zone.core, zone.name, short_place(zone.source), zone.start, zone.end, zone.worker});
        }
    }
    return summary;
}

RunSummary summary_for_traces(const PreparedJob& prepared, const Unmodelled& error) {
    RunSummary summary = summary_of_job(prepared);
    summary.status = "not modelled";
    summary.ending.emplace_back(error.what());
    return summary;
}

}  // namespace tilesim
