#include "models/noc/tile_memory.h"

#include <algorithm>
#include <cstring>

namespace tilesim {

bool are_registers(const TensixState& state, uint64_t address, uint64_t bytes) {
    if (address % 4 != 0 || bytes % 4 != 0 || address > UINT32_MAX || bytes > UINT32_MAX - address) {
        return false;
    }
    for (uint64_t offset = 0; offset < bytes; offset += 4) {
        if (state.bus.find(address + offset, Core::Host) == nullptr) {
            return false;
        }
    }
    return true;
}

void read_tile(const TensixState& state, uint32_t address, std::span<uint8_t> bytes, Cycle cycle) {
    if (address < RegisterBus::kFirstAddress) {
        std::copy_n(state.l1.data() + address, bytes.size(), bytes.data());
        return;
    }
    for (uint32_t offset = 0; offset < bytes.size(); offset += 4) {
        const uint32_t word = state.bus.load({cycle, address + offset, Core::Host, Origin{}}).value;
        std::memcpy(&bytes[offset], &word, sizeof word);
    }
}

void write_tile(TensixState& state, uint32_t address, std::span<const uint8_t> bytes, Cycle cycle) {
    if (address < RegisterBus::kFirstAddress) {
        std::memcpy(state.l1.data() + address, bytes.data(), bytes.size());
        state.write_watch.written(address, bytes.size(), cycle);
        return;
    }
    for (uint32_t offset = 0; offset < bytes.size(); offset += 4) {
        uint32_t word = 0;
        std::memcpy(&word, &bytes[offset], sizeof word);
        state.bus.store({cycle, address + offset, Core::Host, Origin{}}, word);
    }
}

}  // namespace tilesim
