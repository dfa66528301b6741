#include <algorithm>
#include <utility>

#include "models/spec/chip_spec.h"
#include "models/spec/traits/unpacker.h"
#include "sim/fuzz/scenes.h"
#include "sim/fuzz/values.h"

namespace tilesim::fuzz {
namespace {

using enum DataFormat;
using namespace cfg;

constexpr uint32_t kDatumsBeforeFirstRow = 64;  // for unpacker 0
constexpr uint32_t kStepBothZ = 0x11;

// A tile is `pieces` planes of `rows` rows, and each UNPACR moves one.
struct Unpack {
    uint32_t unpacker = 0;
    DataFormat in = Float32;
    DataFormat out = Float32;
    bool to_dst = false;
    bool plain = false;  // every datum lands in order, from the first row on
    uint32_t context = 0;
    uint32_t rows = 0;
    uint32_t pieces = 0;
    uint32_t first_row = 0;
    uint32_t tilize_stride = 0;  // in L1 words; 0 for none
    bool transposes = false;
    bool forces_exponent = false;
    bool only_clears = false;  // it unpacks zeros, and keeps the bank
    Shunned shunned = nullptr;

    uint32_t piece_datums() const { return rows * kRowDatums; }
};

ConfigField descriptor_field(uint32_t unpacker, FieldPlace place) {
    return THCON_SEC_REG0_TileDescriptor[unpacker].part(place);
}

// Returns the address of the tile's header.
uint32_t make_tile(Builder& b, const Unpack& u, Content content) {
    const uint32_t datums = u.pieces * u.piece_datums();
    const uint32_t exponents = has_shared_exponents(u.in) && !u.forces_exponent ? (datums + 255) / 256 * kWordBytes : 0;
    const uint32_t bytes = std::max(datums * datum_bits(u.in) / 8, u.rows * u.tilize_stride * kWordBytes);
    const uint32_t address = b.allocate(kWordBytes + exponents + bytes, "an input tile");
    const auto data = b.bytes_at(address + kWordBytes + exponents, bytes);
    if (u.only_clears) {
        return address;
    }
    if (content == Content::Ones) {
        const uint32_t size = datum_bits(u.in) / 8;
        for (uint32_t end = size; end <= bytes; end += size) {
            data[end - 2] = 0x80;
            data[end - 1] = 0x3f;
        }
        return address;
    }
    Values values(b.random);
    for (uint8_t& exponent : b.bytes_at(address + kWordBytes, exponents)) {
        exponent = values.exponent(8);
    }
    values.fill(u.in, data, u.shunned);
    return address;
}

void configure_input(Builder& b, const Unpack& u, uint32_t address) {
    const uint32_t n = u.unpacker;
    b.set(n == 0 ? UNPACK_MISC_CFG_CfgContextOffset_0 : UNPACK_MISC_CFG_CfgContextOffset_1, u.context);
    b.set(descriptor_field(n, {0, 0, 4}), u.in);
    b.set(descriptor_field(n, {0, 4, 1}), 1);  // not compressed
    b.set(n == 0 ? THCON_SEC_REG5_Tile_x_dim_cntx[0][u.context] : descriptor_field(n, {0, 16, 16}), u.piece_datums());
    b.set(descriptor_field(n, {1, 0, 8}), 1);          // Y
    b.set(descriptor_field(n, {1, 16, 8}), u.pieces);  // Z
    b.set(THCON_SEC_REG2_Disable_zero_compress_cntx[n][u.context], 1);
    b.set(THCON_SEC_REG2_Throttle_mode[n], b.random.pick({2, 2, 1, 0}));
    b.set(THCON_SEC_REG2_Force_shared_exp[n], u.forces_exponent ? 1 : 0);
    b.set(THCON_SEC_REG2_Tileize_mode[n], u.tilize_stride != 0 ? 1 : 0);
    b.set(THCON_SEC_REG2_Shift_amount_cntx[n][0], u.tilize_stride);
    const uint32_t offset = n == 0 && b.random.one_in(4) ? b.random.bits(8) : 0;
    if (n == 0) {
        b.set_word(THCON_SEC_REG7_Offset_address[0].on(b.arch).word + u.context, offset);
    }
    b.set(u.context == 0 ? THCON_SEC_REG3_Base_address[n] : THCON_SEC_REG3_Base_cntx1_address[n],
          address / kWordBytes - offset);
}

void configure_output(Builder& b, const Unpack& u) {
    const uint32_t n = u.unpacker;
    b.set(THCON_SEC_REG2_Out_data_format[n], u.out);
    b.set(UNP_ADDR_CTRL_ZW_REG_1_Zstride[n], u.piece_datums() * std::max(datum_bits(u.out) / 8, 1U));
    b.set(SRCA_SET_SetOvrdWithAddr, u.to_dst ? 0 : 1);
    if (n == 0) {
        const uint32_t exponent = u.forces_exponent ? Values(b.random).exponent(8) : 0;
        b.set_word(UNP_FORCED_SHARED_EXP_shared_exp[0].on(b.arch).word,
                   UNP_ADD_DEST_ADDR_CNTR_add_dest_addr_cntr[0].on(b.arch).mask() | exponent);
        b.set(THCON_SEC_REG2_Haloize_mode[0], u.transposes ? 1 : 0);
        b.set(THCON_SEC_REG2_Unpack_if_sel_cntx[0][u.context], u.to_dst ? 1 : 0);
        b.set(THCON_SEC_REG5_Dest_cntx_address[0][u.context], kDatumsBeforeFirstRow + u.first_row * kRowDatums);
    }
    if (u.in == Lf8) {
        b.set(THCON_SEC_REG1_Unp_LF8_4b_exp[n], b.random.bits(1));
    }
    if (u.in == Int8) {
        b.set(n == 0 ? ALU_FORMAT_SPEC_REG0_SrcAUnsigned : ALU_FORMAT_SPEC_REG0_SrcBUnsigned, b.random.bits(1));
    }
}

void draw_shape(Random& random, Unpack& u) {
    u.context = random.bits(1);
    u.rows = u.plain ? 16 : random.pick({16, 16, 16, 32, 8, 4, 1});
    u.pieces = u.plain ? 4 : random.between(1, 2);
    if (u.plain) {
        return;
    }
    if (u.unpacker == 0) {
        u.pieces = u.rows < 8 && datum_bits(u.in) <= 8 ? 1 : u.pieces;  // a burst must start at its own size
        u.first_row += u.rows < 32 ? 16 * random.rarely(4) : 0;
        u.transposes = !u.to_dst && u.rows == 16 && random.one_in(3);
        u.forces_exponent = has_shared_exponents(u.in) && random.one_in(4);
        if (!has_shared_exponents(u.in) && !u.transposes && u.rows >= 16 && random.one_in(4)) {
            u.tilize_stride = random.between(1, 3) * datum_bits(u.in) / 8;
        }
    }
}

void unpack(Builder& b, Unpack u, Content content) {
    // Kept difference: unpack-counter-thread.
    const uint8_t caller = std::exchange(b.thread, 0);
    draw_shape(b.random, u);
    configure_input(b, u, make_tile(b, u, content));
    configure_output(b, u);
    const uint32_t unit = 1U << u.unpacker;
    clear_address_counters(b, unit);
    if (!u.plain && b.random.one_in(4)) {
        stir_address_counters(b, unit, false);
    }
    const bool skips_row =
        !u.plain && u.rows > 1 && u.pieces == 1 && u.tilize_stride == 0 && datum_bits(u.in) >= 8 && b.random.one_in(6);
    b.push(op::Setadcxx{.units = unit, .x_end = u.piece_datums() - 1, .x_start = skips_row ? kRowDatums : 0});
    for (uint32_t piece = 1; piece <= u.pieces; ++piece) {
        b.push(op::Unpacr{.unpacker = u.unpacker,
                          .increments = b.random.one_in(8) && !u.plain ? 0x14 : kStepBothZ,
                          .multi_context = 1,
                          .hand_over = piece == u.pieces && !u.to_dst && !u.only_clears ? 1U : 0U,
                          .last = 1});
    }
    b.thread = caller;
}

// The peer's UNPACR_NOP can only wait for the matrix unit's bank, so an UNPACR clears while that is held.
void clear_bank_by_operation(Builder& b, Src src, bool hand_over) {
    enum Operation : uint32_t { kClear = 1, kToMinusInfinity = 4, kHandOver = 7 };
    const auto unpacker = static_cast<uint32_t>(src);
    if (!b.banks[unpacker].empty() || (hand_over && src == Src::A)) {  // the latter for TEN-3868
        unpack(b, {.unpacker = unpacker, .in = Bfp2_b, .out = Bfp2_b, .plain = true, .only_clears = true},
               Content::Random);
    }
    if (b.banks[unpacker].empty()) {
        const bool to_infinity = src == Src::A && hand_over && b.random.one_in(2);
        b.push(op::UnpacrNop{.unpacker = unpacker, .operation = kClear | (to_infinity ? kToMinusInfinity : 0U)});
    }
    if (hand_over) {
        b.push(op::UnpacrNop{.unpacker = unpacker, .operation = kHandOver});
    }
}

void clear_bank(Builder& b, Src src, bool hand_over) {
    if (!kUnpackerTraits[b.arch].nop_has_fields) {
        return clear_bank_by_operation(b, src, hand_over);
    }
    const auto unpacker = static_cast<uint32_t>(src);
    b.push(op::UnpacrNop{.unpacker = unpacker,
                         .hand_over = hand_over ? 1U : 0U,
                         .wait_mode = 1,
                         .clear_value = src == Src::A && hand_over ? b.random.bits(1) : 0,
                         .mode = 1});
}

void make_room(Builder& b, Src src) {
    if (b.banks[static_cast<unsigned>(src)].size() == 2) {
        release_bank(b, src);
    }
}

// The peer unpacks only 32-bit datums to Dst, so others go through SrcA.
void fill_narrow_dst(Builder& b, const Unpack& u) {
    while (!b.banks[0].empty()) {
        release_bank(b, Src::A);
    }
    clear_bank(b, Src::A, false);
    unpack(b, u, Content::Random);
    b.banks[0].push_back(u.out);
    b.set(ALU_ACC_CTRL_Fp32_enabled, 0);
    b.set(ALU_ACC_CTRL_INT8_math_enabled, 0);
    b.set(ALU_ACC_CTRL_Zero_Flag_disabled_src, b.random.bits(1));
    b.set(DISABLE_IMPLIED_SRCA_FMT_Base, 0);
    if (!chip_of(b.arch).implied_src_formats) {
        b.set(ALU_FORMAT_SPEC_REG0_SrcA, u.out);
    }
    const auto modifier = draw_address_modifiers(b, {});
    b.set(DEST_TARGET_REG_CFG_MATH_Offset, b.dst_base);
    for (uint32_t row = 0; row < (u.plain ? 64 : 32); row += 8) {
        b.push(op::Mova2d{.src_row = row, .addr_mod = modifier(), .mode = 2, .dst_row = row});
    }
}

void fill_dst(Builder& b, bool wide, DataFormat format, Shunned shunned) {
    make_room(b, Src::A);
    const Unpack u{.in = format,
                   .out = format,
                   .to_dst = wide,
                   .plain = shunned != nullptr,
                   .first_row = wide ? b.dst_base : 0,
                   .shunned = shunned};
    wide ? unpack(b, u, Content::Random) : fill_narrow_dst(b, u);
}

}  // namespace

void unpack_to_src(Builder& b, Src src, DataFormat format, Content content) {
    const bool narrows = format == Tf32 || ((format == Float16_b || format == Float16) && b.random.one_in(4));
    // Kept difference: src-not-truncated. So only the widest format meets what an earlier one left in the bank.
    if (format != Tf32) {
        clear_bank(b, src, false);
    }
    const auto unpacker = static_cast<uint32_t>(src);
    unpack(b,
           {.unpacker = unpacker, .in = narrows ? Float32 : format, .out = format, .plain = content == Content::Ones},
           content);
    b.banks[unpacker].push_back(format);
}

void unpack_to_dst(Builder& b, bool wide) {
    const bool usual = !b.random.one_in(4);
    fill_dst(b, wide, wide ? (usual ? Float32 : Int32) : (usual ? Float16_b : Float16), nullptr);
}

void fill_dst_without(Builder& b, bool wide, Shunned shunned) {
    fill_dst(b, wide, wide ? Float32 : Float16_b, shunned);
}

void unpack_scene(Builder& b) {
    Random& random = b.random;
    if (b.draw_width() && random.one_in(3)) {
        return unpack_to_dst(b, true);
    }
    const auto src = static_cast<Src>(random.bits(1));
    make_room(b, src);
    const DataFormat format =
        random.among(std::array{Tf32, Float16_b, Float16, Bfp8_b, Bfp4_b, Bfp2_b, UInt16, Lf8, Int8});
    if (random.one_in(5)) {
        // Minus infinity sets all 19 bits. Kept difference: src-not-truncated.
        b.set(THCON_SEC_REG2_Out_data_format[static_cast<unsigned>(src)], Tf32);
        clear_bank(b, src, true);
        b.banks[static_cast<unsigned>(src)].push_back(Tf32);
    } else {
        unpack_to_src(b, src, format);
    }
}

}  // namespace tilesim::fuzz
