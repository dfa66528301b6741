#pragma once

#include <memory>

#include "sim/job/node.h"
#include "sim/job/tiles.h"

namespace tilesim {

// Reads the keys that say how a buffer lies in memory. Gives null for raw bytes, which only ELF jobs may have.
std::shared_ptr<const TileCodec> read_codec(const Node& buffer, bool from_elf);

double read_element(const Node& node, const Element& element);
Pad read_pad(const Node& node, const TileCodec& codec, const Shape& shape);

}  // namespace tilesim
