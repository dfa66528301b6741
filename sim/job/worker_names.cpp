#include "sim/job/worker_names.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace tilesim {

namespace {

constexpr size_t kRangesShown = 6;

// Each rectangle grows to the right, and then down.
std::vector<std::string> ranges_of(std::span<const Coordinate> workers) {
    std::set<Coordinate, RowByRow> left(workers.begin(), workers.end());
    const auto take_row = [&](unsigned from, unsigned to, unsigned y) {
        const auto at = [&](unsigned x) { return Coordinate{static_cast<uint8_t>(x), static_cast<uint8_t>(y)}; };
        for (unsigned x = from; x <= to; ++x) {
            if (!left.contains(at(x))) {
                return false;
            }
        }
        left.erase(left.find(at(from)), std::next(left.find(at(to))));
        return true;
    };
    std::vector<std::string> ranges;
    while (!left.empty()) {
        const Coordinate first = left.extract(left.begin()).value();
        Coordinate last = first;
        while (take_row(last.x + 1, last.x + 1, last.y)) {
            ++last.x;
        }
        while (take_row(first.x, last.x, last.y + 1)) {
            ++last.y;
        }
        ranges.push_back(place_name(first) + (last == first ? "" : ":" + place_name(last)));
    }
    return ranges;
}

}  // namespace

std::string place_name(Coordinate place) { return fmt::format("{}-{}", place.x, place.y); }

WorkerGrid::WorkerGrid(const ChipSpec& chip) : workers(chip.workers) {
    std::ranges::sort(workers, RowByRow());
    std::set<uint8_t> xs;
    std::set<uint8_t> ys;
    for (const Coordinate worker : workers) {
        xs.insert(worker.x);
        ys.insert(worker.y);
    }
    columns.assign(xs.begin(), xs.end());
    rows.assign(ys.begin(), ys.end());
}

bool WorkerGrid::has(Coordinate place) const { return std::ranges::binary_search(workers, place, RowByRow()); }

Coordinate WorkerGrid::logical(Coordinate worker) const {
    return {static_cast<uint8_t>(std::ranges::lower_bound(columns, worker.x) - columns.begin()),
            static_cast<uint8_t>(std::ranges::lower_bound(rows, worker.y) - rows.begin())};
}

std::string cores_text(std::span<const Coordinate> workers) {
    if (workers.size() == 1) {
        return "core " + place_name(workers.front());
    }
    std::vector<std::string> ranges = ranges_of(workers);
    if (ranges.size() > kRangesShown) {
        ranges.resize(kRangesShown);
        ranges.back() = "...";
    }
    return fmt::format("{} cores ({})", workers.size(), fmt::join(ranges, ", "));
}

}  // namespace tilesim
