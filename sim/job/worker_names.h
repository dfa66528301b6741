// How reports, traces and jobs name Tensix cores: "1-2" is a place on NoC 0, and "1-2:4-3" the workers in a rectangle.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "models/spec/chip_spec.h"

namespace tilesim {

// The order in which tt-metal counts cores.
struct RowByRow {
    bool operator()(Coordinate one, Coordinate other) const {
        return one.y != other.y ? one.y < other.y : one.x < other.x;
    }
};

template <typename Value>
using ByWorker = std::map<Coordinate, Value, RowByRow>;

std::string place_name(Coordinate place);

// The chip's workers as the grid that logical coordinates count in.
struct WorkerGrid {
    explicit WorkerGrid(const ChipSpec& chip);

    bool has(Coordinate place) const;
    Coordinate logical(Coordinate worker) const;

    std::vector<Coordinate> workers;  // row by row
    std::vector<uint8_t> columns;
    std::vector<uint8_t> rows;
};

// Such as "core 1-2" or "15 cores (1-2:7-3, 1-4)".
std::string cores_text(std::span<const Coordinate> workers);

}  // namespace tilesim
