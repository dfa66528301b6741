// Sets the two unpackers up for 32x32 tiles. Unpacker 0 fills SrcA, and unpacker 1 fills SrcB.
#pragma once

#include "core/dst_half.h"
#include "core/tensix.h"

namespace tilesim::llk::unpack {

// Unpacker 0 counts its output from four rows ahead of row 0.
constexpr uint32_t output_origin = 4 * row_datums;

// Each unpacker has two configuration contexts, so that a tile's address can be set while the last tile is read.
inline uint32_t context;

ALWI void select_context(uint32_t index) {
    context = index;
    issue(TT_OP_SETC16(UNPACK_MISC_CFG_CfgContextOffset_0_ADDR32, index * 0x0101));
}

// Lets SrcA rows be addressed directly. Unpacking to Dst needs this off.
ALWI void address_src_a(bool on) { issue(TT_OP_SETC16(SRCA_SET_Base_ADDR32, on ? SRCA_SET_SetOvrdWithAddr_MASK : 0)); }

ALWI constexpr uint32_t descriptor_of(Srcs source) {
    return source == SrcA ? THCON_SEC0_REG0_TileDescriptor_ADDR32 : THCON_SEC1_REG0_TileDescriptor_ADDR32;
}

ALWI constexpr Field output_format_of(Srcs source) {
    return source == SrcA ? TENSIX_FIELD(THCON_SEC0_REG2_Out_data_format)
                          : TENSIX_FIELD(THCON_SEC1_REG2_Out_data_format);
}

ALWI constexpr bool same_formats(uint32_t cb, uint32_t other) {
    return unpack_l1_format(cb) == unpack_l1_format(other) &&
           unpack_register_format(cb) == unpack_register_format(other);
}

// These tell apart the formats that share a code.
template <bool at_setup = false>
ALWI void set_format_flags(Srcs source, uint32_t cb) {
    if constexpr (at_setup || job_has(set_of(DataFormat::Fp8_e4m3))) {
        write_field(chip::unpack_e4m3_flags[source], buffer_format(cb) == DataFormat::Fp8_e4m3);
    }
    if constexpr (at_setup || job_has(set_of(DataFormat::UInt8))) {
        write_field(source == SrcA ? TENSIX_FIELD(ALU_FORMAT_SPEC_REG0_SrcAUnsigned)
                                   : TENSIX_FIELD(ALU_FORMAT_SPEC_REG0_SrcBUnsigned),
                    buffer_format(cb) == DataFormat::UInt8);
    }
}

ALWI void set_formats(Srcs source, DataFormat in_l1, DataFormat in_register) {
    issue(TT_OP_STALLWAIT(p_stall::STALL_CFG, source == SrcA ? p_stall::UNPACK0 : p_stall::UNPACK1));
    write_field({descriptor_of(source), 0, 0xF}, code_of(in_l1));
    write_field(output_format_of(source), code_of(in_register));
}

ALWI void set_formats(Srcs source, uint32_t cb) {
    set_formats(source, unpack_l1_format(cb), unpack_register_format(cb));
    set_format_flags(source, cb);
}

ALWI void change_formats(Srcs source, uint32_t old_cb, uint32_t new_cb) {
    if (!same_formats(old_cb, new_cb)) {
        set_formats(source, new_cb);
    }
}

// Both unpackers lay their fields out alike, so unpacker 0's names serve for either.
ALWI void describe_tiles(Srcs source, uint32_t cb) {
    constexpr uint32_t uncompressed = 1 << 4, y_size = 1, full_speed = 2, all_contexts_uncompressed = 0x000F000F;
    const uint32_t x_size = source == SrcA ? 0 : face_datums;  // unpacker 0 takes its size from the context
    write_config(descriptor_of(source), code_of(unpack_l1_format(cb)) | uncompressed | x_size << 16);
    write_config(descriptor_of(source) + 1, y_size | faces_per_tile << 16);
    const Field output = output_format_of(source);
    write_config(output.address, place(output, code_of(unpack_register_format(cb))) |
                                     place(TENSIX_FIELD(THCON_SEC0_REG2_Throttle_mode), full_speed));
    write_config(output.address + 1, all_contexts_uncompressed);
    set_format_flags<true>(source, cb);
}

ALWI void configure(uint32_t cb_a, uint32_t cb_b) {
    constexpr uint32_t both_contexts = 0x00010001;
    TTI_STALLWAIT(p_stall::STALL_CFG, p_stall::UNPACK);
    TTI_SETADCXY(p_setadc::UNP_AB, 0, 0, 0, 0, 0b1011);
    TTI_SETADCZW(p_setadc::UNP_AB, 0, 0, 0, 0, 0b1111);
    write_field(TENSIX_FIELD(ALU_ACC_CTRL_Zero_Flag_disabled_src), buffer_format(cb_a) == DataFormat::UInt16);
    describe_tiles(SrcA, cb_a);
    describe_tiles(SrcB, cb_b);
    write_config(THCON_SEC0_REG5_Dest_cntx0_address_ADDR32, output_origin * both_contexts);
    write_config(THCON_SEC0_REG5_Tile_x_dim_cntx0_ADDR32, face_datums * both_contexts);
    write_config(UNP0_ADD_DEST_ADDR_CNTR_add_dest_addr_cntr_ADDR32, UNP0_ADD_DEST_ADDR_CNTR_add_dest_addr_cntr_MASK);
    // Only 32-bit faces on their way to Dst ever step the output address.
    write_config(UNP0_ADDR_CTRL_ZW_REG_1_Zstride_ADDR32,
                 place(TENSIX_FIELD(UNP0_ADDR_CTRL_ZW_REG_1_Zstride), face_datums * sizeof(float)));
    address_src_a(true);
    select_context(context);
    use_first_dst_half();
}

}  // namespace tilesim::llk::unpack
