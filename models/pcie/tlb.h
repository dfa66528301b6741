#pragma once

#include <array>
#include <optional>

#include "models/pcie/pcie_spec.h"

namespace tilesim {

// Where a window leads. Places are as the host wrote them: translated or not, and on either NoC.
struct TlbTarget {
    uint64_t address = 0;  // of the window's first byte
    Coordinate end;        // the tile, or one corner of a multicast
    Coordinate start;
    unsigned noc = 0;
    bool multicast = false;
};

// One of the movable windows through which the host reaches the NoC.
class TlbWindow {
public:
    using Registers = std::array<uint32_t, 3>;  // of which the chip has PcieSpec::tlb_register_words

    static std::optional<TlbWindow> at(const PcieSpec& spec, Bar bar, uint64_t offset);

    unsigned index() const { return index_; }
    AddressRange range() const { return {start_, uint64_t{1} << size_bits_}; }  // within its BAR
    uint64_t register_offset() const;                                           // within BAR 0
    uint64_t strides_offset() const;  // past the registers, if this window cannot stride

    TlbTarget decode(const Registers& registers) const;
    Registers encode(Coordinate tile, uint64_t address) const;  // for one tile on NoC 0

private:
    TlbWindow(const PcieSpec& spec, unsigned index, uint64_t start, unsigned size_bits)
        : spec_(&spec), index_(index), start_(start), size_bits_(size_bits) {}

    unsigned address_bits() const { return spec_->noc_address_bits - size_bits_; }

    const PcieSpec* spec_;
    unsigned index_;
    uint64_t start_;
    unsigned size_bits_;
};

// Whether a window's word for strided multicast lets a tile receive. Both places are as the window's NoC numbers them.
bool strides_reach(uint32_t strides, Coordinate grid_size, Coordinate start, Coordinate tile);

}  // namespace tilesim
