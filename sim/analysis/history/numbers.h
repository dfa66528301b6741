#pragma once

#include <string>

#include "models/events/data_flow.h"

namespace tilesim {

// A datum's cells at some moment.
struct Reading {
    std::vector<uint32_t> cells;   // empty if they are not known
    std::optional<double> number;  // none for plain bits
};

// Empty unless `value_of` knows every cell.
Reading read_datum(const Datum& datum, const std::function<std::optional<uint32_t>(Cell)>& value_of);

// The cells that hold the datum's own bits, which leaves out a block format's exponent.
std::span<const Cell> own_cells(const Datum& datum);

// The shortest text that gives a float back, such as "5.0".
std::string number_text(double number);

}  // namespace tilesim
