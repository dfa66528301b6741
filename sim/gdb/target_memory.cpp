#include "sim/gdb/target_memory.h"

#include <cstring>

#include "models/tile/tensix_tile.h"

namespace tilesim {

namespace {

struct LocalPlace {
    CoreView& view;
    uint32_t offset;

    size_t room() const { return view.local_ram_bytes() - offset; }
};

// In the core's own RAM, or in any core's through its window.
std::optional<LocalPlace> local_place(TileDebugger& debugger, Core core, uint32_t address) {
    if (is_local_ram(debugger, core, address)) {
        return LocalPlace{debugger.view(core), address - RiscvCore::kLocalRamAddress};
    }
    for (unsigned index = 0; index < kCoreCount; ++index) {
        const CoreSpec& spec = debugger.tile().state.spec.cores[index];
        if (address - spec.local_ram_window < spec.local_ram_bytes) {
            return LocalPlace{debugger.view(static_cast<Core>(index)), address - spec.local_ram_window};
        }
    }
    return std::nullopt;
}

}  // namespace

bool is_local_ram(TileDebugger& debugger, Core core, uint32_t address) {
    return address - RiscvCore::kLocalRamAddress < debugger.view(core).local_ram_bytes();
}

std::vector<uint8_t> read_memory(TileDebugger& debugger, Core core, uint32_t address, uint32_t bytes) {
    const ZeroedMemory& l1 = debugger.tile().state.l1;
    if (address < l1.size()) {
        return {l1.data() + address, l1.data() + std::min(l1.size(), size_t{address} + bytes)};
    }
    const std::span<const uint8_t> code = debugger.view(core).code_from(address);
    std::vector<uint8_t> result(code.data(), code.data() + std::min<size_t>(bytes, code.size()));
    if (const std::optional<LocalPlace> place = local_place(debugger, core, address)) {
        result.resize(std::min<size_t>(bytes, place->room()));
        place->view.read_local(place->offset, result);
    }
    return result;
}

bool write_memory(TileDebugger& debugger, Core core, uint32_t address, std::span<const uint8_t> bytes) {
    TensixState& state = debugger.tile().state;
    if (state.l1.holds(address, bytes.size())) {
        std::ranges::copy(bytes, state.l1.data() + address);
        state.write_watch.written(address, bytes.size(), debugger.now() + 1);
        return true;
    }
    const std::optional<LocalPlace> place = local_place(debugger, core, address);
    return place && bytes.size() <= place->room() && place->view.write_local(place->offset, bytes);
}

}  // namespace tilesim
