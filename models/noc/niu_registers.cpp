#include "models/noc/niu_registers.h"

#include "models/spec/grid.h"

namespace tilesim::niu {
namespace {

constexpr Layout kWormhole = {.initiator_bytes = 0x400,
                              .initiator_words = 10,
                              .data_word = 9,
                              .start_word = 10,
                              .clear_offset = 0x50,
                              .status_offset = 0x54,
                              .config_words = 15,
                              .table_bits = 4,
                              .table_words = 4,
                              .tensix_endpoint_id = 0,
                              .byte_enables = 32};
constexpr Layout kBlackhole = {.initiator_bytes = 0x800,
                               .initiator_words = 14,
                               .data_word = 10,
                               .start_word = 16,
                               .clear_offset = 0x60,
                               .status_offset = 0x64,
                               .config_words = 32,
                               .table_bits = 5,
                               .table_words = 6,
                               .tensix_endpoint_id = 0x10000,
                               .byte_enables = 64,
                               .has_wide_addresses = true,
                               .has_fifos = true,
                               .inline_writes_can_hang = true};

struct TableEntry {
    TableEntry(const Layout& layout, unsigned table, unsigned index)
        : word(kTableX + table * layout.table_words + index / (32 / layout.table_bits)),
          shift(index % (32 / layout.table_bits) * layout.table_bits),
          mask((1U << layout.table_bits) - 1) {}

    unsigned word;
    unsigned shift;
    uint32_t mask;
};

}  // namespace

const Layout& layout_of(NocVersion version) { return version == NocVersion::Wormhole ? kWormhole : kBlackhole; }

Registers::Registers(const ChipSpec& spec, unsigned noc, Coordinate place) {
    const Layout& layout = layout_of(spec.noc_version);
    config[kDeafColumns] = (uint64_t{1} << spec.grid_size.x) - 1;
    config[kDeafRows] = (uint64_t{1} << spec.grid_size.y) - 1;
    for (const Coordinate worker : spec.workers) {
        const Coordinate seen = as_seen_on(spec, noc, worker);
        config[kDeafColumns] &= ~(uint64_t{1} << seen.x);
        config[kDeafRows] &= ~(uint64_t{1} << seen.y);
    }
    config[kTableX + 2 * layout.table_words] = encode(address_on(spec, noc, place));
    if (!spec.translates_coordinates) {
        return;
    }
    const Translation tables = firmware_translation(spec, noc);
    config[kOptions] = kTranslates;
    config[kRawColumns] = tables.columns_with_raw_y;
    config[kRawRows] = tables.rows_with_raw_x;
    for (unsigned table = 0; table < 2; ++table) {
        for (unsigned index = 0; index < Translation::kEntries; ++index) {
            const TableEntry entry(layout, table, index);
            config[entry.word] |= ((table == 0 ? tables.x : tables.y)[index] & entry.mask) << entry.shift;
        }
    }
}

Coordinate Registers::translate(const Layout& layout, uint32_t bits) const {
    const Coordinate given{static_cast<uint8_t>(bits & 63), static_cast<uint8_t>(bits >> 6 & 63)};
    if ((config[kOptions] & kTranslates) == 0) {
        return given;
    }
    const auto look_up = [&](unsigned table, uint8_t line, unsigned raw_mask, uint8_t across) -> uint8_t {
        const TableEntry entry(layout, table, line % Translation::kEntries);
        const bool is_raw = (config[raw_mask] >> across % Translation::kEntries & 1) != 0;
        return is_raw ? line : config[entry.word] >> entry.shift & entry.mask;
    };
    return {look_up(0, given.x, kRawRows, given.y), look_up(1, given.y, kRawColumns, given.x)};
}

}  // namespace tilesim::niu
