#include "sim/job/trace_options.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <regex>
#include <stdexcept>
#include <tuple>

#include "sim/job/trace_units.h"
#include "sim/job/worker_names.h"

namespace tilesim {

namespace {

// Letter case and spaces carry no meaning in these options.
std::string plain(std::string_view text) {
    std::string result;
    for (const unsigned char letter : text) {
        if (std::isspace(letter) == 0) {
            result += static_cast<char>(std::tolower(letter));
        }
    }
    return result;
}

std::optional<uint64_t> number_or(std::string_view text, uint64_t if_empty) {
    uint64_t value = if_empty;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    return text.empty() || (error == std::errc() && end == text.end()) ? std::optional(value) : std::nullopt;
}

// Reads "FIRST-LAST" or a single number. An end that is left out is open.
std::optional<std::pair<uint64_t, uint64_t>> read_range(std::string_view text, uint64_t highest) {
    const size_t separator = text.find_first_of(":-");
    const auto first = number_or(text.substr(0, separator), 0);
    const auto last = number_or(separator == std::string_view::npos ? text : text.substr(separator + 1), highest);
    if (!first || !last || *first > *last || *last > highest || text.starts_with('-')) {
        return std::nullopt;
    }
    return std::pair{*first, *last};
}

template <size_t kRows>
void watch(std::bitset<kRows>& rows, std::string_view range, std::string_view as_typed) {
    const auto ends = read_range(range, kRows - 1);
    if (!ends) {
        throw std::invalid_argument(
            fmt::format("'{}' does not name rows; give ROW or FIRST-LAST, from 0 to {}", as_typed, kRows - 1));
    }
    for (size_t row = ends->first; row <= ends->second; ++row) {
        rows.set(row);
    }
}

}  // namespace

void TraceOptions::add_format(std::string_view name) {
    const std::string format = plain(name);
    if (format == "vcd") {
        vcd = true;
    } else if (format == "json" || format == "jsonl") {
        json = true;
    } else if (format == "perfetto") {
        perfetto = true;
    } else if (format == "html") {
        html = true;
    } else {
        throw std::invalid_argument(
            fmt::format("unknown trace format '{}'; choose from vcd, json, perfetto, html", name));
    }
}

void TraceOptions::set_cycles(std::string_view range) {
    const auto ends = read_range(plain(range), kNever);
    if (!ends) {
        throw std::invalid_argument(fmt::format(
            "'{}' is not a range of cycles; give FIRST:LAST, such as 100:200, with the smaller number first", range));
    }
    std::tie(first_cycle, last_cycle) = *ends;
}

void TraceOptions::add_unit(std::string_view name) {
    const TraceUnits checked({plain(name)});
    units.push_back(plain(name));
}

void TraceOptions::add_watch(std::string_view rows) {
    const std::string text = plain(rows);
    const size_t colon = text.find(':');
    const std::string file = text.substr(0, colon);
    const std::string range = colon == std::string::npos ? "" : text.substr(colon + 1);
    WatchedRows chosen = watched.value_or(WatchedRows());
    if (file == "dst") {
        watch(chosen.dst, range, rows);
    } else if (file == "srca" || file == "srcb") {
        watch(chosen.src[file == "srca" ? 0 : 1], range, rows);
    } else if (text != "none") {
        throw std::invalid_argument(
            fmt::format("cannot watch '{}'; give dst, srca or srcb, with rows as in dst:0-15, or none", rows));
    }
    watched = chosen;
}

std::vector<std::string> TraceOptions::file_names(const std::vector<Coordinate>& running) const {
    std::vector<std::optional<Coordinate>> chosen(workers.begin(), workers.end());
    if (running.size() == 1 || chosen.empty()) {
        chosen = {running.size() == 1 ? std::nullopt : std::optional(running.front())};
    }
    std::vector<std::string> names;
    const auto add = [&](bool is_wanted, const char* name, std::optional<Coordinate> worker) {
        if (is_wanted) {
            names.push_back(trace_file_name(name, worker));
        }
    };
    for (const std::optional<Coordinate> worker : chosen) {
        add(vcd, kVcdFileName, worker);
        add(vcd, kLayoutFileName, worker);
        add(json, kJsonFileName, worker);
        add(html && worker, kHtmlFileName, worker);
    }
    add(perfetto, kPerfettoFileName, {});
    add(html, kHtmlFileName, {});
    return names;
}

std::string trace_file_name(std::string_view name, std::optional<Coordinate> worker) {
    return std::string(name).insert(name.find('.'), worker ? "." + place_name(*worker) : "");
}

bool is_trace_file_name(std::string_view name) {
    if (!name.starts_with("trace.")) {  // most runs then need no regex
        return name == kPerfettoFileName;
    }
    static const std::regex kName(R"(trace(\.\d{1,3}-\d{1,3})?\.(vcd|gtkw|jsonl|html))");
    return std::regex_match(name.begin(), name.end(), kName);
}

}  // namespace tilesim
