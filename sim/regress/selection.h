#pragma once

#include <functional>

#include "sim/regress/sweep.h"

namespace tilesim {

struct Shard {
    uint64_t number = 1;  // from 1
    uint64_t count = 1;
};

// What a user asks to run.
struct Request {
    std::vector<std::filesystem::path> paths;  // folders and job files
    std::vector<std::string> filters;          // a case's name must hold one of these, if there are any
    std::vector<std::string> exclusions;       // and none of these
    Overrides overrides;
    Shard shard;
};

struct JobFile {
    std::filesystem::path path;
    std::string name;  // its path below the deepest folder that holds all of the request's paths
};

struct Case {
    const JobFile* job;
    std::string label;
    Overrides overrides;  // the sweep's, and then the request's
    std::string fault;    // why the job has no cases of its own, if it is unreadable
};

std::string case_name(const std::string& job, const std::string& label);  // such as "sum/job.json[seed=3]"

// The cases of a request, in an order that is the same on every machine. A shard is a run of neighbours, which
// mostly share their kernels. Memory does not grow with the sweeps.
class Selection {
public:
    // Throws InputError for a path with no job, or if no case matches.
    explicit Selection(Request request);

    const Request& request() const { return request_; }
    uint64_t size() const { return end_ - begin_; }  // of this shard

    // Covers tilesim's version, the overrides, the job files and the names of all shards' cases.
    const std::string& identity() const { return identity_; }

    void for_each(const std::function<void(const Case&)>& visit) const;

private:
    // Calls `visit` for each match, with no sweep if the job is unreadable.
    using Visit = std::function<void(Case, const Sweep*, uint64_t index)>;
    void for_each_match(const JobFile& job, const Visit& visit) const;

    Request request_;
    std::vector<JobFile> jobs_;
    std::vector<uint64_t> firsts_;  // each job's first place among the matches, and then their count
    uint64_t begin_ = 0;
    uint64_t end_ = 0;
    std::string identity_;
};

bool is_job_name(const std::filesystem::path& file);  // *job.json, in any letter case

}  // namespace tilesim
