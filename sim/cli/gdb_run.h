#pragma once

#include "sim/cli/job_command.h"

namespace tilesim {

// `tilesim run --gdb PORT`.
ExitCode run_under_gdb(const JobCommand& command, RunOptions options, Coordinate worker, const std::string& port);

}  // namespace tilesim
