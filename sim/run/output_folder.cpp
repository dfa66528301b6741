#include "sim/run/output_folder.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/job/files.h"
#include "sim/job/input_error.h"
#include "sim/job/npy.h"
#include "sim/run/report.h"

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
    return names;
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
    for (const std::string& name : names) {
        std::error_code ignored;
        if (name.find('/') == std::string::npos && !fs::is_directory(folder / name, ignored) &&
            !is_input_of(job, folder / name)) {
            fs::remove(folder / name, ignored);
        }
    }
}

}  // namespace

RunResult run_into_folder(const Job& job, RunOptions options, const fs::path& folder) {
    const std::vector<std::string> files = files_to_write(job);
    clear_folder(job, folder, files);
    const PreparedJob prepared(job);
    create_folder(folder);
    RunResult result = run(prepared, options);
    result.files = files;
    for (const Output& output : result.outputs) {
        const fs::path path = folder / output.file_name();
        output.tensor ? write_npy(path, *output.tensor) : write_atomically(path, {output.raw_bytes});
    }
    write_atomically(folder / kReportFileName, {report_text(result, job.file)});
    return result;
}

void remove_report(const fs::path& folder) {
    std::error_code ignored;
    if (!files_listed_in(folder / kReportFileName).empty()) {
        fs::remove(folder / kReportFileName, ignored);
    }
}

}  // namespace tilesim
