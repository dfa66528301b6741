// Sets the packer up to write 32x32 tiles.
#pragma once

#include "core/dst_half.h"

#ifdef ARCH_WORMHOLE
#include "wormhole/packer.h"
#else
#include "blackhole/packer.h"
#endif

namespace tilesim::llk::pack {

// While on, the packer adds to what L1 holds.
ALWI void set_l1_accumulation(bool on) {
    wait_before_configuring();
    write_packers_field(TENSIX_FIELD(THCON_SEC0_REG1_Disable_pack_zero_flags), on);
    write_packers_field(TENSIX_FIELD(THCON_SEC0_REG1_Pack_L1_Acc), on);
}

constexpr bool flags_follow_format = job_has(short_exponents | byte_integers);

ALWI void set_format_flags(uint32_t cb) {
    const DataFormat format = buffer_format(cb);
    const bool long_exponents = wide_dst || narrow_dst_format == DataFormat::Float16_b;
    write_config(THCON_SEC0_REG1_Exp_section_size_ADDR32,
                 place(TENSIX_FIELD(THCON_SEC0_REG1_Exp_section_size), exponent_units(format)));
    write_config(PCK_DEST_RD_CTRL_Read_32b_data_ADDR32,
                 place(TENSIX_FIELD(PCK_DEST_RD_CTRL_Read_32b_data), wide_dst) |
                     place(TENSIX_FIELD(PCK_DEST_RD_CTRL_Read_unsigned), format == DataFormat::UInt8) |
                     place(TENSIX_FIELD(PCK_DEST_RD_CTRL_Round_10b_mant),
                           long_exponents && pack_register_format(cb) == DataFormat::Float16));
    if constexpr (job_has(set_of(DataFormat::Fp8_e4m3))) {
        write_field(chip::pack_e4m3_flag, format == DataFormat::Fp8_e4m3);
    }
    if constexpr (job_has(a_blocks)) {  // narrowing mangles what is just too small for five bits of exponent
        write_packers_field(TENSIX_FIELD(THCON_SEC0_REG1_Exp_threshold), 113);
        write_packers_field(TENSIX_FIELD(THCON_SEC0_REG1_Exp_threshold_en), long_exponents && is_in(format, a_blocks));
    }
}

ALWI void set_formats(uint32_t cb) {
    const uint32_t register_format = code_of(pack_register_format(cb));
    const uint32_t row_bytes = row_datums * datum_bytes(pack_register_format(cb));
    wait_before_configuring();
    write_field(TENSIX_FIELD(ALU_FORMAT_SPEC_REG2_Dstacc), register_format);
    write_packers_word(THCON_SEC0_REG1_In_data_format_ADDR32,
                       THCON_SEC0_REG1_Disable_zero_compress_MASK |
                           place(TENSIX_FIELD(THCON_SEC0_REG1_In_data_format), register_format) |
                           place(TENSIX_FIELD(THCON_SEC0_REG1_Out_data_format), code_of(pack_l1_format(cb))));
    // The counters Y, Z and W step through Dst by rows, faces and tiles.
    write_config(PCK0_ADDR_CTRL_XY_REG_0_Ystride_ADDR32,
                 place(TENSIX_FIELD(PCK0_ADDR_CTRL_XY_REG_0_Ystride), row_bytes));
    write_config(PCK0_ADDR_CTRL_ZW_REG_0_Zstride_ADDR32,
                 place(TENSIX_FIELD(PCK0_ADDR_CTRL_ZW_REG_0_Zstride), face_rows * row_bytes) |
                     place(TENSIX_FIELD(PCK0_ADDR_CTRL_ZW_REG_0_Wstride), tile_rows * row_bytes));
    place_faces(cb);
    if constexpr (flags_follow_format) {
        set_format_flags(cb);
    }
}

ALWI void configure_output(uint32_t cb) {
    constexpr uint32_t every_column = 0xFFFF;
    wait_before_configuring();
    write_field(chip::pack_e4m3_flag, 0);
    write_packers_field(TENSIX_FIELD(THCON_SEC0_REG1_Exp_threshold_en), 0);
    set_formats(cb);
    if constexpr (!flags_follow_format) {
        set_format_flags(cb);
    }
#pragma GCC unroll 4
    for (uint32_t packer = 0; packer < packer_count; ++packer) {
        write_config(PACK_COUNTERS_SEC0_pack_reads_per_xy_plane_ADDR32 + packer,
                     place(TENSIX_FIELD(PACK_COUNTERS_SEC0_pack_reads_per_xy_plane), face_rows));
    }
    write_config(PCK_EDGE_OFFSET_SEC0_mask_ADDR32, every_column);
    write_config(TILE_ROW_SET_MAPPING_0_row_set_mapping_0_ADDR32, 0);

    share_dst(face_rows);
    use_first_dst_half();
    select_dst_half();

    TTI_SETADCXY(p_setadc::PAC, 0, 0, 0, 0, 0b1011);
    TTI_SETADCZW(p_setadc::PAC, 0, 0, 0, 0, 0b1111);
    TTI_SETADCXX(p_setadc::PAC, datums_per_pack - 1, 0);
    program_tile();
}

// An earlier kernel may have left accumulation on.
ALWI void configure(uint32_t cb) {
    set_l1_accumulation(false);
    configure_output(cb);
}

}  // namespace tilesim::llk::pack
