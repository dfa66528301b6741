#include "models/spec/chip_spec.h"
#include "models/spec/grid.h"
#include "models/spec/timing.h"

namespace tilesim {

const ChipSpec& blackhole() {
    static const ChipSpec spec = with_blackhole_grid({
        .arch = Arch::Blackhole,
        .name = "blackhole",
        .pci_device_id = 0xB140,
        .l1_bytes = 1536 * 1024,
        .config_words = 224,
        .first_global_config_word = 180,
        .thread_config_words = 68,
        .cores = {{{8192, 0xFFB14000, 11, 0x0},
                   {4096, 0xFFB18000, 12, 0x6000},
                   {4096, 0xFFB1A000, 13, 0xA000},
                   {4096, 0xFFB1C000, 14, 0xE000},
                   {8192, 0xFFB16000, 18, 0x12000}}},
        .implied_src_formats = true,
        .timing = std::make_shared<Timing>(timing_of(Arch::Blackhole)),
    });
    return spec;
}

}  // namespace tilesim
