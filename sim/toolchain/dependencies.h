#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace tilesim {

using PathSet = std::set<std::string>;

// The prerequisites of the first rule in a make file, as the compiler's -MD writes it.
PathSet parse_make_rule(std::string_view text);

// Every path at which a new or changed file could alter what `sources` include: the sources themselves, and each
// name that they include or test for, in each folder where the compiler looks for it.
PathSet include_candidates(const PathSet& sources, const std::vector<std::filesystem::path>& search_path);

std::string digest(std::string_view bytes);

// Changes when the file does, and is empty if there is no such file. Programs and libraries are too large to read on
// every run, so they go by size and time.
std::string fingerprint(const std::string& path);

}  // namespace tilesim
