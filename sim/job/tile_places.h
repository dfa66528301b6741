// Which value of a tensor lies where in its tiles.
#pragma once

#include <optional>

#include "sim/job/tiles.h"

namespace tilesim {

struct TilePlace {
    size_t tile;
    size_t datum;  // in the order of storage, face after face
};

TilePlace place_of_element(const Shape& shape, const TileCodec& codec, size_t element);

// None for padding.
std::optional<size_t> element_at(const Shape& shape, const TileCodec& codec, TilePlace place);

}  // namespace tilesim
