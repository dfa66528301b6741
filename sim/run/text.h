#pragma once

#include <string>
#include <string_view>

#include "sim/job/counts.h"

namespace tilesim {

// Breaks text into lines for a terminal. The first starts with `head`, and the others are indented to match.
std::string wrapped(std::string_view head, std::string_view text);

std::string table_cell(std::string_view text);    // in Markdown
std::string shell_word(const std::string& word);  // quoted if a shell needs that

// Control characters from a user's file become spaces, so that they cannot steer the terminal.
std::string printable(std::string text);

}  // namespace tilesim
