#include "sim/cli/test_results.h"

#include <fmt/color.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "sim/job/files.h"
#include "sim/job/input_error.h"
#include "sim/job/names.h"
#include "sim/regress/selection.h"
#include "sim/run/text.h"
#include "sim/toolchain/subprocess.h"

namespace tilesim {

namespace fs = std::filesystem;

namespace {

constexpr uint64_t kFailuresInFull = 10;

// By Outcome.
constexpr std::array kHeadings{"PASS", "KNOWN", "FAIL", "FIXED", "TIMEOUT", "ERROR", "UNMODELLED", "CRASH"};
constexpr std::array kCountNames{"passed",    "failed as declared", "failed",       "passed though declared to fail",
                                 "timed out", "with bad input",     "not modelled", "crashed"};

std::string heading(const char* word, bool is_red) {
    const auto colour = fmt::fg(is_red ? fmt::terminal_color::red : fmt::terminal_color::green);
    const bool has_colour = isatty(STDOUT_FILENO) != 0 && environment("NO_COLOR").empty();
    return fmt::format(has_colour ? fmt::emphasis::bold | colour : fmt::text_style(), "{:6}", word);
}

void remove_earlier_result(const fs::path& file, const Arguments& inputs) {
    std::error_code error;
    const auto is_same = [&](const std::string& input) { return fs::equivalent(input, file, error); };
    if (is_job_name(file) || std::ranges::any_of(inputs, is_same)) {
        throw InputError(file.string() + ": a result cannot take the name of a job or of an input; choose another");
    }
    const fs::file_status status = fs::symlink_status(file, error);
    if (!file.has_filename() || (fs::exists(status) && !fs::is_regular_file(status))) {
        throw InputError(file.string() + ": cannot write it: not a regular file");
    }
    fs::remove(file, error);
}

}  // namespace

std::vector<Option> with_result_options(std::vector<Option> own) {
    own.insert(own.end(), {{"junit", "FILE", "Also write the results as JUnit XML"},
                           {"json", "FILE", "Write the summary here, and not in the --out folder"},
                           {"out", "DIR", "The folder for the summary and failures' files; the default is out/test"},
                           {"quiet", nullptr, "Show no progress"},
                           {"verbose", nullptr, "Show every case, and every failure in full"}});
    return own;
}

TestResults::TestResults(const CommandLine& line, const std::string& summary_name)
    : folder(line.has("out") ? line.all("out").front() : "out/test"),
      summary(line.has("json") ? fs::path(line.all("json").front()) : folder / summary_name),
      line_(line) {
    if (line.has("junit")) {
        junit = line.all("junit").front();
        remove_earlier_result(*junit, line.operands);
        if (fs::absolute(*junit).lexically_normal() == fs::absolute(summary).lexically_normal()) {
            throw InputError(summary.string() + ": --junit and the JSON summary need different files");
        }
    }
    remove_earlier_result(summary, line.operands);
}

void TestResults::create_folders() const {
    for (const fs::path& file : {summary, junit.value_or(summary)}) {
        create_folder(fs::absolute(file).parent_path());
    }
}

double TestResults::seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

void TestResults::clear_progress() {
    if (std::exchange(is_progress_showing_, false)) {
        std::fputs("\r\033[K", stderr);
    }
}

void TestResults::show(const Record& record) {
    if (!record.is_red() && !line_.has("verbose")) {
        return;
    }
    std::string text = case_name(record.job, record.label) + "\n";
    text += record.message.empty() ? "" : "  " + record.message + "\n";
    if (record.is_red()) {
        if (++failures_shown_ <= kFailuresInFull || line_.has("verbose")) {
            for (const std::string& line : split(record.details, '\n')) {
                text += line.empty() ? "" : "    " + line + "\n";
            }
        }
        text += record.folder.empty() ? "" : "  files:  " + record.folder + "\n";
        text += "  replay: " + record.replay + "\n\n";
    }
    clear_progress();
    fmt::print("{} {}", heading(kHeadings.at(static_cast<size_t>(record.outcome)), record.is_red()), printable(text));
    std::fflush(stdout);
}

void TestResults::show_progress(const Totals& so_far, uint64_t cases) {
    static const bool is_terminal = isatty(STDERR_FILENO) != 0;
    if (line_.has("quiet") || seconds() - last_progress_ < (is_terminal ? 0.1 : 10)) {
        return;
    }
    last_progress_ = seconds();
    clear_progress();
    fmt::print(stderr, "{:.0f} s: {} of {}, {} red{}", last_progress_, with_commas(so_far.cases),
               counted(cases, "case"), with_commas(so_far.red()), is_terminal ? "" : "\n");
    is_progress_showing_ = is_terminal;
}

ExitCode TestResults::conclude(const Totals& totals) {
    std::vector<std::string> counts;
    for (size_t outcome = 0; outcome < kCountNames.size(); ++outcome) {
        if (totals.counts[outcome] > 0 || outcome == 0) {
            counts.push_back(with_commas(totals.counts[outcome]) + " " + kCountNames[outcome]);
        }
    }
    clear_progress();
    fmt::print("{} {}: {}; {:.1f} s\nfiles  {}{}\n", heading(totals.red() > 0 ? "FAIL" : "PASS", totals.red() > 0),
               counted(totals.cases, "case"), fmt::join(counts, ", "), seconds(), printable(summary),
               junit ? ", " + printable(*junit) : "");
    return static_cast<ExitCode>(totals.exit_code());
}

}  // namespace tilesim
