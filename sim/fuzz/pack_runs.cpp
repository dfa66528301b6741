#include <algorithm>

#include "models/packer/pack_context.h"
#include "sim/fuzz/pack_setup.h"
#include "sim/fuzz/values.h"

namespace tilesim::fuzz {
namespace {

using namespace cfg;

void aim(Builder& b, unsigned packer, uint32_t first_row, uint32_t address_field) {
    b.set_word(DEST_TARGET_REG_CFG_PACK_SEC_Offset[packer].on(b.arch).word, first_row);
    b.set(in_context(THCON_SEC_REG1_L1_Dest_addr, packer), address_field);
}

// A packer skips a header.
uint32_t field_for(uint32_t address) { return address / kWordBytes - 1; }

// Gives each packer memory of its own, which packer 0's address may be the base of.
void draw_outputs(Builder& b, unsigned packers, DataFormat format, uint32_t datums, const Extras& extras,
                  uint32_t offset_steps) {
    constexpr uint32_t kIsBase = 1U << 31;
    Random& random = b.random;
    const bool is_relative = random.one_in(2);
    const uint32_t bytes = datums * datum_bits(format) / 8;
    uint32_t base = 0;
    for (unsigned packer = 0; packer < packers; ++packer) {
        const uint32_t exponent_words = (datums + 255) / 256 + random.bits(1);
        b.set(in_context(THCON_SEC_REG1_Exp_section_size, packer), exponent_words);
        const uint32_t address = b.allocate(bytes + (exponent_words + 1) * kWordBytes, "a packer's output");
        Values(random).fill(format, b.bytes_at(address, extras.accumulates != 0 ? bytes : 0));
        const uint32_t field = is_relative && packer == 0 ? field_for(address) | kIsBase : field_for(address) - base;
        base = is_relative && packer == 0 ? address / kWordBytes : base;
        aim(b, packer, b.dst_base + random.below(offset_steps) * random.pick({4, 4, 1}), field);
    }
}

}  // namespace

void pack_raw_runs(Builder& b, uint32_t first_row, uint32_t rows, uint32_t address) {
    const uint32_t rows_per_run = rows % 8 == 0 ? 8 : 4;
    b.set_thread_word(ADDR_MOD_PACK_SEC_YsrcIncr[0].on(b.arch).word, rows_per_run);
    b.set(PCK0_ADDR_CTRL_XY_REG_0_Xstride, 0);
    aim(b, 0, first_row, field_for(address));
    clear_address_counters(b, kPackerUnit);
    b.push(op::Setadcxx{.units = kPackerUnit, .x_end = rows_per_run * kRowDatums - 1});
    for (uint32_t row = rows_per_run; row <= rows; row += rows_per_run) {
        b.push(op::Pacr{.last = row == rows ? 1U : 0U, .packers = 1});
    }
}

void pack_runs(Builder& b, bool wide, Conversion conversion, Extras extras, bool is_shunning) {
    Random& random = b.random;
    const unsigned packers = random.pick({1, 2, 4, 4});
    const bool whole_rows = datum_bits(conversion.out) <= 8 || !random.one_in(4);
    const uint32_t datums = whole_rows ? kRowDatums << random.below(is_shunning ? 3 : 5) : 1U << random.below(4);
    // Kept difference: pack-position-outlasts-tile. So each packer ends its tile at the end of a face.
    const uint32_t count =
        whole_rows ? random.between(1, is_shunning ? 2 : 4) : kRowDatums / datums * random.between(1, 2);
    const uint32_t rows = count * datums / kRowDatums;
    do {
        extras.rows_per_face = random.between(1, 16);
    } while (rows % extras.rows_per_face != 0);
    configure_packer(b, wide, conversion, extras);
    if (extras.row_mapping != 0) {
        b.set_word(TILE_ROW_SET_MAPPING_row_set_mapping[1][0].on(b.arch).word, random.bits(32) & 0x55555555);
        b.set(PCK_EDGE_TILE_ROW_SET_SELECT_select, random.bits(8) & 0x55);
    }
    const uint32_t row_bytes = row_bytes_of(conversion.in);
    const bool stays_near = is_shunning || count > 4;
    b.set(PCK0_ADDR_CTRL_XY_REG_0_Xstride, row_bytes / kRowDatums * random.bits(1));
    b.set(PCK0_ADDR_CTRL_ZW_REG_0_Zstride, row_bytes * random.pick({4, 8}));
    b.set(PCK0_ADDR_CTRL_ZW_REG_0_Wstride, row_bytes * 8);
    draw_outputs(b, packers, conversion.out, count * datums, extras, is_shunning ? 3 : 12);

    clear_address_counters(b, kPackerUnit);
    b.push(op::Setadcxx{.units = kPackerUnit, .x_end = datums - 1});
    if (random.one_in(4)) {
        b.push(op::Setadczw{.units = kPackerUnit, .second0 = random.bits(1), .first0 = random.bits(1), .select = 3});
    }
    const std::array modifiers{draw_pack_modifier(b, stays_near), draw_pack_modifier(b, stays_near)};
    const bool flushes = random.one_in(4);
    const uint32_t mask = (1U << packers) - 1;
    b.together([&] {
        for (uint32_t index = 1; index <= count + (flushes ? 1 : 0); ++index) {
            b.push(op::Pacr{.addr_mod = random.among(modifiers),
                            .concat = random.bits(1),
                            .flush = index > count ? 1U : 0U,
                            .last = index > count                ? random.bits(1)
                                    : index == count && !flushes ? 1U
                                                                 : 0U,
                            .packers = mask});
        }
    });
}

}  // namespace tilesim::fuzz
