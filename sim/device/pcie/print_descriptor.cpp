// Prints the soc descriptor that goes beside a library, for today's tt-umd and tt-metal.
#include <fmt/format.h>

#include <algorithm>

#include "sim/device/pcie/own_chip.h"

namespace {

using namespace tilesim;

// A bank of tt-metal's allocator is a part of a DRAM channel, reached through one of its ports on each NoC.
using BankPorts = std::array<unsigned, 2>;

struct Vendor {
    std::string_view architecture;
    std::vector<BankPorts> banks;  // channel after channel, with the ports that tt-metal uses on a card
};

const Vendor& vendor_of(const ChipSpec& chip) {
    static const PerArch<Vendor> vendors = {
        .blackhole = {"BLACKHOLE", {{2, 1}, {0, 1}, {0, 1}, {0, 1}, {2, 1}, {2, 1}, {2, 1}, {2, 1}}},
        .wormhole = {"WORMHOLE_B0",
                     {{2, 2}, {1, 1}, {0, 0}, {2, 2}, {1, 1}, {2, 2}, {0, 0}, {1, 1}, {2, 2}, {0, 0}, {0, 0}, {2, 2}}},
    };
    return vendors[chip.arch];
}

std::string listed(const std::vector<Coordinate>& places, size_t in_each_line = 16) {
    std::string text;
    for (size_t index = 0; index < places.size(); ++index) {
        const bool starts_line = places.size() > in_each_line && index % in_each_line == 0;
        text += index == 0 ? "" : starts_line ? "," : ", ";
        text += fmt::format("{}{}-{}", starts_line ? "\n  " : "", places[index].x, places[index].y);
    }
    return "[" + text + "]";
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

void print_dram(const ChipSpec& chip) {
    const std::vector<BankPorts>& banks = vendor_of(chip).banks;
    const size_t parts = banks.size() / chip.dram_ports.size();
    const uint64_t bank_bytes = chip.dram_channel_bytes / parts;
    fmt::print("dram:\n");
    for (const std::vector<Coordinate>& ports : chip.dram_ports) {
        fmt::print("  - {}\n", listed(ports));
    }
    fmt::print("dram_bank_size: {}\ndram_view_size: {}\ndram_views:\n", chip.dram_channel_bytes, bank_bytes);
    for (size_t bank = 0; bank < banks.size(); ++bank) {
        fmt::print("  - {{channel: {0}, address_offset: {1}, worker_endpoint: [{2}], eth_endpoint: [{2}]}}\n",
                   bank / parts, bank % parts * bank_bytes, fmt::join(banks[bank], ", "));
    }
}

}  // namespace

int main() try {
    const ChipSpec& chip = own_chip();
    fmt::print("# The chip of libtilesim_{}.so. Both the library and the host read this file.\n", chip.name);
    fmt::print("arch_name: {}\n", vendor_of(chip).architecture);
    fmt::print("grid: {{x_size: {}, y_size: {}}}\n", chip.grid_size.x, chip.grid_size.y);
    fmt::print("noc0_x_to_noc1_x: {}\nnoc0_y_to_noc1_y: {}\n", mirrored(chip.grid_size.x), mirrored(chip.grid_size.y));
    const size_t columns = std::ranges::count(chip.workers, chip.workers.front().y, &Coordinate::y);
    fmt::print("functional_workers: {}\nharvested_workers: []\n", listed(chip.workers, columns));
    fmt::print("worker_l1_size: {}\n", chip.l1_bytes);
    print_dram(chip);
    fmt::print("pcie: {}\narc: {}\n", listed(chip.pcie), listed(chip.arc));
    fmt::print(
        "# tt-metal starts firmware on each Ethernet tile that it finds here, and their cores are not modelled.\n");
    fmt::print("eth: []\neth_l1_size: {}\n", chip.ethernet_l1_bytes);
    fmt::print("router_only: {}\n", listed(other_places(chip)));
    fmt::print("features:\n  noc: {{translation_id_enabled: true}}\n  math: {{dst_size_alignment: 32768}}\n");
    for (const char* unit : {"unpacker", "packer", "overlay"}) {
        fmt::print("  {}: {{version: 2}}\n", unit);
    }
    return std::fflush(stdout);
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
