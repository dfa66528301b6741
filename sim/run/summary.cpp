#include "sim/run/summary.h"

#include <fmt/color.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <functional>
#include <span>

#include "sim/job/files.h"
#include "sim/job/worker_names.h"
#include "sim/run/text.h"

namespace tilesim {

namespace {

// A tensor's value is an integer of up to 32 bits, or else a float, whose own shortest digits are enough.
std::string briefly(double value) {
    return value == std::trunc(value) && std::abs(value) <= UINT32_MAX ? fmt::to_string(value)
                                                                       : fmt::to_string(static_cast<float>(value));
}

constexpr size_t kFindingsShown = 8;
constexpr size_t kStatesShown = 6;
constexpr size_t kRightOutputsShown = 16;  // a capture has some for each core
constexpr size_t kFilesShown = 40;

// The line's text with no indent, or nothing if the file is not on this machine.
std::string source_text(const SourceLocation& source) {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(source.file, ignored)) {
        return "";
    }
    std::ifstream file(source.file);
    std::string line;
    for (unsigned number = 0; number < source.line; ++number) {
        if (!std::getline(file, line)) {
            return "";
        }
    }
    line = printable(line);
    line.erase(line.find_last_not_of(' ') + 1).erase(0, line.find_first_not_of(' '));
    return line.substr(0, 200);
}

class Summary {
public:
    Summary(bool colour, bool names_workers) : colour_(colour), names_workers_(names_workers) {}

    std::string text;

    // An unrolled loop breaks one rule at many addresses, so findings that share a source line share an entry.
    void add_findings(const std::vector<ReportedFinding>& findings) {
        std::vector<ReportedFinding> entries;
        for (const ReportedFinding& finding : findings) {
            const auto same = std::ranges::find_if(entries, [&](const ReportedFinding& entry) {
                return entry.rule == finding.rule && entry.kernel == finding.kernel && entry.thread == finding.thread &&
                       entry.source.line == finding.source.line && entry.source.file == finding.source.file;
            });
            if (same == entries.end()) {
                entries.push_back(finding);
            } else {
                same->count += finding.count;
                std::ranges::copy_if(finding.workers, std::back_inserter(same->workers),
                                     [&](Coordinate worker) { return std::ranges::count(same->workers, worker) == 0; });
            }
        }
        std::stable_partition(entries.begin(), entries.end(), std::mem_fn(&ReportedFinding::is_error));
        for (size_t i = 0; i < entries.size(); ++i) {
            (entries[i].is_error() ? errors_ : warnings_) += entries[i].declared ? 0 : 1;
            if (i < kFindingsShown) {
                add_finding(entries[i]);
            }
        }
        if (entries.size() > kFindingsShown) {
            text += fmt::format("{} in the report\n\n", counted(entries.size() - kFindingsShown, "more finding"));
        }
    }

    void add_hang(const RunResult& result) {
        const std::string lead = wrapped("hang: ", printable(result.hang_message));
        text += paint("hang", fmt::terminal_color::red) + lead.substr(lead.find(':'));
        for (const ReportedWait& link : result.hang_chain) {
            text += wrapped("  ", on(link.workers, ", ") + printable(link.who + " " + link.what));
            add_source(link.source, 4);
        }
        text += result.hang_advice.empty() ? "" : wrapped("  advice: ", printable(result.hang_advice));
        text += result.hang_chain.empty() ? "" : "\n";
        size_t width = 0;
        for (const ReportedWait& wait : result.waits) {
            width = std::max(width, wait.who.size());
        }
        const std::vector<Coordinate>* heading = nullptr;
        size_t headings = 0;
        for (const ReportedWait& wait : result.waits) {
            if (names_workers_ && (heading == nullptr || *heading != wait.workers)) {
                heading = &wait.workers;
                if (++headings > kStatesShown && &wait != &result.waits.back()) {
                    text += headings == kStatesShown + 1 ? "the report has the other cores\n" : "";
                } else {
                    text += on(wait.workers, ":\n");
                }
            }
            if (headings > kStatesShown && &wait != &result.waits.back()) {
                continue;
            }
            text += wrapped(fmt::format("  {:{}}  ", wait.who, width),
                            wait.what + (wait.released_by.empty() ? "" : "; that is up to " + wait.released_by));
            add_source(wait.source, width + 4);
        }
        text += "\n";
    }

    void add_assertion(const PrintedLine& line) {
        text += fmt::format("{} on {}{}{}\n", paint("assertion failed", fmt::terminal_color::red), line.core,
                            names_workers_ ? " of core " + place_name(line.worker) : "",
                            line.kernel.empty() ? "" : ", in " + printable(line.kernel));
        text += wrapped("  ", printable(line.text));
        add_source(line.source, 2);
        text += "\n";
    }

    void add_comparison(const Output& output, const Comparison& comparison) {
        const char* unit = output.is_raw ? "byte" : "value";
        const std::string correlation =
            comparison.correlation ? fmt::format("; the correlation is {:.7g}", *comparison.correlation) : "";
        if (comparison.wrong == 0) {
            text +=
                fmt::format("{}: {} as expected{}{}\n\n", paint(output.name, fmt::terminal_color::green),
                            counted(comparison.total, unit),
                            comparison.largest_error > 0 ? fmt::format(", within {:g}", comparison.largest_error) : "",
                            correlation);
            return;
        }
        ++wrong_outputs_;
        text += fmt::format("{}: {} of {} {} wrong; {}{}\n", paint(output.name, fmt::terminal_color::red),
                            with_commas(comparison.wrong), counted(comparison.total, unit),
                            comparison.wrong == 1 ? "is" : "are",
                            comparison.all_zeros ? "the output is all zeros"
                                                 : fmt::format("the largest error is {:g}", comparison.largest_error),
                            correlation);
        const std::optional<Diagnosis>& diagnosis = comparison.diagnosis;
        if (diagnosis && diagnosis->verdict != Diagnosis::Verdict::AllZeros) {
            text += wrapped(fmt::format("  {}: ", name_of(diagnosis->verdict)), diagnosis->message);
        }
        add_wrong_values(output.name, comparison);
        text += diagnosis ? to_text(diagnosis->map) + "\n" : "\n";
    }

    void add_outputs(const std::vector<Output>& outputs) {
        const auto is_right = [](const Output& output) { return output.comparison && output.comparison->wrong == 0; };
        const size_t right = std::ranges::count_if(outputs, is_right);
        if (right > kRightOutputsShown) {
            text += fmt::format("{} as expected\n\n", paint(counted(right, "output"), fmt::terminal_color::green));
        }
        for (const Output& output : outputs) {
            if (output.comparison && (right <= kRightOutputsShown || !is_right(output))) {
                add_comparison(output, *output.comparison);
            }
        }
    }

    void add_kernels(const std::vector<KernelResult>& kernels) {
        for (const KernelResult& kernel : kernels) {
            if (!kernel.name.empty() && kernel.cycles) {
                text += fmt::format("{}: {}\n", printable(kernel.name), counted(*kernel.cycles, "cycle"));
            }
        }
    }

    void add_verdict(const RunResult& result) {
        std::vector<std::string> facts;
        for (const auto& [count, noun] : {std::pair{wrong_outputs_, "wrong output"},
                                          {errors_, "error"},
                                          {warnings_, "warning"},
                                          {result.missing_findings.size(), "missing finding"}}) {
            if (count > 0) {
                facts.push_back(counted(count, noun));
            }
        }
        facts.push_back(result.cycles ? counted(*result.cycles, "cycle") : "run on the peer, which counts no cycles");
        size_t workers = 0;
        for (const KernelResult& kernel : result.kernels) {
            workers = std::max(workers, kernel.workers.size());
        }
        if (workers > 1) {
            facts.push_back(counted(workers, "core"));
        }
        constexpr std::array kWords{"PASS", "FAIL", "HANG"};
        const bool passed = result.status == RunResult::Status::Pass;
        text += fmt::format("{}   {}\n",
                            paint(kWords[static_cast<size_t>(result.status)],
                                  passed ? fmt::terminal_color::green : fmt::terminal_color::red),
                            fmt::join(facts, ", "));
    }

private:
    // Such as "on core 1-2", or nothing for a job on one core.
    std::string on(const std::vector<Coordinate>& workers, const std::string& ending) const {
        return names_workers_ && !workers.empty() ? "on " + cores_text(workers) + ending : "";
    }

    std::string paint(std::string_view words, fmt::terminal_color colour) const {
        return colour_ ? fmt::format(fmt::emphasis::bold | fmt::fg(colour), "{}", words) : std::string(words);
    }

    void add_wrong_values(const std::string& name, const Comparison& comparison) {
        const size_t width = name.size() + to_text(comparison.first_wrong.back().index).size() + 2;
        text += fmt::format("  {:{}} {:>15} {:>15}{}\n", "", width, "got", "expected",
                            comparison.first_wrong.front().allowed ? "   the bound allows" : "");
        for (const auto& [index, actual, expected, allowed] : comparison.first_wrong) {
            text += fmt::format(
                "  {:{}} {:>15} {:>15}{}\n", name + to_text(index), width, briefly(actual), briefly(expected),
                allowed ? fmt::format("   {} to {}", briefly(allowed->first), briefly(allowed->second)) : "");
        }
        text += comparison.wrong > comparison.first_wrong.size() ? "  ...\n" : "";
    }

    void add_source(const SourceLocation& source, size_t indent) {
        if (!source.file.empty()) {
            const std::string place = fmt::format("{}:{}", printable(display_path(source.file)), source.line);
            const std::string code = source.in_kernel ? source_text(source) : "";
            text += fmt::format("{:{}}{}{}{}\n", "", indent, paint(place, fmt::terminal_color::cyan),
                                code.empty() ? "" : ": ", code);
        } else if (!source.function.empty()) {
            text += fmt::format("{:{}}in {}\n", "", indent, printable(source.function));
        }
    }

    void add_finding(const ReportedFinding& finding) {
        const auto colour =
            finding.is_error() && !finding.declared ? fmt::terminal_color::red : fmt::terminal_color::yellow;
        text += fmt::format("{} ({}{})\n", paint(finding.severity + " " + finding.rule, colour), finding.confidence,
                            finding.declared ? "; the job declares it" : "");
        text += wrapped("  ", finding.message);
        add_source(finding.source, 2);
        text += fmt::format("  {}{}, cycle {}{}: {}\n", finding.kernel.empty() ? "" : printable(finding.kernel) + ", ",
                            finding.thread, with_commas(finding.cycle),
                            finding.count > 1 ? fmt::format(" (first of {})", with_commas(finding.count)) : "",
                            finding.instruction);
        const std::string first = finding.workers.size() > 1 ? ", first on " + place_name(finding.workers.front()) : "";
        text += on(finding.workers, first + "\n").insert(0, names_workers_ ? "  " : "");
        text += wrapped("  advice: ", finding.advice) + "\n";
    }

    bool colour_;
    bool names_workers_;
    size_t errors_ = 0;
    size_t warnings_ = 0;
    size_t wrong_outputs_ = 0;
};

}  // namespace

std::string summary(const RunResult& result, const std::filesystem::path& folder, bool colour) {
    Summary summary(colour, result.names_workers);
    summary.add_findings(result.findings);
    for (const std::string& rule : result.missing_findings) {
        summary.text += fmt::format("The job expects the finding {}, but it did not occur.\n\n", rule);
    }
    if (result.status == RunResult::Status::Hang) {
        summary.add_hang(result);
    }
    if (result.assertion) {
        summary.add_assertion(*result.assertion);
    }
    if (result.status != RunResult::Status::Hang && !result.assertion) {
        summary.add_outputs(result.outputs);
    }
    if (result.checks == "partial") {
        summary.text += "The slower checks covered only the start of this run; --checks all covers the whole.\n\n";
    }
    summary.add_kernels(result.kernels);
    summary.add_verdict(result);
    if (!result.files.empty()) {
        const size_t shown = result.files.size() > kFilesShown ? kFilesShown / 4 : result.files.size();
        summary.text += fmt::format(
            "files  {}: {}{}\n", printable(display_path(folder / "")),
            fmt::join(std::span(result.files).first(shown), ", "),
            shown == result.files.size() ? "" : fmt::format(" and {} more", with_commas(result.files.size() - shown)));
    }
    return summary.text;
}

}  // namespace tilesim
