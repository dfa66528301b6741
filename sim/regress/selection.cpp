#include "sim/regress/selection.h"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <set>

#include "sim/job/document.h"
#include "sim/job/files.h"
#include "sim/job/input_error.h"
#include "sim/job/names.h"
#include "sim/toolchain/dependencies.h"

namespace tilesim {

namespace fs = std::filesystem;

namespace {

// Returns the folder that names start from. Links to folders below it are not followed, so there are no loops.
fs::path add_job_files(const fs::path& given, std::set<fs::path>& files) {
    fs::path real = fs::canonical(given);
    if (!fs::is_directory(real)) {
        fs::path folder = fs::canonical(fs::absolute(given).parent_path());
        files.insert(folder / given.filename());
        return folder;
    }
    bool has_job = false;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(real)) {
        if (is_job_name(entry.path()) && !entry.is_directory()) {
            files.insert(entry.path());
            has_job = true;
        }
    }
    if (!has_job) {
        throw InputError(given.string() + ": there is no *job.json in this folder or below it");
    }
    return real;
}

std::vector<JobFile> find_jobs(const std::vector<fs::path>& paths) {
    std::set<fs::path> files;
    fs::path root;
    for (const fs::path& given : paths) {
        try {
            const fs::path folder = add_job_files(given, files);
            root = root.empty() ? folder : root;
            while (*folder.lexically_relative(root).begin() == "..") {
                root = root.parent_path();
            }
        } catch (const fs::filesystem_error& error) {
            throw InputError(fmt::format("{}: cannot look for jobs there: {}", given.string(), error.code().message()));
        }
    }
    std::vector<JobFile> jobs;
    std::ranges::transform(files, std::back_inserter(jobs), [&](const fs::path& file) {
        return JobFile{file, file.lexically_relative(root)};
    });
    return jobs;
}

// Names have brackets, so * and ? are the only wildcards.
bool holds_any(const std::string& name, const std::vector<std::string>& patterns) {
    return std::ranges::any_of(patterns, [&](const std::string& pattern) {
        std::string glob = "*";
        for (const char each : pattern) {
            glob.append(each == '[' || each == '\\' ? "\\" : "").push_back(each);
        }
        return fnmatch((glob + "*").c_str(), name.c_str(), FNM_CASEFOLD) == 0;
    });
}

}  // namespace

bool is_job_name(const fs::path& file) { return fnmatch("*job.json", file.filename().c_str(), FNM_CASEFOLD) == 0; }

std::string case_name(const std::string& job, const std::string& label) {
    return label.empty() ? job : job + "[" + label + "]";
}

Selection::Selection(Request request)
    : request_(std::move(request)),
      jobs_(find_jobs(request_.paths)),
      identity_(fmt::format("{}\n{}", TILESIM_VERSION, fmt::join(request_.overrides, "\n"))) {
    uint64_t total = 0;
    for (const JobFile& job : jobs_) {
        firsts_.push_back(total);
        for_each_match(job, [&](const Case& each, const Sweep* sweep, uint64_t) {
            const bool is_first = total++ == firsts_.back();
            identity_ = digest(identity_ + each.label + (is_first ? job.name : "") +
                               (is_first && sweep != nullptr ? read_job_text(job.path) : ""));
        });
    }
    firsts_.push_back(total);
    if (total == 0) {
        throw InputError("no case matches --filter and --exclude; --list without them shows every name");
    }
    begin_ = total * (request_.shard.number - 1) / request_.shard.count;
    end_ = total * request_.shard.number / request_.shard.count;
}

void Selection::for_each_match(const JobFile& job, const Visit& visit) const {
    if (holds_any(job.name, request_.exclusions)) {
        return;
    }
    std::optional<Sweep> sweep;
    try {
        sweep.emplace(job.path, request_.overrides);
    } catch (const InputError& error) {
        visit({.job = &job, .fault = error.what()}, nullptr, 0);  // any filter might have matched its cases
        return;
    }
    for (uint64_t index = 0; index < sweep->size(); ++index) {
        if (sweep->is_excluded(index)) {
            continue;
        }
        Case each{&job, sweep->label(index)};
        const std::string name = case_name(job.name, each.label);
        if ((request_.filters.empty() || holds_any(name, request_.filters)) && !holds_any(name, request_.exclusions)) {
            visit(std::move(each), &*sweep, index);
        }
    }
}

void Selection::for_each(const std::function<void(const Case&)>& visit) const {
    for (size_t job = 0; job < jobs_.size(); ++job) {
        if (firsts_[job + 1] <= begin_ || firsts_[job] >= end_) {
            continue;
        }
        uint64_t next = firsts_[job];
        for_each_match(jobs_[job], [&](Case each, const Sweep* sweep, uint64_t index) {
            if (const uint64_t place = next++; place >= begin_ && place < end_) {
                each.overrides = sweep == nullptr ? Overrides{} : sweep->overrides(index);
                std::ranges::copy(request_.overrides, std::back_inserter(each.overrides));
                visit(each);
            }
        });
        if (next != firsts_[job + 1]) {
            throw InputError(display_path(jobs_[job].path) + ": the file changed while the suite ran");
        }
    }
}

}  // namespace tilesim
