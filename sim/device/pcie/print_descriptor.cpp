// Prints the soc descriptor that goes beside a library, for today's tt-umd and tt-metal.
#include <fmt/format.h>

#include <algorithm>

#include "sim/device/descriptor_text.h"
#include "sim/device/pcie/own_chip.h"

namespace {

using namespace tilesim;

// Channel after channel, with the port that tt-metal uses on each NoC of a card.
std::vector<DramView> views_of(const ChipSpec& chip) {
    const PerArch<std::vector<std::vector<unsigned>>> chips = {
        .blackhole = {{2, 1}, {0, 1}, {0, 1}, {0, 1}, {2, 1}, {2, 1}, {2, 1}, {2, 1}},
        .wormhole = {{2, 2}, {1, 1}, {0, 0}, {2, 2}, {1, 1}, {2, 2}, {0, 0}, {1, 1}, {2, 2}, {0, 0}, {0, 0}, {2, 2}},
    };
    const size_t parts = chips[chip.arch].size() / chip.dram_ports.size();
    std::vector<DramView> views;
    for (const std::vector<unsigned>& ports : chips[chip.arch]) {
        views.push_back({views.size() / parts, ports, views.size() % parts});
    }
    return views;
}

std::vector<Coordinate> other_places(const ChipSpec& chip) {
    std::vector<std::vector<Coordinate>> lists = chip.dram_ports;
    lists.insert(lists.end(), {chip.workers, chip.pcie, chip.arc});
    std::vector<Coordinate> places;
    for (Coordinate at; at.y < chip.grid_size.y; ++at.y) {
        for (at.x = 0; at.x < chip.grid_size.x; ++at.x) {
            if (std::ranges::none_of(lists, [at](const auto& list) { return std::ranges::count(list, at) != 0; })) {
                places.push_back(at);
            }
        }
    }
    return places;
}

std::string mirrored(unsigned size) {
    std::vector<unsigned> lines(size);
    std::ranges::generate(lines, [&size] { return --size; });
    return fmt::format("[{}]", fmt::join(lines, ", "));
}

}  // namespace

int main() try {
    ChipSpec chip = own_chip();
    chip.ethernet.clear();
    fmt::print("# The chip of libtilesim_{}.so. Both the library and the host read this file.\n", chip.name);
    fmt::print("# It has no Ethernet tile: tt-metal would start firmware on it, and its cores are not modelled.\n");
    fmt::print("{}{}", soc_descriptor_text(chip), dram_views_text(chip, views_of(chip)));
    fmt::print("noc0_x_to_noc1_x: {}\nnoc0_y_to_noc1_y: {}\n", mirrored(chip.grid_size.x), mirrored(chip.grid_size.y));
    fmt::print("router_only: {}\n", places_text(other_places(chip)));
    fmt::print("features:\n  noc: {{translation_id_enabled: true}}\n  math: {{dst_size_alignment: 32768}}\n");
    for (const char* unit : {"unpacker", "packer", "overlay"}) {
        fmt::print("  {}: {{version: 2}}\n", unit);
    }
    return std::fflush(stdout);
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
