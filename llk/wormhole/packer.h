// Wormhole has four packers, and one PACR has each of them write a face. blackhole/packer.h explains the names.
#pragma once

#include "pack/settings.h"

namespace tilesim::llk::pack {

constexpr uint32_t datums_per_pack = face_datums;

// The address modifiers. Only untilize uses the last two.
constexpr uint32_t first_row = ADDR_MOD_1, to_right_face = ADDR_MOD_0, to_left_face = ADDR_MOD_3;

ALWI constexpr uint32_t pack_all(uint32_t modifier, bool last = false) {
    return TT_OP_PACR(modifier, 0, 0b1111, 0, 1, 0, last);
}

// Writes out what the packers hold, and has them take their addresses anew.
ALWI void flush() { TTI_PACR(first_row, 0, 0b1111, 0, 0, 1, 0); }

// In units of 16 bytes. Each packer skips one for a tile header, and the first one's counts for the others again.
ALWI void space_packers(uint32_t distance) {
#pragma GCC unroll 4
    for (uint32_t packer = 1; packer < packer_count; ++packer) {
        write_config(THCON_SEC0_REG1_L1_Dest_addr_ADDR32 + chip::packer_settings[packer], packer * distance - 1);
    }
}

ALWI constexpr uint32_t face_units(DataFormat format) {
    const uint32_t bits = is_in(format, set_of(DataFormat::Bfp2, DataFormat::Bfp2_b))   ? 2
                          : is_in(format, set_of(DataFormat::Bfp4, DataFormat::Bfp4_b)) ? 4
                                                                                        : 8 * datum_bytes(format);
    return face_datums * bits / 128;
}

// With block floats, a packer's address is that of its face's exponents, and its data lies a section's size beyond.
ALWI void place_faces(uint32_t cb) {
    const DataFormat format = pack_l1_format(cb);
    const bool is_block = is_in(format, a_blocks | b_blocks);
    space_packers(is_block ? 1 : face_units(format));
#pragma GCC unroll 4
    for (uint32_t packer = 1; packer < packer_count; ++packer) {
        const uint32_t section = exponent_units(format) + (is_block ? packer * (face_units(format) - 1) : 0);
        write_config(THCON_SEC0_REG1_Exp_section_size_ADDR32 + chip::packer_settings[packer],
                     place(TENSIX_FIELD(THCON_SEC0_REG1_Exp_section_size), section));
    }
}

ALWI void program_tile() {
    TTI_SETC16(modifiers + first_row, ADDR_MOD_PACK_SEC0_YsrcClear_MASK);
    program_loops({.body = pack_all(first_row, true)});
}

// The scalar unit writes the address, in order behind the two halves that it has loaded.
ALWI void point_at(uint32_t address) {
    constexpr uint32_t whole_word = 1, first_thcon_word = THCON_SEC0_REG0_TileDescriptor_ADDR32;
    load_gpr(gpr::output_address, address | leading_address);
    TTI_REG2FLOP(whole_word, 0, 0, 0, THCON_SEC0_REG1_L1_Dest_addr_ADDR32 - first_thcon_word, gpr::output_address);
    flush();
}

ALWI void run_tile() { run_loops(); }

}  // namespace tilesim::llk::pack
