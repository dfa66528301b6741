#include "sim/device/descriptor_text.h"

#include <fmt/format.h>

#include <algorithm>

namespace tilesim {

std::string places_text(const std::vector<Coordinate>& places, size_t in_each_line) {
    std::string text;
    for (size_t index = 0; index < places.size(); ++index) {
        const bool starts_line = places.size() > in_each_line && index % in_each_line == 0;
        text += index == 0 ? "" : starts_line ? "," : ", ";
        text += fmt::format("{}{}-{}", starts_line ? "\n  " : "", places[index].x, places[index].y);
    }
    return "[" + text + "]";
}

std::string soc_descriptor_text(const ChipSpec& chip) {
    constexpr PerArch<std::string_view> kVendorNames{"BLACKHOLE", "WORMHOLE_B0"};
    const size_t columns = std::ranges::count(chip.workers, chip.workers.front().y, &Coordinate::y);
    std::string text = fmt::format("arch_name: {}\ngrid: {{x_size: {}, y_size: {}}}\n", kVendorNames[chip.arch],
                                   chip.grid_size.x, chip.grid_size.y);
    text += fmt::format("functional_workers: {}\nharvested_workers: []\nworker_l1_size: {}\ndram:\n",
                        places_text(chip.workers, columns), chip.l1_bytes);
    for (const std::vector<Coordinate>& ports : chip.dram_ports) {
        text += fmt::format("  - {}\n", places_text(ports));
    }
    return text + fmt::format("dram_bank_size: {}\npcie: {}\narc: {}\neth: {}\neth_l1_size: {}\n",
                              chip.dram_channel_bytes, places_text(chip.pcie), places_text(chip.arc),
                              places_text(chip.ethernet), chip.ethernet_l1_bytes);
}

std::string dram_views_text(const ChipSpec& chip, const std::vector<DramView>& views) {
    const uint64_t view_bytes = chip.dram_channel_bytes / (std::ranges::max(views, {}, &DramView::part).part + 1);
    std::string text = fmt::format("dram_view_size: {}\ndram_views:\n", view_bytes);
    for (const DramView& view : views) {
        const std::string ports = fmt::to_string(fmt::join(view.ports, ", "));
        text += fmt::format("  - {{channel: {0}, address_offset: {1}, worker_endpoint: {2}, eth_endpoint: {2}}}\n",
                            view.channel, view.part * view_bytes, view.ports.size() == 1 ? ports : "[" + ports + "]");
    }
    return text;
}

}  // namespace tilesim
