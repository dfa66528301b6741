#pragma once

namespace tilesim {

class Chip;

// Lets a chip that is asleep idle until DRAM's refreshes stand as they did at cycle 0. What runs next then takes the
// same time as on a fresh chip. A chip that is awake is left alone.
void idle_into_first_phase(Chip& chip);

}  // namespace tilesim
