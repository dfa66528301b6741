#include "sim/device/footprint.h"

namespace tilesim {

std::string read_bytes(Chip& chip, Coordinate place, uint64_t address, uint64_t bytes) {
    std::string text(bytes, '\0');
    chip.read(place, address, {reinterpret_cast<uint8_t*>(text.data()), text.size()});
    return text;
}

Footprint::Footprint(Chip& chip, const ChipSpec& spec) : chip_(chip), spec_(spec) {
    for (const std::vector<Coordinate>& ports : spec.dram_ports) {
        for (const Coordinate port : ports) {
            index_of(port) = static_cast<int>(memories_.size());
        }
        memories_.push_back({.place = ports.front(), .is_dram = true});
    }
    for (const Coordinate worker : spec.workers) {
        index_of(worker) = static_cast<int>(memories_.size());
        memories_.push_back({.place = worker});
    }
}

void Footprint::note(Coordinate place, uint64_t address, uint32_t bytes, bool is_write) {
    const int index = index_of(place);
    if (index == kLeftOut || bytes == 0) {
        return;
    }
    if (index == kNoMemory ||
        address + bytes > (memories_[index].is_dram ? spec_.dram_channel_bytes : spec_.l1_bytes)) {
        is_partial_ = true;
        return;
    }
    Memory& memory = memories_[index];
    const auto range = Ranges::interval_type::right_open(address, address + bytes);
    if (is_write) {
        memory.written += range;
        if (first_dram_write_bytes_ == 0 && memory.is_dram) {
            first_dram_write_bytes_ = bytes;
        }
    } else if (!contains(memory.known, range)) {
        Ranges unknown(range);
        for (auto [known, end] = memory.known.equal_range(range); known != end; ++known) {
            unknown -= *known;
        }
        for (const auto& fresh : unknown) {
            memory.inputs[first(fresh)] = read_bytes(chip_, place, first(fresh), length(fresh));
        }
    }
    memory.known += range;
}

std::vector<Excerpt> Footprint::inputs() const {
    std::vector<Excerpt> images;
    for (const Memory& memory : memories_) {
        uint64_t end = UINT64_MAX;
        for (const auto& [address, bytes] : memory.inputs) {
            if (address != end) {
                images.push_back({memory.place, address});
            }
            images.back().bytes += bytes;
            end = address + bytes.size();
        }
    }
    return images;
}

}  // namespace tilesim
