#pragma once

#include <sys/types.h>

#include <filesystem>

namespace tilesim {

// Serves the chip of a soc descriptor at NNG_SOCKET_ADDR until the host leaves, and returns the exit code. After a
// failure it prints the report and ends the host. `peer` may be empty, and `starter` 0.
int serve(const std::filesystem::path& descriptor, const std::filesystem::path& peer, pid_t starter);

// Prints the exception in flight, and returns its exit code.
int report_failure();

}  // namespace tilesim
