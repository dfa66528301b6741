#include "models/pcie/niu_identity.h"

#include "models/spec/grid.h"

namespace tilesim {

WordFile niu_identity(const ChipSpec& chip, Coordinate place, unsigned noc, AddressRange range) {
    constexpr uint32_t kConfiguration = 0x100;
    constexpr uint32_t kTranslates = 1U << 14;
    const Coordinate size = chip.grid_size;
    const Coordinate own = as_seen_on(chip, noc, place);
    WordFile registers(range);
    registers.set_word(range.start + pcie_spec(chip).node_id_offset, own.x | own.y << 6 | size.x << 12 | size.y << 19);
    registers.set_word(range.start + kConfiguration, chip.translates_coordinates ? kTranslates : 0);
    return registers;
}

}  // namespace tilesim
