#include "sim/job/workers.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <set>

#include "sim/job/node.h"

namespace tilesim {

namespace {

constexpr size_t kMaxPlaces = 4096;

// A corner of a rectangle need not be a worker.
Coordinate read_corner(std::string_view text, const WorkerGrid& grid) {
    const size_t separator = text.find_first_of(",-");
    const auto x = parse_unsigned(text.substr(0, separator));
    const auto y = separator == std::string_view::npos ? std::nullopt : parse_unsigned(text.substr(separator + 1));
    if (!x || !y || *x > UINT8_MAX || *y > UINT8_MAX) {
        throw InputError(in_quotes(text) +
                         R"( names no core; write "0,0" for a logical one, "1-2" for a place on NoC 0, )"
                         R"("0,0:3,1" for a rectangle, a count, or "all")");
    }
    if (text[separator] == '-') {
        return {static_cast<uint8_t>(*x), static_cast<uint8_t>(*y)};
    }
    if (*x >= grid.columns.size() || *y >= grid.rows.size()) {
        throw InputError(fmt::format("there is no logical core {},{}; the last is {},{}", *x, *y,
                                     grid.columns.size() - 1, grid.rows.size() - 1));
    }
    return {grid.columns[*x], grid.rows[*y]};
}

void add_places(const std::string& name, const ChipSpec& chip, bool allows_dram, std::vector<Coordinate>& places) {
    const WorkerGrid grid(chip);
    if (const auto count = same_name(name, "all") ? grid.workers.size() : parse_unsigned(name)) {
        if (*count == 0 || *count > grid.workers.size()) {
            throw InputError(fmt::format("a count of cores is from 1 to {}, not {}", grid.workers.size(), *count));
        }
        std::copy_n(grid.workers.begin(), *count, std::back_inserter(places));
        return;
    }
    const size_t colon = name.find(':');
    const Coordinate first = read_corner(std::string_view(name).substr(0, colon), grid);
    if (colon == std::string::npos) {
        if (!grid.has(first) && !(allows_dram && channel_at(first, chip))) {
            throw InputError(fmt::format("the chip has no Tensix core{} at {}; it has {}",
                                         allows_dram ? " and no DRAM" : "", place_name(first),
                                         cores_text(grid.workers)));
        }
        return places.push_back(first);
    }
    const Coordinate last = read_corner(std::string_view(name).substr(colon + 1), grid);
    const size_t before = places.size();
    std::ranges::copy_if(grid.workers, std::back_inserter(places), [&](Coordinate worker) {
        return worker.x >= first.x && worker.x <= last.x && worker.y >= first.y && worker.y <= last.y;
    });
    if (places.size() == before) {
        throw InputError(in_quotes(name) + " holds no Tensix core; give the top left corner first");
    }
}

void add_all(std::string_view text, const ChipSpec& chip, bool allows_dram, std::vector<Coordinate>& places) {
    std::string plain(text);
    std::erase_if(plain, [](char letter) { return letter == '(' || letter == ')'; });
    boost::replace_all(plain, ", ", ",");
    std::ranges::replace(plain, ';', ' ');
    for (const std::string& word : split(plain, ' ')) {
        // Places on NoC 0 hold no comma, so commas may part them.
        for (const std::string& name : word.find('-') == std::string::npos ? std::vector{word} : split(word, ',')) {
            if (!name.empty()) {
                add_places(name, chip, allows_dram, places);
            }
            if (places.size() > kMaxPlaces) {
                throw InputError(fmt::format("a list has at most {} places", kMaxPlaces));
            }
        }
    }
}

void check_workers(const std::vector<Coordinate>& workers) {
    std::set<Coordinate, RowByRow> seen;
    for (const Coordinate worker : workers) {
        if (!seen.insert(worker).second) {
            throw InputError(fmt::format("core {} is named twice", place_name(worker)));
        }
    }
    if (workers.empty()) {
        throw InputError("name at least one core");
    }
}

bool is_pair(const Node& node) {
    const std::vector<Node> items = node.items();
    return items.size() == 2 &&
           std::ranges::none_of(items, [](const Node& item) { return item.is_text() || item.is_list(); });
}

std::vector<Coordinate> read_list(const Node& node, const ChipSpec& chip, bool allows_dram) {
    std::vector<Coordinate> places;
    for (const Node& item : is_pair(node) ? std::vector{node} : node.items()) {
        const std::string text = is_pair(item) ? fmt::format("{},{}", item.items()[0].integer(0, UINT8_MAX),
                                                             item.items()[1].integer(0, UINT8_MAX))
                                               : item.scalar_text();
        item.blame([&] { add_all(text, chip, allows_dram, places); });
    }
    return places;
}

}  // namespace

std::vector<Coordinate> read_workers(std::string_view text, const ChipSpec& chip) {
    std::vector<Coordinate> workers;
    add_all(text, chip, false, workers);
    check_workers(workers);
    return workers;
}

std::vector<Coordinate> read_workers(const Node& node, const ChipSpec& chip) {
    std::vector<Coordinate> workers = read_list(node, chip, false);
    node.blame([&] { check_workers(workers); });
    return workers;
}

std::vector<Coordinate> read_places(const Node& node, const ChipSpec& chip) {
    std::vector<Coordinate> places = read_list(node, chip, true);
    if (places.empty()) {
        node.fail("name at least one place");
    }
    return places;
}

Coordinate read_worker(std::string_view text, std::span<const Coordinate> running, const ChipSpec& chip) {
    if (text.find_first_of(",-") == std::string_view::npos) {
        read_corner(text, WorkerGrid(chip));  // a count would be misread
    }
    const std::vector<Coordinate> workers = read_workers(text, chip);
    if (workers.size() != 1 || std::ranges::count(running, workers.front()) == 0) {
        throw InputError(fmt::format("{} is not one core among {}", in_quotes(text), cores_text(running)));
    }
    return workers.front();
}

std::optional<size_t> channel_at(Coordinate place, const ChipSpec& chip) {
    for (size_t channel = 0; channel < chip.dram_ports.size(); ++channel) {
        if (std::ranges::count(chip.dram_ports[channel], place) != 0) {
            return channel;
        }
    }
    return std::nullopt;
}

}  // namespace tilesim
