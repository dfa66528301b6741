#include "models/math/math_settings.h"

namespace tilesim {
namespace {

using namespace cfg;

DataFormat alu_format(const ConfigReader& config, Src src) {
    const bool is_a = src == Src::A;
    if (config.is_set(is_a ? ALU_FORMAT_SPEC_REG_SrcA_override : ALU_FORMAT_SPEC_REG_SrcB_override)) {
        return static_cast<DataFormat>(config.get(is_a ? ALU_FORMAT_SPEC_REG_SrcA_val : ALU_FORMAT_SPEC_REG_SrcB_val));
    }
    return static_cast<DataFormat>(config.get(is_a ? ALU_FORMAT_SPEC_REG0_SrcA : ALU_FORMAT_SPEC_REG1_SrcB));
}

std::optional<DataFormat> configured_format(const ConfigReader& config, const ChipSpec& spec) {
    if (config.is_set(FP16A_FORCE_Enable)) {
        return DataFormat::Float16;
    }
    if (spec.implied_src_formats && !config.is_set(DISABLE_IMPLIED_SRCA_FMT_Base)) {
        return std::nullopt;
    }
    return alu_format(config, Src::A);
}

DroppedBits dropped_bits(const ConfigReader& config, const ChipSpec& spec, Src src) {
    constexpr uint16_t kHighExponent = 0xe0;
    if (!kMatrixTraits[spec.arch].truncates_sources) {
        return {};
    }
    switch (config.is_set(FP16A_FORCE_Enable) ? DataFormat::Float16 : alu_format(config, src)) {
        using enum DataFormat;
        case Tf32: return {};
        case Float16:
        case Lf8:
        case Bfp8:
        case Int8: return {.high = kHighExponent};
        case Bfp4:
        case Bfp2: return {kHighExponent, kTf32LowBits};
        default: return {.low = kTf32LowBits};
    }
}

std::string_view unmodelled_for_data(const ConfigReader& config) {
    if (config.is_set(SRC_ACCESS_CFG_math_view_srca_as_one_bank) ||
        config.is_set(SRC_ACCESS_CFG_math_view_srcb_as_one_bank)) {
        return "a Src file viewed as one bank";
    }
    return {};
}

}  // namespace

MathSettings MathSettings::read(const ConfigReader& config, const ChipSpec& spec) {
    const bool forced_fp16 = config.is_set(FP16A_FORCE_Enable);
    const bool fp32 = !forced_fp16 && config.is_set(ALU_ACC_CTRL_Fp32_enabled);
    const bool integer = !forced_fp16 && config.is_set(ALU_ACC_CTRL_INT8_math_enabled);
    return {
        .traits = kMatrixTraits[spec.arch],
        .layout = DstLayout::read(config),
        .dst_base = config.get(DEST_REGW_BASE_Base),
        .base_phase = config.get(FIDELITY_BASE_Phase),
        .src_format = configured_format(config, spec),
        .unowned_bank_format = static_cast<DataFormat>(config.get(SFPU_DEST_FMT_Base)),
        .dropped = {dropped_bits(config, spec, Src::A), dropped_bits(config, spec, Src::B)},
        .fp32 = fp32,
        .integer = integer,
        .wide_dst = fp32 || integer,
        .stochastic = config.is_set(ALU_ROUNDING_MODE_Fpu_srnd_en),
        .flush_denormals = !config.is_set(ALU_ACC_CTRL_Zero_Flag_disabled_src),
        .ignores_dst_flags = config.is_set(ALU_ACC_CTRL_Zero_Flag_disabled_dst),
        .absolute_zeroacc = config.is_set(DEST_ACCESS_CFG_zeroacc_absolute_tile_mode),
        .releasable = 3 & ~(config.get(CLR_DVALID_SrcA_Disable) | config.get(CLR_DVALID_SrcB_Disable) << 1),
        .unmodelled_data = unmodelled_for_data(config),
        .unmodelled_arithmetic = config.is_set(ALU_ROUNDING_MODE_GS_LF) ? "ALU_ROUNDING_MODE_GS_LF" : "",
    };
}

}  // namespace tilesim
