#include "models/spec/chip_spec.h"
#include "models/spec/timing.h"

namespace tilesim {

const ChipSpec& blackhole() {
    static const ChipSpec spec = {
        .name = "blackhole",
        .pci_device_id = 0xB140,
        .grid_size = {17, 12},
        .worker = {1, 2},
        .dram_ports = {{{0, 0}, {0, 1}, {0, 11}},
                       {{0, 2}, {0, 10}, {0, 3}},
                       {{0, 9}, {0, 4}, {0, 8}},
                       {{0, 5}, {0, 7}, {0, 6}},
                       {{9, 0}, {9, 1}, {9, 11}},
                       {{9, 2}, {9, 10}, {9, 3}},
                       {{9, 9}, {9, 4}, {9, 8}},
                       {{9, 5}, {9, 7}, {9, 6}}},
        .worker_columns = {1, 2, 3, 4, 5, 6, 7, 10, 11, 12, 13, 14, 15, 16},
        .worker_rows = {2, 3, 4, 5, 6, 7, 8, 9, 10, 11},
        .dram_channel_bytes = 0xFF000000,
        .dram_read_alignment = 64,
        .noc_max_transfer_bytes = 16384,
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
        .timing = std::make_shared<Timing>(Timing{
#define TIMING(name, value, ...) .name = (value),
#include "models/spec/timing/all.inc"
#undef TIMING
        }),
    };
    return spec;
}

}  // namespace tilesim
