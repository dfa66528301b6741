// Sets the packer up to write 32x32 tiles.
#pragma once

#include "core/dst_half.h"
#include "core/tensix.h"

namespace tilesim::llk::pack {

ALWI void wait_before_configuring() { TTI_STALLWAIT(p_stall::STALL_CFG, p_stall::PACK); }

// While on, the packer adds to what L1 holds.
ALWI void set_l1_accumulation(bool on) {
    wait_before_configuring();
    write_field(TENSIX_FIELD(THCON_SEC0_REG1_Disable_pack_zero_flags), on);
    write_field(TENSIX_FIELD(THCON_SEC0_REG1_Pack_L1_Acc), on);
}

constexpr bool flags_follow_format = job_has(short_exponents | byte_integers);

ALWI void set_format_flags(uint32_t cb) {
    const DataFormat format = buffer_format(cb);
    const bool long_exponents = wide_dst || narrow_dst_format == DataFormat::Float16_b;
    // A block-float tile starts with 16 bytes of exponents for each face, which other byte formats would skip.
    write_config(THCON_SEC0_REG1_Exp_section_size_ADDR32,
                 place(TENSIX_FIELD(THCON_SEC0_REG1_Exp_section_size),
                       is_in(format, byte_floats | byte_integers) ? 0 : faces_per_tile));
    write_config(PCK_DEST_RD_CTRL_Read_32b_data_ADDR32,
                 place(TENSIX_FIELD(PCK_DEST_RD_CTRL_Read_32b_data), wide_dst) |
                     place(TENSIX_FIELD(PCK_DEST_RD_CTRL_Read_unsigned), format == DataFormat::UInt8) |
                     place(TENSIX_FIELD(PCK_DEST_RD_CTRL_Round_10b_mant),
                           long_exponents && pack_register_format(cb) == DataFormat::Float16));
    if constexpr (job_has(set_of(DataFormat::Fp8_e4m3))) {
        write_field(TENSIX_FIELD(THCON_SEC0_REG1_Pac_LF8_4b_exp), format == DataFormat::Fp8_e4m3);
    }
    if constexpr (job_has(a_blocks)) {  // narrowing mangles what is just too small for five bits of exponent
        write_field(TENSIX_FIELD(THCON_SEC0_REG1_Exp_threshold), 113);
        write_field(TENSIX_FIELD(THCON_SEC0_REG1_Exp_threshold_en), long_exponents && is_in(format, a_blocks));
    }
}

ALWI void set_formats(uint32_t cb) {
    const uint32_t register_format = code_of(pack_register_format(cb));
    const uint32_t row_bytes = row_datums * datum_bytes(pack_register_format(cb));
    wait_before_configuring();
    write_field(TENSIX_FIELD(ALU_FORMAT_SPEC_REG2_Dstacc), register_format);
    write_config(THCON_SEC0_REG1_In_data_format_ADDR32,
                 THCON_SEC0_REG1_Disable_zero_compress_MASK |
                     place(TENSIX_FIELD(THCON_SEC0_REG1_In_data_format), register_format) |
                     place(TENSIX_FIELD(THCON_SEC0_REG1_Out_data_format), code_of(pack_l1_format(cb))));
    // The counters Y, Z and W step through Dst by rows, faces and tiles.
    write_config(PCK0_ADDR_CTRL_XY_REG_0_Ystride_ADDR32,
                 place(TENSIX_FIELD(PCK0_ADDR_CTRL_XY_REG_0_Ystride), row_bytes));
    write_config(PCK0_ADDR_CTRL_ZW_REG_0_Zstride_ADDR32,
                 place(TENSIX_FIELD(PCK0_ADDR_CTRL_ZW_REG_0_Zstride), face_rows * row_bytes) |
                     place(TENSIX_FIELD(PCK0_ADDR_CTRL_ZW_REG_0_Wstride), tile_rows * row_bytes));
    if constexpr (flags_follow_format) {
        set_format_flags(cb);
    }
}

// WRCFG copies four registers at once, so the two halves' offsets are kept four apart.
ALWI void select_dst_half() {
    issue(
        TT_OP_WRCFG(gpr::dst_halves + 4 * dst_half(), p_cfg::WRCFG_128b, DEST_TARGET_REG_CFG_PACK_SEC0_Offset_ADDR32));
    TTI_DMANOP;
    TTI_DMANOP;
}

// One PACR writes four rows, or those of them that `rows` has a bit for. They are adjacent, or a face apart.
ALWI constexpr uint32_t pack_rows(uint32_t modifier, bool last = false, uint32_t rows = 0, bool strided = false) {
    return TT_OP_PACR(0, 0, strided, modifier, 0, 0, rows, 0, 0, 0, 0, last);
}

// The address modifiers. The last is left to tilize and untilize.
constexpr uint32_t next_rows = ADDR_MOD_0, end_tile = ADDR_MOD_1, next_face = ADDR_MOD_2, spare_modifier = ADDR_MOD_3;
constexpr uint32_t modifiers = ADDR_MOD_PACK_SEC0_YsrcIncr_ADDR32;

ALWI void program_tile() {
    constexpr uint32_t read_on = place(TENSIX_FIELD(ADDR_MOD_PACK_SEC0_YsrcIncr), 4);
    constexpr uint32_t write_on = place(TENSIX_FIELD(ADDR_MOD_PACK_SEC0_YdstIncr), 4);
    constexpr uint32_t first_row = ADDR_MOD_PACK_SEC0_YsrcClear_MASK;
    TTI_SETC16(modifiers + next_rows, read_on | write_on);
    TTI_SETC16(modifiers + next_face, first_row | write_on | ADDR_MOD_PACK_SEC0_ZsrcIncr_MASK);
    TTI_SETC16(modifiers + end_tile, first_row | ADDR_MOD_PACK_SEC0_YdstClear_MASK | ADDR_MOD_PACK_SEC0_ZsrcClear_MASK);
    program_loops({.outer = faces_per_tile,
                   .inner = face_rows / 4,
                   .body = pack_rows(next_rows),
                   .inner_last = pack_rows(next_face),
                   .outer_last = pack_rows(end_tile, true)});
}

ALWI void configure_output(uint32_t cb) {
    constexpr uint32_t every_column = 0xFFFF;
    wait_before_configuring();
    write_field(TENSIX_FIELD(THCON_SEC0_REG1_Pac_LF8_4b_exp), 0);
    write_field(TENSIX_FIELD(THCON_SEC0_REG1_Exp_threshold_en), 0);
    set_formats(cb);
    if constexpr (!flags_follow_format) {
        set_format_flags(cb);
    }
    write_config(PACK_COUNTERS_SEC0_pack_reads_per_xy_plane_ADDR32,
                 place(TENSIX_FIELD(PACK_COUNTERS_SEC0_pack_reads_per_xy_plane), face_rows));
    write_config(PCK_EDGE_OFFSET_SEC0_mask_ADDR32, every_column);
    write_config(TILE_ROW_SET_MAPPING_0_row_set_mapping_0_ADDR32, 0);

    load_gpr(gpr::dst_halves, 0);
    load_gpr(gpr::dst_halves + 4, dst_half_rows);
    TTI_STALLWAIT(p_stall::STALL_CFG, p_stall::THCON);
    use_first_dst_half();
    select_dst_half();

    TTI_SETADCXY(p_setadc::PAC, 0, 0, 0, 0, 0b1011);
    TTI_SETADCZW(p_setadc::PAC, 0, 0, 0, 0, 0b1111);
    TTI_SETADCXX(p_setadc::PAC, row_datums - 1, 0);
    program_tile();
}

// An earlier kernel may have left accumulation on.
ALWI void configure(uint32_t cb) {
    set_l1_accumulation(false);
    configure_output(cb);
}

}  // namespace tilesim::llk::pack
