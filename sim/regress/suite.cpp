#include "sim/regress/suite.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <utility>

#include "sim/job/files.h"
#include "sim/job/input_error.h"
#include "sim/job/names.h"
#include "sim/regress/baseline.h"
#include "sim/regress/process_pool.h"
#include "sim/toolchain/compiler.h"
#include "sim/toolchain/dependencies.h"
#include "sim/toolchain/subprocess.h"

namespace tilesim {

namespace fs = std::filesystem;

namespace {

constexpr size_t kMostUnreported = 16'384;  // how far the other workers may run ahead of one slow case

// A task is the job file, the folder to trace into (or nothing) and the overrides.
std::string task_text(const Case& each, const fs::path& trace_folder) {
    std::string text = each.job->path.string() + '\0' + trace_folder.string();
    for (const std::string& assignment : each.overrides) {
        text += '\0' + assignment;
    }
    return text;
}

ProcessPool::Serve make_server(const SuiteOptions& options, const fs::path& scratch) {
    Toolchain toolchain = Toolchain::from_environment();
    toolchain.remembered = std::make_shared<Toolchain::Builds>();
    return [&options, toolchain, scratch](const std::string& task) {
        setenv("TMPDIR", scratch.c_str(), 1);  // what a killed compiler leaves is then the parent's to remove
        const std::vector<std::string> fields = split(task, '\0');
        const Overrides overrides(fields.begin() + 2, fields.end());
        if (fields[1].empty()) {
            return record_text(run_case(fields[0], overrides, toolchain, options.describe));
        }
        trace_case(fields[0], overrides, options.trace_formats, fields[1]);
        return std::string();
    };
}

// Readable, and made unique by a digest, since it must be short and safe on any file system.
std::string folder_name(const Case& each) {
    const std::string name = case_name(each.job->name, each.label);
    std::string plain = name.substr(0, 160);
    std::ranges::replace_if(
        plain, [](unsigned char c) { return std::isalnum(c) == 0 && c != '_' && c != '='; }, '-');
    return plain + (plain.ends_with('-') ? "" : "-") + digest(name).substr(0, 8);
}

class SuiteRun {
public:
    SuiteRun(const Selection& selection, const SuiteOptions& options)
        : options_(options),
          summary_(options.summary, selection.identity(), selection.request().shard),
          draft_{options.folder / fmt::format(".traces{}", own_draft_suffix(options.folder / ".traces"))},
          pool_(options.workers, options.seconds_each, make_server(options, scratch_.path()), signals_) {}

    void start(const Case& each) {
        while (!pool_.has_room() || pending_.size() >= kMostUnreported) {
            take_reply();
        }
        std::error_code ignored;
        fs::remove_all(failure_folder(each), ignored);  // an earlier run's
        open_baseline(*each.job);
        const std::string& fault = each.fault.empty() ? baseline_.fault : each.fault;
        if (fault.empty()) {
            pending_.push_back({.what = each, .baseline = baseline_.entries});
            pool_.submit(reported_ + pending_.size() - 1, task_text(each, {}));
        } else {
            pending_.push_back({each, {.outcome = Outcome::BadInput, .message = fault}, nullptr, Pending::Stage::Done});
            report_finished();
        }
    }

    Totals finish() {
        while (!pending_.empty()) {
            take_reply();
        }
        write_baseline();
        summary_.commit();
        if (options_.junit) {
            write_junit(options_.summary, summary_.totals(), *options_.junit);
        }
        return summary_.totals();
    }

private:
    struct Pending {
        enum class Stage : uint8_t { Running, Tracing, Done };

        Case what;
        Record record;
        std::shared_ptr<Baseline> baseline;  // until the case is judged
        Stage stage = Stage::Running;
    };

    struct OpenBaseline {
        const JobFile* job = nullptr;
        std::shared_ptr<Baseline> entries;
        std::string fault;
    };

    // Traces are written here, and moved out when whole.
    struct DraftFolder {
        ~DraftFolder() {
            std::error_code ignored;
            fs::remove_all(path, ignored);
        }
        fs::path path;
    };

    fs::path failure_folder(const Case& each) const { return options_.folder / "failures" / folder_name(each); }

    void open_baseline(const JobFile& job) {
        if (baseline_.job == &job) {
            return;
        }
        try {
            baseline_ = {&job, std::make_shared<Baseline>(baseline_file(job.path))};
        } catch (const InputError& error) {
            baseline_ = {&job, nullptr, error.what()};
        }
    }

    void take_reply() {
        const ProcessPool::Reply reply = pool_.wait();
        Pending& pending = pending_[reply.id - reported_];
        const fs::path traces = draft_.path / std::to_string(reply.id);
        if (pending.stage == Pending::Stage::Tracing) {
            keep_traces(reply, traces, pending);
        } else if (judge(reply, pending); is_worth_tracing(pending.record) && traced_ < options_.failures_traced) {
            ++traced_;
            pending.stage = Pending::Stage::Tracing;
            pool_.submit(reply.id, task_text(pending.what, traces));
            return;
        }
        pending.stage = Pending::Stage::Done;
        report_finished();
    }

    static bool is_worth_tracing(const Record& record) {
        return record.outcome == Outcome::Failed || record.outcome == Outcome::Unmodelled;
    }

    void judge(const ProcessPool::Reply& reply, Pending& pending) const {
        Record& record = pending.record;
        if (reply.kind == ProcessPool::Reply::Kind::Answered) {
            record = parse_record(reply.text);
        } else if (reply.kind == ProcessPool::Reply::Kind::Crashed) {
            record = {.outcome = Outcome::Crashed, .message = "its process ended with " + reply.text};
        } else {
            record = {.outcome = Outcome::TimedOut,
                      .message = fmt::format("no result after {:g} s; --timeout sets this", options_.seconds_each)};
        }
        record.seconds = reply.seconds;
        if (record.outcome == Outcome::Passed && record.measured && !options_.updates_baselines) {
            record.message =
                pending.baseline->difference(pending.what.label, *record.measured, options_.cycle_tolerance);
            record.outcome = record.message.empty() ? Outcome::Passed : Outcome::Failed;
        }
        pending.baseline.reset();
    }

    void keep_traces(const ProcessPool::Reply& reply, const fs::path& traces, Pending& pending) const {
        const fs::path folder = failure_folder(pending.what);
        std::error_code error;
        if (reply.kind == ProcessPool::Reply::Kind::Answered && fs::exists(traces, error)) {
            fs::create_directories(folder.parent_path(), error);
            fs::rename(traces, folder, error);
            pending.record.folder = error ? "" : display_path(folder);
        }
    }

    void report_finished() {
        for (; !pending_.empty() && pending_.front().stage == Pending::Stage::Done; pending_.pop_front(), ++reported_) {
            const Case& each = pending_.front().what;
            Record& record = pending_.front().record;
            record.job = each.job->name;
            record.label = each.label;
            record.replay = record.is_red() ? options_.replay(each) : "";
            summary_.add(record);
            options_.on_record(record, summary_.totals());
            if (options_.updates_baselines && record.outcome == Outcome::Passed && record.measured) {
                if (recording_ != each.job) {
                    write_baseline();
                }
                recording_ = each.job;
                recorded_[each.label] = *record.measured;
            }
        }
    }

    void write_baseline() {
        if (!recorded_.empty()) {
            Baseline::update(baseline_file(recording_->path), Sweep(recording_->path), std::exchange(recorded_, {}));
        }
    }

    // Members go in reverse order: first the workers, then their files, and last a held signal ends the process.
    HeldSignals signals_;
    const SuiteOptions& options_;
    SummaryWriter summary_;
    TemporaryFolder scratch_;
    DraftFolder draft_;
    ProcessPool pool_;

    std::deque<Pending> pending_;
    uint64_t reported_ = 0;
    uint64_t traced_ = 0;
    OpenBaseline baseline_;
    const JobFile* recording_ = nullptr;
    std::map<std::string, Measurement> recorded_;
};

}  // namespace

Totals run_suite(const Selection& selection, const SuiteOptions& options) {
    SuiteRun suite(selection, options);
    selection.for_each([&](const Case& each) { suite.start(each); });
    return suite.finish();
}

}  // namespace tilesim
