#include "sim/device/pcie/own_chip.h"

namespace tilesim {

const ChipSpec& own_chip() { return TILESIM_CHIP(); }

}  // namespace tilesim
