// From the ISA documentation's pages on the PCI Express tile. The DMA and iATU registers are those that tt-umd uses.
#include "models/pcie/pcie_spec.h"

namespace tilesim {

const PcieSpec& pcie_spec(const ChipSpec& chip) {
    constexpr uint64_t kMiB = uint64_t{1} << 20;
    constexpr uint64_t kHostSpan = uint64_t{1} << 58;
    static const PerArch<PcieSpec> specs = {
        .blackhole = {.revision = 0,
                      .bar_bytes = {512 * kMiB, kMiB, 32768 * kMiB},
                      .noc_address_bits = 64,
                      .tlb_groups = {{Bar::Bar0, 202, 21}, {Bar::Bar4, 8, 32}},
                      .tlb_registers = {0x1FC00000, 0xA58},
                      .tlb_register_words = 3,
                      .tlb_noc_select_bits = 2,
                      .iatu_registers = {0x1000, 0x2000},
                      .iatu_has_upper_limit = true,
                      // Within each four, the windows differ only in the attributes of their PCIe transactions.
                      .host_windows = {{{0, kHostSpan}, false},
                                       {{1 * kHostSpan, kHostSpan}, false},
                                       {{2 * kHostSpan, kHostSpan}, false},
                                       {{3 * kHostSpan, kHostSpan}, false},
                                       {{4 * kHostSpan, kHostSpan}, true},
                                       {{5 * kHostSpan, kHostSpan}, true},
                                       {{6 * kHostSpan, kHostSpan}, true},
                                       {{7 * kHostSpan, kHostSpan}, true}},
                      .dma_channels = {{true, 0x104, 1, 0x11C, 0x120, 0x128, 0x190, 0x1A8}},
                      .nius_in_bar0 = {{{0x1FD04000, 0x2000}, {0x1FD14000, 0x2000}}},
                      .niu_on_noc = {0xFFFF'FFFF'FF00'0000, 0x2000},
                      .node_id_offset = 0x44,
                      .reaches_arc = false},
        .wormhole = {.revision = 1,
                     .bar_bytes = {512 * kMiB, kMiB, 32 * kMiB},
                     .bar4_alias = 480 * kMiB,
                     .noc_address_bits = 36,
                     .tlb_groups = {{Bar::Bar0, 156, 20}, {Bar::Bar0, 10, 21}, {Bar::Bar0, 20, 24}},
                     .tlb_registers = {0x1FC00000, 0x5D0},
                     .tlb_register_words = 2,
                     .tlb_noc_select_bits = 1,
                     .iatu_registers = {0x1200, 0x2000},
                     .iatu_has_upper_limit = false,
                     .host_windows = {{{0x8'0000'0000, 0xFFFE'0000}, true}},
                     .dma_channels = {{false, 0x010, 0, 0x208, 0x20C, 0x214, 0x060, 0x070},
                                      {true, 0x030, 0, 0x308, 0x30C, 0x314, 0x0CC, 0x0DC}},
                     .nius_in_bar0 = {{{0x1FD20000, 0x1000}, {0x1FDA0000, 0x1000}}},
                     .niu_on_noc = {0xF'FFB2'0000, 0x1000},
                     .node_id_offset = 0x2C,
                     .reaches_arc = true},
    };
    return specs[chip.arch];
}

}  // namespace tilesim
