#pragma once

#include <filesystem>
#include <string>

#include "sim/run/result.h"

namespace tilesim {

// What `tilesim run` prints: findings, waits, wrong values, and last the verdict.
std::string summary(const RunResult& result, const std::filesystem::path& folder, bool colour);

}  // namespace tilesim
