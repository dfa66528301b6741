#include "models/unpacker/unpack_settings.h"

#include <algorithm>
#include <bit>

namespace tilesim {
namespace {

// The fields of the tile descriptor, which spans four words.
constexpr FieldPlace kInFormat{0, 0, 4};
constexpr FieldPlace kXDim{0, 16, 16};
constexpr FieldPlace kYDim{1, 0, 8};
constexpr FieldPlace kZDim{1, 16, 8};
constexpr FieldPlace kWDim{2, 0, 8};
constexpr FieldPlace kDigestSize{3, 24, 8};

uint32_t described(const ConfigReader& config, unsigned unpacker, FieldPlace field) {
    return field.extract(config.word(cfg::THCON_SEC_REG0_TileDescriptor[unpacker].word + field.word));
}

void choose_float32_decoding(UnpackContext& context) {
    const bool tf32_in = context.in_format == DataFormat::Tf32;
    switch (context.out_format) {
        case DataFormat::Float16_b: context.decoding = Decoding::Float32ToBf16; break;
        case DataFormat::Float16: context.missing = "unpacking to Float16"; break;
        default: context.decoding = context.to_dst ? Decoding::Float32 : Decoding::Float32ToTf32;
    }
    if (context.out_format != DataFormat::Tf32 && context.out_format != DataFormat::Float16_b &&
        (context.out_format != DataFormat::Float32 || !context.to_dst)) {
        context.undefined = Rule::UnpackConversion;
    } else if (tf32_in && (context.out_format != DataFormat::Tf32 || !context.to_dst)) {
        context.undefined = Rule::UnpackTf32Input;
    }
}

void choose_decoding(UnpackContext& context) {
    switch (context.in_format) {
        case DataFormat::Float32:
        case DataFormat::Tf32: return choose_float32_decoding(context);
        case DataFormat::Float16_b: context.decoding = Decoding::Bf16; break;
        case DataFormat::Bfp8_b: context.decoding = Decoding::Bfp8; break;
        default: context.missing = name_of(context.in_format);
    }
    if (context.out_format != context.in_format) {
        context.undefined = Rule::UnpackConversion;
    }
}

void read_formats(const ConfigReader& config, unsigned unpacker, unsigned index, UnpackContext& context) {
    const bool own = config.is_set(cfg::THCON_SEC_REG2_Ovrd_data_format[unpacker]);
    context.in_format =
        static_cast<DataFormat>(own ? config.get(cfg::THCON_SEC_REG7_Unpack_data_format_cntx[unpacker][index])
                                    : described(config, unpacker, kInFormat));
    context.out_format =
        static_cast<DataFormat>(config.get(own ? cfg::THCON_SEC_REG7_Unpack_out_data_format_cntx[unpacker][index]
                                               : cfg::THCON_SEC_REG2_Out_data_format[unpacker]));
    context.in_datum_bytes = address_unit_of(context.in_format);
    context.out_datum_shift = std::countr_zero(address_unit_of(context.out_format));
    choose_decoding(context);
}

void read_tile_shape(const ConfigReader& config, unsigned unpacker, unsigned index, UnpackContext& context) {
    context.x_dim =
        unpacker == 0 ? config.get(cfg::THCON_SEC_REG5_Tile_x_dim_cntx[0][index]) : described(config, unpacker, kXDim);
    context.y_dim = described(config, unpacker, kYDim);
    context.z_dim = std::max(described(config, unpacker, kZDim), 1U);
    context.exponents_offset = (1 + described(config, unpacker, kDigestSize)) * kL1WordBytes;
    context.datums_offset = context.exponents_offset;
    if (context.decoding == Decoding::Bfp8) {
        constexpr unsigned kDatumsPerExponentWord = kColumns * kL1WordBytes;
        const uint64_t datums =
            uint64_t{context.x_dim} * context.y_dim * context.z_dim * std::max(described(config, unpacker, kWDim), 1U);
        context.datums_offset += (datums + kDatumsPerExponentWord - 1) / kDatumsPerExponentWord * kL1WordBytes;
    }
}

void read_output_address(const ConfigReader& config, unsigned unpacker, unsigned index, UnpackContext& context) {
    if (unpacker == 0) {
        context.out_offset = config.get(cfg::THCON_SEC_REG5_Dest_cntx_address[0][index]);
    }
    if (unpacker == 1 || context.to_dst || config.is_set(cfg::UNP_ADD_DEST_ADDR_CNTR_add_dest_addr_cntr[0])) {
        context.out_strides = {config.get(cfg::UNP_ADDR_BASE_REG_1_Base[unpacker]),
                               config.get(cfg::UNP_ADDR_CTRL_XY_REG_1_Ystride[unpacker]),
                               config.get(cfg::UNP_ADDR_CTRL_ZW_REG_1_Zstride[unpacker]),
                               config.get(cfg::UNP_ADDR_CTRL_ZW_REG_1_Wstride[unpacker])};
    }
}

uint32_t fetch_rate(const ConfigReader& config, unsigned unpacker, uint32_t datum_bytes, const Timing& timing) {
    constexpr uint32_t kTimesFour = 2;  // which is the full rate for all but one-byte datums
    const uint32_t mode = config.get(cfg::THCON_SEC_REG2_Throttle_mode[unpacker]);
    if (!config.is_set(cfg::THCON_SEC_REG1_ovrd_default_throttle_mode[0]) || (mode == kTimesFour && datum_bytes > 1)) {
        return timing.unpack_bytes_per_cycle;
    }
    return timing.unpack_throttled_bytes_per_cycle << mode;
}

std::string_view missing_feature(const ConfigReader& config, unsigned unpacker, unsigned index, uint32_t datum_bytes) {
    if (!config.is_set(cfg::THCON_SEC_REG2_Disable_zero_compress_cntx[unpacker][index])) {
        return "compressed input";
    }
    if (config.is_set(cfg::THCON_SEC_REG2_Tileize_mode[unpacker])) {
        return "tilizing";
    }
    if (config.is_set(cfg::THCON_SEC_REG2_Upsample_rate[unpacker]) ||
        config.is_set(cfg::THCON_SEC_REG2_Upsample_and_interleave[unpacker])) {
        return "upsampling";
    }
    if (unpacker == 0 && config.is_set(cfg::THCON_SEC_REG2_Shift_amount_cntx[0][index])) {
        return "shifting columns";
    }
    if (config.is_set(cfg::THCON_SEC_REG2_Force_shared_exp[unpacker])) {
        return "a forced shared exponent";
    }
    if (config.is_set(cfg::THCON_SEC_REG2_Unpack_fifo_size[unpacker])) {
        return "input addresses that wrap";
    }
    if (datum_bytes > 1 && config.is_set(cfg::THCON_SEC_REG1_ovrd_default_throttle_mode[0]) &&
        config.get(cfg::THCON_SEC_REG2_Throttle_mode[unpacker]) == 3) {
        return "the x8 throttle mode with datums wider than a byte";
    }
    return {};
}

UnpackContext read_context(const ConfigReader& config, unsigned unpacker, unsigned index, const Timing& timing) {
    UnpackContext context;
    context.to_dst = unpacker == 0 && config.is_set(cfg::THCON_SEC_REG2_Unpack_if_sel_cntx[0][index]);
    context.transpose = unpacker == 0 && config.is_set(cfg::THCON_SEC_REG2_Haloize_mode[0]);
    read_formats(config, unpacker, index, context);
    read_tile_shape(config, unpacker, index, context);
    read_output_address(config, unpacker, index, context);
    const uint32_t bytes_per_cycle = fetch_rate(config, unpacker, context.in_datum_bytes, timing);
    context.datum_rate = Rate(context.in_datum_bytes, bytes_per_cycle);
    context.extra_cycles = context.in_datum_bytes == sizeof(float) ? timing.unpack_wide_extra_cycles : 0;
    context.burst_rows = std::max(bytes_per_cycle / (context.in_datum_bytes * kColumns), 1U);
    if (context.to_dst && (context.transpose || config.is_set(cfg::SRCA_SET_SetOvrdWithAddr))) {
        context.undefined = Rule::UnpackToDstMode;
        context.transpose = false;
    }
    if (context.missing.empty()) {
        context.missing = missing_feature(config, unpacker, index, context.in_datum_bytes);
    }
    return context;
}

}  // namespace

UnpackSettings UnpackSettings::read(const ConfigReader& config, unsigned unpacker, const Timing& timing) {
    return {
        .contexts = {read_context(config, unpacker, 0, timing), read_context(config, unpacker, 1, timing)},
        .dst_layout = DstLayout::read(config),
        .cleared_tag = static_cast<DataFormat>(config.get(cfg::THCON_SEC_REG2_Out_data_format[unpacker])),
        .first_src_row = config.get(unpacker == 0 ? cfg::SRCA_SET_Base : cfg::SRCB_SET_Base) * kFaceRows,
        .advances_src_row = config.is_set(cfg::THCON_SEC_REG2_Unpack_Src_Reg_Set_Upd[unpacker]),
        .address_picks_face = unpacker == 0 && config.is_set(cfg::SRCA_SET_SetOvrdWithAddr),
    };
}

}  // namespace tilesim
