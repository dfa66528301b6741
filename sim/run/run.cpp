#include "sim/run/run.h"

#include <algorithm>

#include "sim/job/diagnosis.h"
#include "sim/run/checks/state_checks.h"
#include "sim/run/launch_sequence.h"

namespace tilesim {

namespace {

// How far the second run of a failed job goes. It is several times slower, and a hang must be reported at once.
constexpr uint64_t kExplainedCycles = 2'000'000;
constexpr uint64_t kExplainedCyclesOfHang = 200'000;

bool has_failed(const RunResult& result) {
    const auto is_wrong = [](const Output& output) { return output.comparison && output.comparison->wrong > 0; };
    const auto is_surprise = [](const ReportedFinding& finding) { return finding.is_error() && !finding.declared; };
    return std::ranges::any_of(result.outputs, is_wrong) || std::ranges::any_of(result.findings, is_surprise) ||
           !result.missing_findings.empty();
}

void diagnose_mismatches(const Job& job, std::vector<Output>& outputs) {
    for (Output& output : outputs) {
        if (output.comparison && output.comparison->wrong > 0) {
            const auto buffer = std::ranges::find_if(
                job.buffers, [&](const Buffer& each) { return each.is_output && each.name == output.name; });
            output.comparison->diagnosis = diagnose(
                job, *buffer, output.tensor ? *output.tensor : tensor_of_bytes(output.raw_bytes), *output.comparison);
        }
    }
}

// Runs are repeatable, so a second one with every check sees what the first did.
void explain_failure(const PreparedJob& prepared, const ProgressCallback& on_progress, RunResult& result) {
    const bool has_hung = result.status == RunResult::Status::Hang;
    const uint64_t limit = std::min(cycle_limit(prepared), has_hung ? kExplainedCyclesOfHang : kExplainedCycles);
    const RunResult again = run_on_chip(prepared, {.on_progress = on_progress}, Checks::All, limit);
    std::ranges::copy_if(again.findings, std::back_inserter(result.findings),
                         [](const ReportedFinding& finding) { return needs_all_checks(finding.rule); });
    if (has_hung && again.cycles == result.cycles) {
        result.hang_message = again.hang_message;
        result.hang_advice = again.hang_advice;
        result.hang_chain = again.hang_chain;
    }
    result.checks = again.cycles == result.cycles ? "all" : "partial";
}

}  // namespace

Checks level_of(const Job& job) {
    return job.checks == Checks::Auto && std::ranges::any_of(job.expect_findings, needs_all_checks) ? Checks::All
                                                                                                    : job.checks;
}

RunResult run(const PreparedJob& prepared, const RunOptions& options) {
    const Checks level = level_of(prepared.job());
    RunResult result = options.peer ? run_on_peer(prepared, options, *options.peer)
                                    : run_on_chip(prepared, options, level, cycle_limit(prepared));
    if (result.status == RunResult::Status::Pass && has_failed(result)) {
        result.status = RunResult::Status::Fail;
        diagnose_mismatches(prepared.job(), result.outputs);
    }
    if (options.explains_failure && !options.peer && level == Checks::Auto &&
        result.status != RunResult::Status::Pass) {
        explain_failure(prepared, options.on_progress, result);
    }
    return result;
}

}  // namespace tilesim
