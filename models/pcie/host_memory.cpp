#include "models/pcie/host_memory.h"

#include <algorithm>

#include "models/pcie/niu_identity.h"

namespace tilesim {

namespace {

// Each region's outbound registers are followed by inbound ones, which change nothing here.
constexpr uint32_t kRegionBytes = 0x200;
enum RegionRegister : uint32_t {
    kControl = 0x00,
    kEnable = 0x04,
    kBase = 0x08,
    kLimit = 0x10,
    kTarget = 0x14,
    kUpperLimit = 0x20,
};
constexpr uint32_t kIsEnabled = 1U << 31;
constexpr uint32_t kUsesUpperLimit = 1U << 13;

}  // namespace

HostMemory::HostMemory(const ChipSpec& chip, Coordinate place, const HostLink& link, const WordFile& controller)
    : pcie_(pcie_spec(chip)),
      link_(link),
      controller_(controller),
      niu_(niu_identity(chip, place, 0, pcie_.niu_on_noc)) {}

bool HostMemory::read(Coordinate /*place*/, uint64_t address, std::span<uint8_t> bytes) {
    return niu_.read(address, bytes) || transfer(address, bytes, link_.read);
}

bool HostMemory::write(Coordinate /*place*/, uint64_t address, std::span<const uint8_t> bytes) {
    return transfer(address, bytes, link_.write);
}

template <typename Byte, typename Move>
bool HostMemory::transfer(uint64_t address, std::span<Byte> bytes, const Move& move) const {
    for (const auto& [range, passes_iatu] : pcie_.host_windows) {
        if (range.holds(address, bytes.size())) {
            for (uint64_t offset = address - range.start; !bytes.empty();) {
                const AddressRange wanted{offset, bytes.size()};
                const AddressRange part = passes_iatu ? translate(wanted) : wanted;
                move(part.start, bytes.first(part.bytes));
                bytes = bytes.subspan(part.bytes);
                offset += part.bytes;
            }
            return true;
        }
    }
    return false;
}

// Gives as much from the start of `wanted` as stays in one piece. What no region covers passes unchanged.
AddressRange HostMemory::translate(AddressRange wanted) const {
    for (uint64_t at = pcie_.iatu_registers.start; pcie_.iatu_registers.holds(at, kRegionBytes); at += kRegionBytes) {
        if ((controller_.word(at + kEnable) & kIsEnabled) == 0) {
            continue;
        }
        const uint64_t base = controller_.double_word(at + kBase);
        const bool is_large = pcie_.iatu_has_upper_limit && (controller_.word(at + kControl) & kUsesUpperLimit) != 0;
        const uint64_t upper = is_large ? controller_.word(at + kUpperLimit) : base >> 32;
        const uint64_t last = upper << 32 | controller_.word(at + kLimit);
        if (wanted.start < base) {
            wanted.bytes = std::min(wanted.bytes, base - wanted.start);
        } else if (wanted.start <= last) {
            return {controller_.double_word(at + kTarget) + wanted.start - base,
                    std::min(wanted.bytes - 1, last - wanted.start) + 1};
        }
    }
    return wanted;
}

}  // namespace tilesim
