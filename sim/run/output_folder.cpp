#include "sim/run/output_folder.h"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include <algorithm>

#include "models/events/unmodelled.h"
#include "sim/job/file_lock.h"
#include "sim/job/files.h"
#include "sim/job/input_error.h"
#include "sim/job/npy.h"
#include "sim/run/report.h"
#include "sim/run/trace_summary.h"
#include "sim/trace/chip_trace.h"

namespace tilesim {

namespace fs = std::filesystem;

namespace {

bool is_input_of(const Job& job, const fs::path& path) {
    std::error_code ignored;
    return fs::exists(path, ignored) && std::ranges::any_of(job.input_files, [&](const fs::path& input) {
               return fs::equivalent(input, path, ignored);
           });
}

std::vector<std::string> files_to_write(const Job& job) {
    std::vector<std::string> names{kReportFileName};
    for (const Buffer& buffer : job.buffers) {
        if (buffer.is_output) {
            names.push_back(output_file_name(buffer.name, buffer.codec == nullptr));
        }
    }
    std::ranges::copy(job.trace.file_names(job.workers()), std::back_inserter(names));
    return names;
}

// Runs that share a folder take turns, so that it always holds the files of one.
FileLock wait_for_folder(const fs::path& folder) {
    if (FileLock(folder, FileLock::Mode::Try).error() == EWOULDBLOCK) {
        spdlog::warn("waiting for another run that writes to {}; --out chooses another folder", display_path(folder));
    }
    return {folder, FileLock::Mode::Wait};
}

// Removes what an earlier run wrote and what this one will, so that a run which stops early leaves nothing stale.
void clear_folder(const Job& job, const fs::path& folder, std::vector<std::string> names) {
    for (const std::string& name : names) {
        if (is_input_of(job, folder / name)) {
            throw InputError(
                fmt::format("{}: the job reads this file, and the run would overwrite it; choose another --out folder",
                            display_path(folder / name)));
        }
    }
    std::ranges::copy(files_listed_in(folder / kReportFileName), std::back_inserter(names));
    // A run that stops early lists no traces.
    names.insert(names.end(), {kVcdFileName, kLayoutFileName, kJsonFileName, kPerfettoFileName, kHtmlFileName});
    for (std::error_code ignored; const fs::path& path : fs::directory_iterator(folder, ignored)) {
        if (const std::string name = path.filename(); is_trace_file_name(name.substr(0, name.find(".partial")))) {
            names.push_back(name);
        }
    }
    std::erase_if(names, [](const std::string& name) { return name.find('/') != std::string::npos; });
    for (const std::string& name : names) {
        // A killed run leaves its drafts.
        for (const fs::path& path : {folder / name, draft_of(folder / name), folder / (name + ".partial")}) {
            if (std::error_code ignored; !fs::is_directory(path, ignored) && !is_input_of(job, path)) {
                fs::remove(path, ignored);
            }
        }
    }
}

// Returns the cause of a failure, or nothing. A trace that fills the disk must not cost the run its results.
std::string finish_traces(ChipTrace& trace, const RunSummary& summary) try {
    trace.finish(summary);
    return "";
} catch (const InputError& error) {
    return error.what();
}

}  // namespace

RunResult run_into_folder(const Job& job, RunOptions options, const fs::path& folder,
                          const std::vector<Attachment>& attachments) {
    std::vector<std::string> files = files_to_write(job);
    std::ranges::transform(attachments, std::back_inserter(files), &Attachment::name);
    if (const FileLock turn = wait_for_folder(folder); turn.error() != ENOENT) {
        clear_folder(job, folder, files);
    }
    if (options.peer && job.trace.any()) {
        throw InputError("a peer gives no traces; leave out --peer, or --trace and the job's trace.formats");
    }
    const PreparedJob prepared(job);
    create_folder(folder);
    const FileLock turn = wait_for_folder(folder);
    clear_folder(job, folder, files);  // another run may have had its turn while this one compiled
    ChipTrace trace(job.trace, folder, *job.chip, prepared.workers());
    for (const Coordinate worker : prepared.workers()) {
        const auto begin = [&trace, worker](const Stage& stage, Cycle cycle) {
            trace.begin(worker, stage.name, cycle,
                        [&stage](Core core, uint32_t pc) { return stage.sources.find(core, pc); });
        };
        options.followers.push_back({worker, trace.observers_of(worker), begin,
                                     [&trace, worker](Cycle cycle, bool) { trace.end(worker, cycle); }});
    }
    // An earlier launch's outputs wait for the run's end, and a trace that has filled the disk must first make room.
    if (!options.keeps_outputs && job.launches.size() == 1 && !job.trace.any()) {
        options.take_output = [&folder](const Buffer& buffer, const TensorParts& parts) {
            write_npy(folder / output_file_name(buffer.name, false), buffer.shape, buffer.codec->element, parts);
        };
    }
    RunResult result;
    try {
        result = run(prepared, options);
    } catch (const Unmodelled& error) {
        finish_traces(trace, summary_for_traces(prepared, error));  // they show how the run got there
        throw;
    }
    const std::string trace_failure = finish_traces(trace, summary_for_traces(prepared, result));
    for (const Output& output : result.outputs) {
        if (output.tensor) {
            write_npy(folder / output.file_name(), *output.tensor);
        } else if (output.is_raw) {
            write_atomically(folder / output.file_name(), {output.raw_bytes});
        }
    }
    for (const Attachment& attachment : attachments) {
        write_atomically(folder / attachment.name, {attachment.text(result)});
    }
    std::ranges::copy_if(files, std::back_inserter(result.files),
                         [&](const std::string& name) { return name == kReportFileName || fs::exists(folder / name); });
    write_atomically(folder / kReportFileName, {report_text(result, job.chip->name, job.file)});
    if (!trace_failure.empty()) {
        throw InputError(trace_failure);
    }
    return result;
}

void remove_report(const fs::path& folder) {
    std::error_code ignored;
    if (!files_listed_in(folder / kReportFileName).empty()) {
        fs::remove(folder / kReportFileName, ignored);
    }
}

}  // namespace tilesim
