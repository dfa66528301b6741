#pragma once

#include "models/pcie/word_file.h"

namespace tilesim {

// The registers by which hosts tell where a tile's interface to one NoC is, and that it translates coordinates. The
// others read as 0, since a tile without running cores sends nothing. They are for reading only.
WordFile niu_identity(const ChipSpec& chip, Coordinate place, unsigned noc, AddressRange range);

}  // namespace tilesim
