// Settings that each packer has for itself, on which each chip's packer.h builds.
#pragma once

#include "core/dst_half.h"
#include "core/tensix.h"

namespace tilesim::llk::pack {

constexpr uint32_t packer_count = sizeof(chip::packer_settings) / sizeof(uint32_t);
constexpr uint32_t modifiers = ADDR_MOD_PACK_SEC0_YsrcIncr_ADDR32;

// In the first packer's L1 address, this makes the other packers' addresses relative to it.
constexpr uint32_t leading_address = 1U << 31;

// What the packer rounds Dst to first.
ALWI constexpr DataFormat pack_register_format(uint32_t cb) {
    const DataFormat format = pack_l1_format(cb);
    if (is_in(format, integers)) {
        return format;
    }
    if (precise_block_floats && is_in(format, a_blocks | b_blocks)) {
        return wide_dst ? DataFormat::Float32 : narrow_dst_format;
    }
    if (!wide_dst && narrow_dst_format == DataFormat::Float16) {
        return is_in(format, a_blocks | b_blocks) ? DataFormat::Bfp8 : DataFormat::Float16;
    }
    if (!chip::packer_narrows_exponents_first && is_in(format, byte_floats | set_of(DataFormat::Float16))) {
        return wide_dst ? DataFormat::Float32 : DataFormat::Float16_b;
    }
    if (is_in(format, byte_floats | b_blocks)) {
        return is_in(format, b_blocks) ? DataFormat::Bfp8_b : DataFormat::Float16;
    }
    return !wide_dst ? DataFormat::Float16_b : is_in(format, a_blocks) ? DataFormat::Float32 : format;
}

ALWI void wait_before_configuring() { TTI_STALLWAIT(p_stall::STALL_CFG, p_stall::PACK); }

// These two take the first packer's name for a setting, and write it for all.
ALWI void write_packers_field(Field field, uint32_t value) {
#pragma GCC unroll 4
    for (const uint32_t offset : chip::packer_settings) {
        write_field({field.address + offset, field.shift, field.mask}, value);
    }
}

ALWI void write_packers_word(uint32_t address, uint32_t value) {
    write_config(address, value);
#pragma GCC unroll 4
    for (uint32_t packer = 1; packer < packer_count; ++packer) {
        store_gpr_to_config(gpr::scratch, address + chip::packer_settings[packer]);
        TTI_NOP;
    }
}

// A block-float tile starts with 16 bytes of exponents for each face, which other byte formats would skip.
ALWI constexpr uint32_t exponent_units(DataFormat format) {
    return is_in(format, byte_floats | byte_integers) ? 0 : faces_per_tile;
}

// The first two packers start `rows` apart in a tile's top half, and the last two in its bottom half.
ALWI void share_dst(uint32_t rows) {
#pragma GCC unroll 4
    for (uint32_t packer = 0; packer < packer_count; ++packer) {
        const uint32_t row = packer / 2 * 2 * face_rows + packer % 2 * rows;
        load_gpr(gpr::dst_halves + packer, row);
        load_gpr(gpr::dst_halves + 4 + packer, dst_half_rows + row);
    }
    TTI_STALLWAIT(p_stall::STALL_CFG, p_stall::THCON);
}

// WRCFG copies four registers at once, so the two halves' offsets are kept four apart.
ALWI void select_dst_half() {
    issue(
        TT_OP_WRCFG(gpr::dst_halves + 4 * dst_half(), p_cfg::WRCFG_128b, DEST_TARGET_REG_CFG_PACK_SEC0_Offset_ADDR32));
    TTI_DMANOP;
    TTI_DMANOP;
}

ALWI constexpr uint32_t go_to_slot(uint32_t slot) {
    return TT_OP_SETADC(p_setadc::PAC, p_setadc::CH_0, p_setadc::SET_W, slot);
}

}  // namespace tilesim::llk::pack
