#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tilesim {

using Names = std::vector<std::string_view>;

bool same_name(std::string_view a, std::string_view b);  // in any letter case
std::optional<size_t> find_name(std::string_view name, const Names& known);

// Such as: unknown key "fromat"; did you mean "format"? With nothing near, it lists the known names.
std::string unknown_name(std::string_view kind, std::string_view name, const Names& known);

// In double quotes, with control characters escaped and a long tail cut.
std::string in_quotes(std::string_view text);

// In the order of kArchs.
Names chip_names();

bool is_identifier(std::string_view text);
std::vector<std::string> split(std::string_view text, char separator);

// The places in `known` of the names that a user asked for, or of all if they asked for none. Throws InputError.
std::vector<size_t> choose_names(std::string_view kind, const std::vector<std::string>& asked, const Names& known);

}  // namespace tilesim
