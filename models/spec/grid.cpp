#include "models/spec/grid.h"

#include <algorithm>
#include <numeric>
#include <optional>

namespace tilesim {
namespace {

// Where the translated ranges start, from NoC/Coordinates.md of each chip.
constexpr Coordinate kBlackholeDram = {17, 12};
constexpr Coordinate kBlackholePcie = {19, 24};
constexpr Coordinate kBlackholeEthernet = {20, 25};
constexpr unsigned kBlackholeRawRows = 2;
constexpr unsigned kWormholeFirstTranslated = 16;

std::vector<Coordinate> crossings(std::initializer_list<uint8_t> columns, std::initializer_list<uint8_t> rows) {
    std::vector<Coordinate> places;
    for (const uint8_t y : rows) {
        for (const uint8_t x : columns) {
            places.push_back({x, y});
        }
    }
    return places;
}

Translation identity() {
    Translation tables;
    std::iota(tables.x.begin(), tables.x.end(), 0);
    tables.y = tables.x;
    return tables;
}

// Workers keep the coordinates of NoC 0. DRAM channels follow in two columns, in their order.
Translation blackhole_translation(const ChipSpec& spec, unsigned noc) {
    Translation tables = identity();
    const auto lead = [&](unsigned x, unsigned y, Coordinate place) {
        if (x < Translation::kEntries && y < Translation::kEntries) {
            tables.x[x] = as_seen_on(spec, noc, place).x;
            tables.y[y] = as_seen_on(spec, noc, place).y;
        }
    };
    for (uint8_t x = 0; x < spec.grid_size.x; ++x) {
        lead(x, x % spec.grid_size.y, {x, static_cast<uint8_t>(x % spec.grid_size.y)});
    }
    tables.rows_with_raw_x = (1U << kBlackholeRawRows) - 1;
    unsigned x = kBlackholeDram.x;
    unsigned y = kBlackholeDram.y;
    for (const std::vector<Coordinate>& ports : spec.dram_ports) {
        if (y != kBlackholeDram.y && as_seen_on(spec, noc, ports.front()).x != tables.x[x]) {
            x = kBlackholeDram.x + 1;
            y = kBlackholeDram.y;
        }
        for (const Coordinate port : ports) {
            lead(x, y++, port);
        }
    }
    if (!spec.pcie.empty()) {
        lead(kBlackholePcie.x, kBlackholePcie.y, spec.pcie.front());
    }
    for (unsigned index = 0; index < spec.ethernet.size(); ++index) {
        lead(kBlackholeEthernet.x + index, kBlackholeEthernet.y, spec.ethernet[index]);
    }
    return tables;
}

// Each axis lists the two lines without workers, then those with, then the harvested ones.
Translation wormhole_translation(const ChipSpec& spec, unsigned noc) {
    Translation tables = identity();
    const auto fill = [&](auto& table, uint8_t Coordinate::*axis) {
        const uint8_t size = spec.grid_size.*axis;
        const auto rank = [&](uint8_t line) {
            const auto is_in_line = [&](Coordinate worker) { return worker.*axis == line; };
            return line == 0 || line == size / 2 ? 0 : std::ranges::any_of(spec.workers, is_in_line) ? 1 : 2;
        };
        std::vector<uint8_t> lines(std::min<unsigned>(size, Translation::kEntries - kWormholeFirstTranslated));
        std::iota(lines.begin(), lines.end(), 0);
        std::ranges::stable_sort(lines, {}, rank);
        std::fill(table.begin() + kWormholeFirstTranslated, table.end(), 0);
        std::ranges::transform(lines, table.begin() + kWormholeFirstTranslated,
                               [&](uint8_t line) { return noc == 0 ? line : size - 1 - line; });
    };
    fill(tables.x, &Coordinate::x);
    fill(tables.y, &Coordinate::y);
    return tables;
}

}  // namespace

ChipSpec with_blackhole_grid(ChipSpec spec) {
    spec.noc_version = NocVersion::Blackhole;
    spec.grid_size = {17, 12};
    spec.worker = {1, 2};
    spec.workers = crossings({1, 2, 3, 4, 5, 6, 7, 10, 11, 12, 13, 14, 15, 16}, {2, 3, 4, 5, 6, 7, 8, 9, 10, 11});
    spec.dram_ports = {{{0, 0}, {0, 1}, {0, 11}}, {{0, 2}, {0, 10}, {0, 3}}, {{0, 9}, {0, 4}, {0, 8}},
                       {{0, 5}, {0, 7}, {0, 6}},  {{9, 0}, {9, 1}, {9, 11}}, {{9, 2}, {9, 10}, {9, 3}},
                       {{9, 9}, {9, 4}, {9, 8}},  {{9, 5}, {9, 7}, {9, 6}}};
    spec.ethernet = crossings({1, 16, 2, 15, 3, 14, 4, 13, 5, 12, 6, 11, 7, 10}, {1});
    spec.pcie = {{2, 0}, {11, 0}};
    spec.arc = {{8, 0}};
    spec.dram_channel_bytes = 0xFF000000;
    spec.ethernet_l1_bytes = 512 * 1024;
    spec.dram_read_alignment = 64;
    spec.noc_max_transfer_bytes = 16384;
    return spec;
}

ChipSpec with_wormhole_grid(ChipSpec spec) {
    spec.noc_version = NocVersion::Wormhole;
    spec.grid_size = {10, 12};
    spec.worker = {1, 1};
    spec.workers = crossings({1, 2, 3, 4, 6, 7, 8, 9}, {1, 2, 3, 4, 5, 7, 8, 9, 10, 11});
    spec.dram_ports = {{{0, 0}, {0, 1}, {0, 11}}, {{0, 5}, {0, 6}, {0, 7}}, {{5, 0}, {5, 1}, {5, 11}},
                       {{5, 2}, {5, 9}, {5, 10}}, {{5, 3}, {5, 4}, {5, 8}}, {{5, 5}, {5, 6}, {5, 7}}};
    spec.ethernet = crossings({9, 1, 8, 2, 7, 3, 6, 4}, {0, 6});
    spec.pcie = {{0, 3}};
    spec.arc = {{0, 10}};
    spec.dram_channel_bytes = uint64_t{2} << 30;
    spec.ethernet_l1_bytes = 256 * 1024;
    spec.dram_read_alignment = 32;
    spec.noc_max_transfer_bytes = 8192;
    return spec;
}

bool is_worker(const ChipSpec& spec, Coordinate place) { return std::ranges::count(spec.workers, place) != 0; }

Coordinate as_seen_on(const ChipSpec& spec, unsigned noc, Coordinate place) {
    const Coordinate size = spec.grid_size;
    return noc == 0
               ? place
               : Coordinate{static_cast<uint8_t>(size.x - 1 - place.x), static_cast<uint8_t>(size.y - 1 - place.y)};
}

Coordinate Translation::operator()(Coordinate translated) const {
    const unsigned column = translated.x % kEntries;
    const unsigned row = translated.y % kEntries;
    return {(rows_with_raw_x >> row & 1) != 0 ? translated.x : x[column],
            (columns_with_raw_y >> column & 1) != 0 ? translated.y : y[row]};
}

Translation firmware_translation(const ChipSpec& spec, unsigned noc) {
    return spec.noc_version == NocVersion::Wormhole ? wormhole_translation(spec, noc)
                                                    : blackhole_translation(spec, noc);
}

Coordinate translated_coordinates(const ChipSpec& spec, Coordinate place) {
    const Translation tables = firmware_translation(spec, 0);
    const auto search = [&](Coordinate first, Coordinate end) -> std::optional<Coordinate> {
        for (uint8_t y = first.y; y < end.y; ++y) {
            for (uint8_t x = first.x; x < end.x; ++x) {
                if (tables({x, y}) == place) {
                    return Coordinate{x, y};
                }
            }
        }
        return std::nullopt;
    };
    constexpr uint8_t kEnd = Translation::kEntries;
    if (spec.noc_version == NocVersion::Wormhole) {
        return search({kWormholeFirstTranslated, kWormholeFirstTranslated}, {kEnd, kEnd}).value_or(place);
    }
    return search(kBlackholeDram, kBlackholePcie)
        .value_or(search(kBlackholePcie, kBlackholeEthernet)
                      .value_or(search(kBlackholeEthernet, {kEnd, kBlackholeEthernet.y + 1}).value_or(place)));
}

Coordinate address_on(const ChipSpec& spec, unsigned noc, Coordinate place) {
    return spec.translates_coordinates ? translated_coordinates(spec, place) : as_seen_on(spec, noc, place);
}

}  // namespace tilesim
