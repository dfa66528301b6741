#include "sim/device/pcie/pcie_card.h"

#include "models/chip/chip.h"

namespace tilesim {

namespace {

ChipSpec after_boot(ChipSpec spec) {
    spec.translates_coordinates = true;
    return spec;
}

}  // namespace

PcieCard::PcieCard(const ChipSpec& spec, HostLink link)
    : card_(after_boot(spec)), pcie_(card_.spec(), *this, std::move(link)) {
    const ChipSpec& chip = card_.spec();
    if (!chip.pcie.empty()) {
        card_.chip().plug(chip.pcie.front(), pcie_.host_memory());
    }
    for (const Coordinate place : chip.arc) {
        card_.chip().plug(place, arc_.emplace_back(chip, place));
    }
    for (const Coordinate place : chip.ethernet) {
        card_.chip().plug(place, ethernet_.emplace_back(chip, place));
    }
}

Coordinate PcieCard::place_of(Coordinate named, unsigned noc) { return card_.chip().place_of(named, noc); }

std::vector<Coordinate> PcieCard::receivers(Coordinate start, Coordinate end, unsigned noc) {
    return card_.chip().receivers(start, end, noc);
}

void PcieCard::read(Coordinate place, uint64_t address, std::span<uint8_t> bytes) { card_.read(place, address, bytes); }

void PcieCard::write(Coordinate place, uint64_t address, std::span<const uint8_t> bytes) {
    card_.write(place, address, bytes);
}

void PcieCard::run(Cycle clocks) {
    const Cycle end = card_.chip().now() + clocks;
    for (bool has_work = true; has_work && card_.chip().now() < end;) {
        has_work = card_.settle();
    }
}

}  // namespace tilesim
