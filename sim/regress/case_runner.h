#pragma once

#include <functional>

#include "sim/regress/record.h"
#include "sim/regress/sweep.h"

namespace tilesim {

struct RunResult;
struct Toolchain;

using Describe = std::function<std::string(const RunResult&)>;  // a failure, at length

// Runs one case and judges it by the job's expectations and its `known_failure`. It writes no file, and whatever goes
// wrong is in the record.
Record run_case(const std::filesystem::path& job_file, const Overrides& overrides, const Toolchain& toolchain,
                const Describe& describe);

// Runs a failed case again, into `folder`, with these traces unless the job chooses its own.
void trace_case(const std::filesystem::path& job_file, const Overrides& overrides,
                const std::vector<std::string>& formats, const std::filesystem::path& folder);

}  // namespace tilesim
