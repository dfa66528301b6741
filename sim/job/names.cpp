#include "sim/job/names.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <numeric>

#include "models/spec/arch.h"
#include "sim/job/input_error.h"

namespace tilesim {

namespace {

constexpr size_t kLongestShown = 80;

bool same_letter(unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); }

size_t edit_distance(std::string_view a, std::string_view b) {
    if (std::ranges::is_permutation(a, b, same_letter)) {
        return 1;  // swapped letters are one slip
    }
    std::vector<size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < b.size(); ++j) {
            const size_t replaced = diagonal + (same_letter(letter, b[j]) ? 0 : 1);
            diagonal = row[j + 1];
            row[j + 1] = std::min({replaced, row[j] + 1, row[j + 1] + 1});
        }
    }
    return row.back();
}

}  // namespace

bool same_name(std::string_view a, std::string_view b) { return std::ranges::equal(a, b, same_letter); }

std::optional<size_t> find_name(std::string_view name, const Names& known) {
    const auto found = std::ranges::find_if(known, [&](std::string_view other) { return same_name(name, other); });
    return found == known.end() ? std::nullopt : std::optional<size_t>(found - known.begin());
}

std::string unknown_name(std::string_view kind, std::string_view name, const Names& known) {
    std::string problem = fmt::format("unknown {} {}", kind, in_quotes(name));
    const auto distance = [&](std::string_view other) { return edit_distance(name.substr(0, kLongestShown), other); };
    const auto nearest = std::ranges::min_element(known, {}, distance);
    if (nearest == known.end()) {
        return problem;
    }
    if (distance(*nearest) * 2 <= std::max(name.size(), nearest->size()) && name.size() < kLongestShown) {
        return fmt::format("{}; did you mean \"{}\"?", problem, *nearest);
    }
    return fmt::format("{}; choose from {}", problem, fmt::join(known, ", "));
}

std::string in_quotes(std::string_view text) {
    return fmt::format("{:?}{}", text.substr(0, kLongestShown), text.size() > kLongestShown ? "..." : "");
}

bool is_identifier(std::string_view text) {
    return !text.empty() && std::isdigit(static_cast<unsigned char>(text[0])) == 0 &&
           std::ranges::all_of(text, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; });
}

std::vector<std::string> split(std::string_view text, char separator) {
    std::vector<std::string> parts;
    for (size_t begin = 0, end = 0; end != std::string_view::npos; begin = end + 1) {
        end = text.find(separator, begin);
        parts.emplace_back(text.substr(begin, end - begin));
    }
    return parts;
}

std::vector<size_t> choose_names(std::string_view kind, const std::vector<std::string>& asked, const Names& known) {
    std::vector<size_t> chosen(asked.empty() ? known.size() : 0);
    std::iota(chosen.begin(), chosen.end(), 0);
    for (const std::string& name : asked) {
        const auto index = find_name(name, known);
        if (!index) {
            throw InputError(unknown_name(kind, name, known));
        }
        chosen.push_back(*index);
    }
    return chosen;
}

Names chip_names() {
    Names names;
    for (const Arch arch : kArchs) {
        names.push_back(name_of(arch));
    }
    return names;
}

}  // namespace tilesim
