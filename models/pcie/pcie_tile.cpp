#include "models/pcie/pcie_tile.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "models/events/unmodelled.h"
#include "models/pcie/arc_tile.h"
#include "models/pcie/niu_identity.h"
#include "models/spec/grid.h"

namespace tilesim {

namespace {

// The ranges of BAR 0 that lead to the ARC tile's own addresses.
constexpr std::pair<uint64_t, AddressRange> kArcWindows[] = {{0x1FE80000, ArcTile::kSharedMemory},
                                                             {0x1FF00000, ArcTile::kPeripherals}};

// A reduced grid may give the tile no place.
Coordinate own_place(const ChipSpec& chip) { return chip.pcie.empty() ? Coordinate{} : chip.pcie.front(); }

void move(NocPort& noc, Coordinate place, uint64_t address, std::span<uint8_t> bytes) {
    noc.read(place, address, bytes);
}

void move(NocPort& noc, Coordinate place, uint64_t address, std::span<const uint8_t> bytes) {
    noc.write(place, address, bytes);
}

}  // namespace

PcieTile::PcieTile(const ChipSpec& chip, NocPort& noc, HostLink link)
    : chip_(chip),
      pcie_(pcie_spec(chip)),
      noc_(noc),
      link_(std::move(link)),
      config_(chip),
      tlbs_(pcie_.tlb_registers),
      controller_({0, pcie_.iatu_registers.start + pcie_.iatu_registers.bytes}),
      nius_{niu_identity(chip, own_place(chip), 0, pcie_.nius_in_bar0[0]),
            niu_identity(chip, own_place(chip), 1, pcie_.nius_in_bar0[1])},
      host_memory_(chip, own_place(chip), link_, controller_) {}

void PcieTile::read(uint64_t physical_address, std::span<uint8_t> bytes) { access(physical_address, bytes); }

void PcieTile::write(uint64_t physical_address, std::span<const uint8_t> bytes) { access(physical_address, bytes); }

template <typename Byte>
void PcieTile::access(uint64_t physical_address, std::span<Byte> bytes) {
    const std::string_view verb = std::is_const_v<Byte> ? "writes" : "reads";
    for (const Bar bar : {Bar::Bar0, Bar::Bar2, Bar::Bar4}) {
        if (const AddressRange range = config_.bar(bar); range.holds(physical_address, bytes.size())) {
            const uint64_t offset = physical_address - range.start;
            if (bar == Bar::Bar4 && pcie_.bar4_alias ? access_bar(Bar::Bar0, *pcie_.bar4_alias + offset, bytes)
                                                     : access_bar(bar, offset, bytes)) {
                return;
            }
            throw std::out_of_range(fmt::format("the host {} {} bytes at {:#x} of BAR {}, where nothing answers", verb,
                                                bytes.size(), offset, 2 * static_cast<unsigned>(bar)));
        }
    }
    throw std::out_of_range(
        fmt::format("the host {} {} bytes at {:#x}, which lie in no BAR", verb, bytes.size(), physical_address));
}

template <typename Byte>
bool PcieTile::access_bar(Bar bar, uint64_t offset, std::span<Byte> bytes) {
    while (!bytes.empty()) {
        const std::optional<TlbWindow> window = TlbWindow::at(pcie_, bar, offset);
        if (!window) {
            return access_registers(bar, offset, bytes) || (bar == Bar::Bar0 && access_arc(offset, bytes));
        }
        const uint64_t inside = offset - window->range().start;
        const size_t size = std::min<uint64_t>(bytes.size(), window->range().bytes - inside);
        pass_window(*window, inside, bytes.first(size));
        offset += size;
        bytes = bytes.subspan(size);
    }
    return true;
}

template <typename Byte>
bool PcieTile::access_arc(uint64_t offset, std::span<Byte> bytes) {
    for (const auto& [start, range] : kArcWindows) {
        if (pcie_.reaches_arc && !chip_.arc.empty() && AddressRange{start, range.bytes}.holds(offset, bytes.size())) {
            move(noc_, chip_.arc.front(), firmware_spec(chip_).arc_on_noc + range.start + offset - start, bytes);
            return true;
        }
    }
    return false;
}

bool PcieTile::access_registers(Bar bar, uint64_t offset, std::span<uint8_t> bytes) {
    if (bar == Bar::Bar2) {
        return controller_.read(offset, bytes);
    }
    return tlbs_.read(offset, bytes) || nius_[0].read(offset, bytes) || nius_[1].read(offset, bytes);
}

bool PcieTile::access_registers(Bar bar, uint64_t offset, std::span<const uint8_t> bytes) {
    if (bar != Bar::Bar2) {
        return tlbs_.write(offset, bytes);
    }
    const bool is_inside = controller_.write(offset, bytes);
    for (const DmaChannel& channel : pcie_.dma_channels) {
        if (is_inside && offset == channel.doorbell) {
            run_dma(channel);
        }
    }
    return is_inside;
}

TlbTarget PcieTile::target_of(const TlbWindow& window) const {
    TlbWindow::Registers registers{};
    for (size_t word = 0; word < pcie_.tlb_register_words; ++word) {
        registers[word] = tlbs_.word(window.register_offset() + sizeof(uint32_t) * word);
    }
    return window.decode(registers);
}

void PcieTile::pass_window(const TlbWindow& window, uint64_t offset, std::span<uint8_t> bytes) {
    const TlbTarget target = target_of(window);
    if (target.multicast) {
        throw std::out_of_range(
            fmt::format("the host reads through TLB {}, which is set to multicast", window.index()));
    }
    noc_.read(noc_.place_of(target.end, target.noc), target.address + offset, bytes);
}

void PcieTile::pass_window(const TlbWindow& window, uint64_t offset, std::span<const uint8_t> bytes) {
    const TlbTarget target = target_of(window);
    if (!target.multicast) {
        noc_.write(noc_.place_of(target.end, target.noc), target.address + offset, bytes);
        return;
    }
    const Coordinate start = as_seen_on(chip_, target.noc, noc_.place_of(target.start, target.noc));
    const uint32_t strides = tlbs_.word(window.strides_offset());
    for (const Coordinate place : noc_.receivers(target.start, target.end, target.noc)) {
        if (strides_reach(strides, chip_.grid_size, start, as_seen_on(chip_, target.noc, place))) {
            noc_.write(place, target.address + offset, bytes);
        }
    }
}

// The chip's end of a transfer is an offset in BAR 0, so it passes through the host's windows.
void PcieTile::run_dma(const DmaChannel& channel) {
    if (controller_.word(channel.doorbell) != channel.start_value) {
        throw Unmodelled("of the DMA engines, only plain transfers on the first channel are modelled", {});
    }
    constexpr uint64_t kPiece = 1 << 16;
    const uint64_t size = controller_.word(channel.size);
    const uint64_t in_host = controller_.double_word(channel.to_device ? channel.source : channel.destination);
    const uint64_t in_bar = controller_.double_word(channel.to_device ? channel.destination : channel.source);
    if (!TlbWindow::at(pcie_, Bar::Bar0, in_bar) ||
        (size != 0 && !TlbWindow::at(pcie_, Bar::Bar0, in_bar + size - 1))) {
        throw std::out_of_range(
            fmt::format("the host starts a DMA of {} bytes at {:#x} of BAR 0, beyond the windows", size, in_bar));
    }
    std::vector<uint8_t> piece;
    for (uint64_t done = 0; done < size; done += piece.size()) {
        piece.resize(std::min(kPiece, size - done));
        if (channel.to_device) {
            link_.read(in_host + done, piece);
            access_bar(Bar::Bar0, in_bar + done, std::span<const uint8_t>(piece));
        } else {
            access_bar(Bar::Bar0, in_bar + done, std::span(piece));
            link_.write(in_host + done, piece);
        }
    }
    controller_.set_word(channel.size, 0);
    if (const uint64_t address = controller_.double_word(channel.done_address); address != 0) {
        const uint32_t data = controller_.word(channel.done_data);
        link_.write(address, {reinterpret_cast<const uint8_t*>(&data), sizeof data});
    }
}

}  // namespace tilesim
