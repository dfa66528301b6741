// Describes a job in code, and runs it through the real command.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "tests/support/jobs/tile_values.h"

namespace tilesim::testing {

struct TestBuffer {
    unsigned cb = 0;
    std::string format = "Float16_b";
    size_t pages = 2;
    Tiles input;
    size_t output_tiles = 0;
    bool unpack_to_dest = false;
    bool in_l1 = false;
};

struct TestJob {
    std::string kernel;  // from the top of the repository, as are the include folders
    std::map<std::string, std::string> defines;
    std::vector<uint32_t> compile_args;
    std::vector<uint32_t> runtime_args;
    std::vector<std::string> include_dirs;
    std::string fidelity = "HiFi4";
    bool wide_dst = false;
    bool full_sync = false;
    std::map<std::string, TestBuffer> buffers;
    std::string chip = "blackhole";
};

struct SeenFinding {
    std::string rule;
    std::string instruction;
    std::string file;
    unsigned line = 0;
};

struct Outcome {
    int exit_code = 0;
    std::string text;  // what the command printed
    std::string status;
    std::vector<SeenFinding> errors;
    std::vector<std::string> warnings;  // rule ids
    std::map<std::string, Tiles> outputs;
};

struct RunOptions {
    std::vector<std::string> overrides;    // each is given to --set
    std::map<std::string, Tiles> tensors;  // by the job key that is to name their file
    std::string peer;
};

std::string source_path(const std::string& relative);

Outcome run_job_file(const std::string& path, const RunOptions& options = {});
Outcome run(const TestJob& job, RunOptions options = {});

}  // namespace tilesim::testing
