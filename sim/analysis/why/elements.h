// Between a job's tensors and the bytes that hold them.
#pragma once

#include "models/events/data_flow.h"
#include "sim/run/run.h"

namespace tilesim::why {

// One value of a tensor, or one byte of a raw buffer.
struct Element {
    std::string name() const;  // such as "x[5,3]"
    const Buffer& buffer() const { return *placement->buffer; }

    const Placement* placement = nullptr;
    std::optional<size_t> index;  // none for a tile's padding
};

// For "out[5,0]". With only a buffer's name, or with nothing, it has no index. Throws InputError.
Element parse_element(const PreparedJob& prepared, std::string_view text);

// Completes a choice with the first wrong value. Throws InputError if there is none.
Element choose_element(const PreparedJob& prepared, const RunResult& result, Element choice);

// The inverse of remote_bank.
constexpr Coordinate place_of_bank(uint16_t bank) {
    return {static_cast<uint8_t>(bank >> 8), static_cast<uint8_t>(bank)};
}

// As this worker names it.
Datum datum_of(const Element& element, Coordinate worker);

// The input that the host put there.
std::optional<Element> input_at(const PreparedJob& prepared, const Datum& datum, Coordinate worker);

double actual_value(const Element& element, const RunResult& result);

}  // namespace tilesim::why
