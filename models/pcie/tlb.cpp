#include "models/pcie/tlb.h"

namespace tilesim {

namespace {

constexpr unsigned kCoordinateBits = 6;

}  // namespace

std::optional<TlbWindow> TlbWindow::at(const PcieSpec& spec, Bar bar, uint64_t offset) {
    unsigned first = 0;
    uint64_t start = 0;
    for (const TlbGroup& group : spec.tlb_groups) {
        if (group.bar == bar) {
            if (const uint64_t number = (offset - start) >> group.size_bits; number < group.count) {
                return TlbWindow(spec, first + number, start + (number << group.size_bits), group.size_bits);
            }
            start += uint64_t{group.count} << group.size_bits;
        }
        first += group.count;
    }
    return std::nullopt;
}

uint64_t TlbWindow::register_offset() const {
    return spec_->tlb_registers.start + sizeof(uint32_t) * index_ * spec_->tlb_register_words;
}

uint64_t TlbWindow::strides_offset() const {
    uint64_t words = index_;
    for (const TlbGroup& group : spec_->tlb_groups) {
        words += uint64_t{group.count} * spec_->tlb_register_words;
    }
    return spec_->tlb_registers.start + sizeof(uint32_t) * words;
}

// The fields after these set ordering and virtual channels, which mean nothing to accesses that take no time.
TlbTarget TlbWindow::decode(const Registers& registers) const {
    __uint128_t bits = __uint128_t{registers[2]} << 64 | uint64_t{registers[1]} << 32 | registers[0];
    const auto take = [&bits](unsigned width) {
        const uint64_t field = static_cast<uint64_t>(bits) & ((uint64_t{1} << width) - 1);
        bits >>= width;
        return field;
    };
    const auto take_place = [&take] {
        return Coordinate{static_cast<uint8_t>(take(kCoordinateBits)), static_cast<uint8_t>(take(kCoordinateBits))};
    };
    return {.address = take(address_bits()) << size_bits_,
            .end = take_place(),
            .start = take_place(),
            .noc = static_cast<unsigned>(take(spec_->tlb_noc_select_bits) & 1),
            .multicast = take(1) != 0};
}

TlbWindow::Registers TlbWindow::encode(Coordinate tile, uint64_t address) const {
    const uint64_t bits = (uint64_t{tile.y} << kCoordinateBits | tile.x) << address_bits() | address >> size_bits_;
    return {static_cast<uint32_t>(bits), static_cast<uint32_t>(bits >> 32), 0};
}

bool strides_reach(uint32_t strides, Coordinate grid_size, Coordinate start, Coordinate tile) {
    const auto field = [strides](unsigned first, unsigned width) { return strides >> first & ((1U << width) - 1); };
    const auto is_kept = [&](uint8_t Coordinate::*axis, unsigned keep, unsigned skip) {
        const unsigned steps = (tile.*axis + grid_size.*axis - start.*axis) % grid_size.*axis;
        return keep == 0 || steps % (keep + skip) < keep;
    };
    const auto lies_beyond = [](unsigned at, unsigned edge, uint32_t upwards) {
        return upwards != 0 ? at >= edge : at <= edge;
    };
    const bool is_excluded = field(19, 1) != 0 && lies_beyond(tile.x, field(8, 5), field(17, 1)) &&
                             lies_beyond(tile.y, field(13, 4), field(18, 1));
    return !is_excluded && is_kept(&Coordinate::x, field(0, 2), field(2, 2)) &&
           is_kept(&Coordinate::y, field(4, 2), field(6, 2));
}

}  // namespace tilesim
