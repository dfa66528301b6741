#include "models/spec/chip_spec.h"
#include "models/spec/grid.h"
#include "models/spec/timing.h"

namespace tilesim {

const ChipSpec& wormhole() {
    static const ChipSpec spec = with_wormhole_grid({
        .arch = Arch::Wormhole,
        .name = "wormhole",
        .pci_device_id = 0x401E,
        .l1_bytes = 1464 * 1024,
        .config_words = 188,
        .first_global_config_word = 152,
        .thread_config_words = 57,
        // The card has no windows on local RAM. These serve the simulator's own reports.
        .cores = {{{4096, 0xFFB14000, 11, 0x0},
                   {2048, 0xFFB18000, 12, 0x6000},
                   {2048, 0xFFB1A000, 13, 0xA000},
                   {2048, 0xFFB1C000, 14, 0xE000},
                   {4096, 0xFFB16000, 18, 0x12000}}},
        .implied_src_formats = false,
        .timing = std::make_shared<Timing>(timing_of(Arch::Wormhole)),
    });
    return spec;
}

}  // namespace tilesim
