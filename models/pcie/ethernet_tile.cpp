#include "models/pcie/ethernet_tile.h"

#include <fmt/core.h>

#include "models/events/unmodelled.h"
#include "models/pcie/niu_identity.h"

namespace tilesim {

namespace {

constexpr AddressRange kControlRegisters{0xFFB12000, 0x3000};  // with the cores' reset addresses
constexpr uint32_t kSoftReset = 0xFFB121B0;

}  // namespace

EthernetTile::EthernetTile(const ChipSpec& chip, Coordinate place)
    : firmware_(firmware_spec(chip)),
      l1_({0, chip.ethernet_l1_bytes}),
      control_(kControlRegisters),
      nius_{niu_identity(chip, place, 0, {0xFFB20000, 0x1000}), niu_identity(chip, place, 1, {0xFFB30000, 0x1000})} {
    for (const auto& [address, value] : firmware_.ethernet_status) {
        l1_.set_word(address, value);
    }
    control_.set_word(kSoftReset, firmware_.ethernet_reset_bits);
}

bool EthernetTile::read(Coordinate /*place*/, uint64_t address, std::span<uint8_t> bytes) {
    return l1_.read(address, bytes) || control_.read(address, bytes) || nius_[0].read(address, bytes) ||
           nius_[1].read(address, bytes);
}

bool EthernetTile::write(Coordinate place, uint64_t address, std::span<const uint8_t> bytes) {
    const bool is_inside = l1_.write(address, bytes) || control_.write(address, bytes);
    if ((~control_.word(kSoftReset) & firmware_.ethernet_reset_bits) != 0) {
        throw Unmodelled(fmt::format("the host starts a core of the Ethernet tile at ({}, {}), and those cores are not "
                                     "modelled. With `eth: []` in soc_descriptor.yaml, it will leave them alone",
                                     place.x, place.y),
                         {});
    }
    return is_inside;
}

}  // namespace tilesim
