#include <algorithm>
#include <bit>

#include "models/packer/pack_context.h"
#include "models/spec/traits/packer.h"
#include "sim/fuzz/pack_setup.h"
#include "sim/fuzz/values.h"

namespace tilesim::fuzz {
namespace {

using enum DataFormat;
using namespace cfg;

constexpr Conversion kFromNarrowDst[] = {
    {Float16, Float32},     {Float16, Float16},  {Float16, Float16_b}, {Float16, Lf8},      {Bfp8, Bfp8_b},
    {Float16_b, Float32},   {Float16_b, Bfp8_b}, {Float16_b, Bfp4_b},  {Float16_b, Bfp2_b}, {Bfp8_b, Float32},
    {Float16_b, Float16_b}, {Bfp8_b, Float16_b}, {Bfp8_b, Bfp8_b},     {Bfp8_b, Bfp4_b},    {UInt16, UInt16, true},
};
constexpr Conversion kFromWideDst[] = {
    {Float32, Float32},     {Float32, Float16}, {Float32, Bfp8_b}, {Float32, Bfp4_b}, {Float32, Bfp2_b},
    {Float16_b, Float16_b}, {Float16, Float16}, {Float16, Lf8},    {Bfp8_b, Bfp8_b},  {Bfp8_b, Bfp4_b},
    {UInt16, UInt16, true}, {Int32, Int32},     {Int8, Int8},
};

Conversion draw_conversion(Builder& b, bool wide) {
    while (true) {
        const Conversion drawn = wide ? b.random.among(kFromWideDst) : b.random.among(kFromNarrowDst);
        // The peer packs Lf8 only with four exponent bits.
        if ((drawn.out != Lf8 || THCON_SEC_REG1_Pac_LF8_4b_exp[0].exists_on(b.arch)) &&
            (!wide || drawn.in != Float16 || kPackerTraits[b.arch].narrows_exponents_early)) {
            return drawn;
        }
    }
}

void aim_packer(Builder& b, uint32_t first_row, uint32_t address) {
    b.set_word(DEST_TARGET_REG_CFG_PACK_SEC_Offset[0].on(b.arch).word, first_row);
    b.set(THCON_SEC_REG1_L1_Dest_addr[0], address / kWordBytes - 1);  // it skips a header
    clear_address_counters(b, kPackerUnit);
    b.push(op::Setadcxx{.units = kPackerUnit, .x_end = kRowDatums - 1});
}

// The datums on which we differ from the peer on purpose, if there are any.
Shunned shunned_by(bool wide, Conversion conversion, const Extras& extras) {
    if (conversion.in == Int8 && extras.is_unsigned != 0) {  // Kept difference: pack-uint8-sign.
        return [](uint32_t datum) { return datum >> 31 != 0; };
    }
    if (conversion.in == Int8) {  // Kept difference: pack-int8-minus-zero.
        return [](uint32_t datum) { return datum == 0x80000000; };
    }
    if (conversion.out == Lf8 && wide) {  // Kept difference: pack-e4m3-exponent-8, also after rounding up.
        return [](uint32_t datum) { return (datum >> 23 & 0xff) == 119 || (datum >> 23 & 0xff) == 120; };
    }
    if (conversion.out == Lf8) {  // A Float16 cell's exponent is the end of a Float16_b cell's.
        return [](uint32_t datum) { return (datum >> 7 & 0x1f) == 8; };
    }
    if (conversion.in == Bfp8_b && !wide) {  // Kept difference: pack-bfp-largest-denormal.
        return [](uint32_t datum) { return (datum & 0x7fff) == 0x7f; };
    }
    return nullptr;
}

Extras draw_extras(Builder& b, bool wide, Conversion conversion) {
    Random& random = b.random;
    Extras extras;
    extras.is_unsigned = conversion.in == Int8 ? random.bits(1) : 0;
    if (conversion.in != UInt16 && conversion.in != Int8 && random.one_in(3)) {
        Values values(random);
        extras.relu = conversion.in == Int32 || conversion.out == Lf8 ? 1 : random.between(1, 3);
        const bool five_bits = !wide && (conversion.in == Float16 || conversion.in == Bfp8);
        // Kept difference: pack-relu-equal-float16.
        const uint32_t kept_bits = five_bits && conversion.in == Float16 && extras.relu == 2 ? 0x7ff8 : 0x7fff;
        b.set(STACC_RELU_ReluThreshold, (five_bits ? values.float16() : values.bfloat16()) & kept_bits);
    }
    if (conversion.out == Float32 || conversion.out == Float16 || conversion.out == Float16_b) {
        extras.accumulates = random.rarely(4);
    }
    if (random.one_in(3)) {
        extras.first_mask = random.pick({0, 1, 0xffff});
        b.set_word(PCK_EDGE_OFFSET_SEC_mask[1].on(b.arch).word, random.pick({0, 1, 0xffff}));
        extras.row_mapping = random.bits(32) & 0x55555555;

        extras.rows_per_face = random.pick({16, 16, 8, 4});  // Kept difference: pack-mask-position.
    }
    return extras;
}

}  // namespace

uint32_t row_bytes_of(DataFormat format) { return kRowDatums * std::max(datum_bits(format) / 8, 1U); }

void configure_packer(Builder& b, bool wide, Conversion conversion, const Extras& extras) {
    b.set(ALU_FORMAT_SPEC_REG2_Dstacc, conversion.in);
    const unsigned packers = kPackerTraits[b.arch].packers;
    for (unsigned packer = 0; packer < packers; ++packer) {
        b.set(in_context(THCON_SEC_REG1_In_data_format, packer), conversion.in);
        b.set(in_context(THCON_SEC_REG1_Out_data_format, packer), conversion.out);
        b.set(in_context(THCON_SEC_REG1_Disable_zero_compress, packer), 1);
    }
    b.set(PCK_DEST_RD_CTRL_Read_32b_data, wide ? 1 : 0);
    b.set(PCK_DEST_RD_CTRL_Read_int8, conversion.raw ? 1 : 0);
    b.set(PCK_DEST_RD_CTRL_Round_10b_mant, wide && conversion.in == Float16 ? 1 : 0);
    b.set(PCK_DEST_RD_CTRL_Read_unsigned, extras.is_unsigned);
    b.set(THCON_SEC_REG1_Pac_LF8_4b_exp[0], conversion.out == Lf8 ? 1 : 0);
    b.set(PCK0_ADDR_CTRL_XY_REG_0_Ystride, row_bytes_of(conversion.in));
    b.set(STACC_RELU_ApplyRelu, extras.relu);
    for (unsigned packer = 0; packer < packers; ++packer) {
        b.set(in_context(THCON_SEC_REG1_Pack_L1_Acc, packer), extras.accumulates);
    }
    b.set(PCK_EDGE_OFFSET_SEC_mask[0], extras.first_mask);

    b.set_word(TILE_ROW_SET_MAPPING_row_set_mapping[0][0].on(b.arch).word, extras.row_mapping);
    for (unsigned packer = 0; packer < packers; ++packer) {
        b.set(PACK_COUNTERS_SEC_pack_reads_per_xy_plane[packer], extras.rows_per_face);
    }
    if (packers > 1) {
        b.set(PCK_EDGE_TILE_ROW_SET_SELECT_select, 0);
    }
}

// The read interfaces must not leave their group of four rows, or of four faces if strided.
uint32_t draw_pack_modifier(Builder& b, bool strided) {
    Random& random = b.random;
    const uint32_t mod = random.bits(2);
    uint32_t word =
        ADDR_MOD_PACK_SEC_YsrcIncr[mod].on(b.arch).insert(0, strided ? random.below(3) : random.pick({0, 4, 4, 8}));
    word = ADDR_MOD_PACK_SEC_YsrcCR[mod].on(b.arch).insert(word, random.rarely(4));
    word = ADDR_MOD_PACK_SEC_YsrcClear[mod].on(b.arch).insert(word, random.rarely(8));
    word = ADDR_MOD_PACK_SEC_ZsrcIncr[mod].on(b.arch).insert(word, random.rarely(4));
    word = ADDR_MOD_PACK_SEC_ZsrcClear[mod].on(b.arch).insert(word, random.rarely(8));
    b.set_thread_word(ADDR_MOD_PACK_SEC_YsrcIncr[mod].on(b.arch).word, word);
    return mod;
}

void pack_raw(Builder& b, bool wide, uint32_t first_row, uint32_t rows, std::string_view name) {
    const DataFormat format = wide ? Float32 : UInt16;
    if (!kPackerTraits[b.arch].has_read_interfaces) {
        configure_packer(b, wide, {format, format, true}, {.rows_per_face = 1});
        return pack_raw_runs(b, first_row, rows, b.allocate(rows * row_bytes_of(format), name));
    }
    configure_packer(b, wide, {format, format, true}, {});
    b.set(THCON_SEC_REG1_Exp_section_size[0], 0);
    b.set_thread_word(ADDR_MOD_PACK_SEC_YsrcIncr[0].on(b.arch).word, 4);
    aim_packer(b, first_row, b.allocate(rows * row_bytes_of(format), name));
    for (uint32_t row = 4; row <= rows; row += 4) {
        b.push(op::Pacr{.last = row == rows ? 1U : 0U});
    }
}

void pack_scene(Builder& b) {
    constexpr uint32_t kMostPacrs = 6;
    constexpr uint32_t kExponentWords = 2;
    constexpr uint32_t kSlackBytes =
        192;  // for exponents, and zeros after the end. Kept difference: pack-trailing-zeros.
    Random& random = b.random;
    const bool wide = b.draw_width();
    const Conversion conversion = draw_conversion(b, wide);
    const Extras extras = draw_extras(b, wide, conversion);
    const Shunned shunned = shunned_by(wide, conversion, extras);
    if (shunned != nullptr) {
        fill_dst_without(b, wide, shunned);
    }
    if (!kPackerTraits[b.arch].has_read_interfaces) {
        return pack_runs(b, wide, conversion, extras, shunned != nullptr);
    }
    const bool strided = b.swizzled && random.one_in(2);
    configure_packer(b, wide, conversion, extras);
    const uint32_t row_bytes = row_bytes_of(conversion.in);
    b.set(PCK0_ADDR_CTRL_ZW_REG_0_Zstride, strided ? 0 : row_bytes * random.pick({4, 8}));
    b.set(PCK0_ADDR_CTRL_ZW_REG_0_Wstride, strided ? 0 : row_bytes * 8);
    b.set(THCON_SEC_REG1_Exp_section_size[0], has_shared_exponents(conversion.out) ? kExponentWords : 0);

    const uint32_t count = random.between(1, shunned != nullptr ? 2 : kMostPacrs);
    const uint32_t interfaces = strided ? random.pick({0, 1, 3}) : random.pick({0, 0, 0, 1, 3, 5, 10});
    const uint32_t rows = count * (interfaces == 0 ? 4 : std::popcount(interfaces));
    const uint32_t bytes = rows * kRowDatums * datum_bits(conversion.out) / 8;
    const uint32_t address = b.allocate(bytes + kSlackBytes, "a packed tile");
    Values(random).fill(conversion.out, b.bytes_at(address, extras.accumulates != 0 ? bytes : 0));
    const uint32_t skipped_words = random.pick({0, 0, 1, 3});  // through channel 1's Y
    b.set(PCK0_ADDR_CTRL_XY_REG_1_Ystride, kWordBytes);
    aim_packer(b, b.dst_base + (strided ? 0 : 16 * random.rarely(4)), address - skipped_words * kWordBytes);
    b.push(op::Setadc{.units = kPackerUnit, .channel = 1, .dimension = 1, .value = skipped_words});
    // Kept differences: pack-mask-position and pack-trailing-zeros.
    const bool may_halve_rows = extras.row_mapping == 0 && extras.accumulates == 0;
    if (may_halve_rows && interfaces == 1 && datum_bits(conversion.out) > 8 && random.one_in(2)) {
        b.push(op::Setadcxx{.units = kPackerUnit, .x_end = kRowDatums / 2 - 1});
    }
    if (random.one_in(4)) {
        b.push(op::Setadczw{.units = kPackerUnit, .second0 = random.bits(1), .first0 = random.bits(1), .select = 3});
    }
    const std::array modifiers{draw_pack_modifier(b, strided), draw_pack_modifier(b, strided)};
    for (uint32_t index = 1; index <= count; ++index) {
        b.push(op::Pacr{.strided = strided ? 1U : 0U,
                        .addr_mod = random.among(modifiers),
                        .interfaces = interfaces,
                        .last = index == count ? 1U : 0U});
    }
}

}  // namespace tilesim::fuzz
