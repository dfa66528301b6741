#include "sim/regress/case_runner.h"

#include <fmt/format.h>

#include <algorithm>

#include "models/events/unmodelled.h"
#include "sim/job/node.h"
#include "sim/regress/twin.h"
#include "sim/run/output_folder.h"
#include "sim/toolchain/dependencies.h"

namespace tilesim {

namespace fs = std::filesystem;

namespace {

constexpr Cycle kMostTracedCycles = 200'000;  // a kernel that never ends must not fill the disk

struct KnownFailure {
    std::string reason;
    int exit_code = 1;
    std::vector<std::string> says;
};

std::optional<KnownFailure> read_known_failure(const Node& node) {
    if (!node.is_object()) {
        return node ? std::optional(KnownFailure{node.text()}) : std::nullopt;
    }
    node.allow_keys({"reason", "exit_code", "says"});
    KnownFailure known{node.required("reason").text()};
    known.exit_code = node["exit_code"] ? node["exit_code"].integer(1, 3) : 1;
    for (const Node& phrase : node["says"].items()) {
        known.says.push_back(phrase.text());
    }
    return known;
}

// Where lines break is no part of what a text says.
std::string on_one_line(std::string text) {
    std::ranges::replace(text, '\n', ' ');
    text.erase(std::unique(text.begin(), text.end(), [](char a, char b) { return a == ' ' && b == ' '; }), text.end());
    return text;
}

void judge_known_failure(const KnownFailure& known, Record& record) {
    if (!record.is_red()) {
        record.outcome = Outcome::UnexpectedPass;
        record.message = fmt::format("it passes, so remove its known_failure ({})", known.reason);
        return;
    }
    const std::string said = on_one_line(record.message + " " + record.details);
    const auto unsaid = std::ranges::find_if(
        known.says, [&](const std::string& phrase) { return said.find(on_one_line(phrase)) == std::string::npos; });
    if (exit_code_of(record.outcome) != known.exit_code) {
        record.message += fmt::format(" (not the known failure, whose exit code is {})", known.exit_code);
    } else if (unsaid != known.says.end()) {
        record.message += fmt::format(" (not the known failure, which says {})", in_quotes(*unsaid));
    } else if (record.outcome != Outcome::Crashed) {
        record = {.outcome = Outcome::KnownFailure, .measured = record.measured, .message = known.reason};
    }
}

Measurement measure(const RunResult& result) {
    Measurement measured{result.cycles.value_or(0)};
    for (const Output& output : result.outputs) {
        std::string_view bits = output.raw_bytes;
        std::string shape;
        if (output.tensor) {
            const std::span<const float> cells = output.tensor->values();
            bits = {reinterpret_cast<const char*>(cells.data()), cells.size_bytes()};
            shape = to_text(output.tensor->shape());
        }
        measured.outputs[output.name] = digest(shape + digest(bits)).substr(0, 16);
    }
    return measured;
}

std::string headline(const RunResult& result) {
    if (result.status == RunResult::Status::Hang || result.assertion) {
        return result.assertion ? "assertion failed: " + result.assertion->text : "hang: " + result.hang_message;
    }
    std::vector<std::string> causes;
    for (const ReportedFinding& finding : result.findings) {
        const std::string cause = "error " + finding.rule;
        if (finding.is_error() && !finding.declared && std::ranges::count(causes, cause) == 0) {
            causes.push_back(cause);
        }
    }
    for (const std::string& rule : result.missing_findings) {
        causes.push_back("no finding " + rule);
    }
    for (const Output& output : result.outputs) {
        if (output.comparison && output.comparison->wrong > 0) {
            causes.push_back(
                fmt::format("{}: {} of {} wrong", output.name, output.comparison->wrong, output.comparison->total));
        }
    }
    return fmt::to_string(fmt::join(causes, "; "));
}

Record record_of_error(Outcome outcome, const std::string& text) {
    const size_t line_end = text.find('\n');
    return {.outcome = outcome,
            .message = text.substr(0, line_end),
            .details = line_end == std::string::npos ? "" : text.substr(line_end + 1) + "\n"};
}

}  // namespace

Record run_case(const fs::path& job_file, const Overrides& overrides, const Toolchain& toolchain,
                const Describe& describe) {
    std::optional<KnownFailure> known;
    Record record;
    try {
        Document document(job_file, read_job_text(job_file));
        for (const std::string& each : overrides) {
            document.set(each);
        }
        known = read_known_failure(Node(document)["known_failure"]);
        const Node same_as = Node(document)["same_as"];
        const std::optional<Twin> twin = same_as ? std::optional(Twin(same_as)) : std::nullopt;
        const auto run_with = [&](const Overrides& more, const std::string& preface) {
            Overrides all = overrides;
            all.insert(all.end(), more.begin(), more.end());
            const Job job = read_job(job_file, all);
            RunResult result = run(PreparedJob(job, toolchain));
            if (result.status != RunResult::Status::Pass) {
                record.outcome = Outcome::Failed;
                record.message = preface + on_one_line(headline(result));
                record.details = describe(result);
            }
            return result;
        };
        const RunResult result = run_with({}, "");
        record.measured = measure(result);
        if (twin && !record.is_red()) {
            const RunResult other = run_with(twin->overrides(), fmt::format("with {}: ", twin->name()));
            if (!record.is_red()) {
                record.message = twin->disagreement(result, other);
                record.outcome = record.message.empty() ? Outcome::Passed : Outcome::Failed;
            }
        }
    } catch (const InputError& error) {
        record = record_of_error(Outcome::BadInput, error.what());
    } catch (const Unmodelled& error) {
        record = record_of_error(Outcome::Unmodelled, error.what());
    } catch (const std::exception& error) {
        record = record_of_error(Outcome::Crashed, fmt::format("error in tilesim: {}", error.what()));
    }
    if (known) {
        judge_known_failure(*known, record);
    }
    return record;
}

void trace_case(const fs::path& job_file, const Overrides& overrides, const std::vector<std::string>& formats,
                const fs::path& folder) {
    try {
        Job job = read_job(job_file, overrides);
        if (!job.trace.any()) {
            std::ranges::for_each(formats, [&](const std::string& format) { job.trace.add_format(format); });
        }
        if (job.trace.last_cycle == kNever) {
            job.trace.last_cycle = job.trace.first_cycle + kMostTracedCycles;
        }
        run_into_folder(job, {.explains_failure = true}, folder);
    } catch (const std::exception&) {
        // The case has its verdict already, and the folder holds whatever was finished.
    }
}

}  // namespace tilesim
