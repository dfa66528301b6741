#include "models/packer/pack_settings.h"

#include <algorithm>
#include <bit>
#include <optional>

#include "models/formats/layout.h"

namespace tilesim {
namespace {

struct Feature {
    ConfigField field;
    std::string_view name;
};

constexpr Feature kMissingFeatures[] = {
    {cfg::STACC_RELU_ApplyRelu, "ReLU"},
    {cfg::THCON_SEC_REG1_Pack_L1_Acc[0], "accumulating in L1"},
    {cfg::THCON_SEC_REG1_Exp_threshold_en[0], "an exponent threshold"},
    {cfg::THCON_SEC_REG1_Downsample_rate[0], "downsampling"},
    {cfg::THCON_SEC_REG1_Source_interface_selection[0], "packing from L1"},
    {cfg::THCON_SEC_REG1_Add_l1_dest_addr_offset[0], "an output offset set through TDMA-RISC"},
    {cfg::THCON_SEC_REG1_Add_tile_header_size[0], "adding the tile header's size"},
    {cfg::THCON_SEC_REG1_Auto_set_last_pacr_intf_sel[0], "automatic read interfaces"},
    {cfg::THCON_SEC_REG1_Dis_shared_exp_assembler[0], "a disabled exponent assembler"},
    {cfg::THCON_SEC_REG1_All_pack_disable_zero_compress_ovrd[0], "the compression override"},
    {cfg::PACK_COUNTERS_SEC_pack_yz_transposed[0], "a transposed tile position"},
    {cfg::ALU_FORMAT_SPEC_REG_Dstacc_override, "the Dst format override"},
    {cfg::ALU_ROUNDING_MODE_Gasket_srnd_en, "stochastic rounding"},
    {cfg::ALU_ROUNDING_MODE_Packer_srnd_en, "stochastic rounding"},
};

std::string_view missing_feature(const ConfigReader& config) {
    for (const auto& [field, name] : kMissingFeatures) {
        if (config.is_set(field)) {
            return name;
        }
    }
    if (const uint32_t kept = config.get(cfg::THCON_SEC_REG1_Downsample_mask[0]); kept != 0 && kept != 0xffff) {
        return "downsampling";
    }
    return config.is_set(cfg::THCON_SEC_REG1_Disable_zero_compress[0]) ? "" : "compressed output";
}

// Gives nothing for the combinations that the documentation does not describe.
std::optional<EarlyConversion> early_conversion(const ConfigReader& config, DataFormat in, bool wide) {
    using enum EarlyConversion;
    const bool raw = config.is_set(cfg::PCK_DEST_RD_CTRL_Read_int8);
    const bool ten_bits = config.is_set(cfg::PCK_DEST_RD_CTRL_Round_10b_mant);
    if (in == DataFormat::Float32 || in == DataFormat::Tf32) {
        if (!raw && (ten_bits || in == DataFormat::Tf32)) {
            return RoundToTf32;
        }
        return wide ? std::optional(None) : std::nullopt;
    }
    if (in == DataFormat::Float16_b && (raw || !ten_bits)) {
        return raw ? TruncateToBf16 : RoundToBf16;
    }
    if (in == DataFormat::Bfp8_b && (wide || !raw)) {
        return raw ? TruncateToBf16 : RoundToE8m6;
    }
    return std::nullopt;
}

std::optional<LateConversion> late_conversion(DataFormat out, EarlyConversion early) {
    switch (out) {
        case DataFormat::Float32: return LateConversion::ToFloat32;
        case DataFormat::Float16_b: return LateConversion::ToBf16;
        case DataFormat::Bfp8_b: return LateConversion::ToBfp8;
        case DataFormat::Tf32:  // only the early conversion can narrow to it
            return early == EarlyConversion::None ? std::nullopt : std::optional(LateConversion::ToFloat32);
        default: return std::nullopt;
    }
}

void read_conversions(const ConfigReader& config, const Timing& timing, PackSettings& settings) {
    const auto in = static_cast<DataFormat>(config.get(cfg::THCON_SEC_REG1_In_data_format[0]));
    const auto out = static_cast<DataFormat>(config.get(cfg::THCON_SEC_REG1_Out_data_format[0]));
    settings.in_datum_shift = std::countr_zero(address_unit_of(in));
    settings.reads_wide_rows = config.is_set(cfg::PCK_DEST_RD_CTRL_Read_32b_data);
    const auto early = early_conversion(config, in, settings.reads_wide_rows);
    const auto late = early ? late_conversion(out, *early) : std::nullopt;
    if (!early || !late) {
        settings.missing = early ? "this Out_data_format" : "this In_data_format with this PCK_DEST_RD_CTRL";
        return;
    }
    settings.encoding = {
        .early = *early,
        .late = *late,
        .late_flushes_denormals = *early == EarlyConversion::None && *late != LateConversion::ToFloat32,
        .masks_to_minus_infinity = config.is_set(cfg::PCK_EDGE_MODE_mode),
    };
    // The wider side of the late conversion sets the pace. A datum of a block format is two bytes wide before it.
    const uint32_t in_row_bytes = std::max(address_unit_of(in), 2U) * kColumns;
    settings.row_rate = Rate(std::max(in_row_bytes, settings.encoding.row_bytes()), timing.pack_bytes_per_cycle);
    settings.holds_wide_output = in == DataFormat::Float32;
    settings.pads_last_group = in == DataFormat::Float16_b && settings.encoding.shares_exponents();
}

void read_steps(const ConfigReader& config, PackSettings& settings) {
    for (unsigned mod = 0; mod < settings.steps.size(); ++mod) {
        settings.steps[mod] = {{
            {config.get(cfg::ADDR_MOD_PACK_SEC_YsrcIncr[mod]), config.get(cfg::ADDR_MOD_PACK_SEC_ZsrcIncr[mod]),
             config.is_set(cfg::ADDR_MOD_PACK_SEC_YsrcCR[mod]), config.is_set(cfg::ADDR_MOD_PACK_SEC_YsrcClear[mod]),
             config.is_set(cfg::ADDR_MOD_PACK_SEC_ZsrcClear[mod])},
            {config.get(cfg::ADDR_MOD_PACK_SEC_YdstIncr[mod]), config.get(cfg::ADDR_MOD_PACK_SEC_ZdstIncr[mod]),
             config.is_set(cfg::ADDR_MOD_PACK_SEC_YdstCR[mod]), config.is_set(cfg::ADDR_MOD_PACK_SEC_YdstClear[mod]),
             config.is_set(cfg::ADDR_MOD_PACK_SEC_ZdstClear[mod])},
        }};
    }
}

void read_input(const ConfigReader& config, PackSettings& settings) {
    settings.in_strides = {config.get(cfg::PCK0_ADDR_BASE_REG_0_Base), config.get(cfg::PCK0_ADDR_CTRL_XY_REG_0_Ystride),
                           config.get(cfg::PCK0_ADDR_CTRL_ZW_REG_0_Zstride),
                           config.get(cfg::PCK0_ADDR_CTRL_ZW_REG_0_Wstride)};
    settings.dst_layout = DstLayout::read(config);
    settings.edge_masks = EdgeMasks::read(config);
    settings.rows_per_face = config.get(cfg::PACK_COUNTERS_SEC_pack_reads_per_xy_plane[0]);
    if (config.is_set(cfg::THCON_SEC_REG1_pack_dis_y_pos_start_offset[0])) {
        settings.dst_offset_shift = cfg::DEST_TARGET_REG_CFG_PACK_SEC_Offset[0].width;  // leaves nothing of it
    } else {
        const uint32_t stride_rows = (settings.in_strides.y >> settings.in_datum_shift) / kColumns % 512;
        settings.dst_offset_shift = stride_rows == 0 ? 0 : std::countr_zero(stride_rows);
        settings.first_mask_row = config.get(cfg::THCON_SEC_REG1_pack_start_intf_pos[0]);
    }
}

void read_output(const ConfigReader& config, PackSettings& settings) {
    settings.out_strides = {
        config.get(cfg::PCK0_ADDR_BASE_REG_1_Base), config.get(cfg::PCK0_ADDR_CTRL_XY_REG_1_Ystride),
        config.get(cfg::PCK0_ADDR_CTRL_ZW_REG_1_Zstride), config.get(cfg::PCK0_ADDR_CTRL_ZW_REG_1_Wstride)};
    settings.header_words = config.is_set(cfg::THCON_SEC_REG1_Sub_l1_tile_header_size[0]) ? 0 : 1;
    settings.exponent_words =
        settings.encoding.shares_exponents() ? config.get(cfg::THCON_SEC_REG1_Exp_section_size[0]) : 0;
    settings.last_word = config.get(cfg::THCON_SEC_REG9_Pack_0_2_limit_address[0]) * 2 + 1;
    settings.wrap_words = config.get(cfg::THCON_SEC_REG9_Pack_0_2_fifo_size[0]) * 2;
}

}  // namespace

PackSettings PackSettings::read(const ConfigReader& config, const Timing& timing) {
    PackSettings settings;
    settings.missing = missing_feature(config);
    read_conversions(config, timing, settings);
    read_steps(config, settings);
    read_input(config, settings);
    read_output(config, settings);
    return settings;
}

}  // namespace tilesim
