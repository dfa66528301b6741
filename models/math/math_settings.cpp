#include "models/math/math_settings.h"

namespace tilesim {
namespace {

using namespace cfg;

std::optional<DataFormat> configured_format(const ConfigReader& config, const ChipSpec& spec) {
    if (config.is_set(FP16A_FORCE_Enable)) {
        return DataFormat::Float16;
    }
    if (spec.implied_src_formats && !config.is_set(DISABLE_IMPLIED_SRCA_FMT_Base)) {
        return std::nullopt;
    }
    const bool overridden = config.is_set(ALU_FORMAT_SPEC_REG_SrcA_override);
    return static_cast<DataFormat>(config.get(overridden ? ALU_FORMAT_SPEC_REG_SrcA_val : ALU_FORMAT_SPEC_REG0_SrcA));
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
        .layout = DstLayout::read(config),
        .dst_base = config.get(DEST_REGW_BASE_Base),
        .base_phase = config.get(FIDELITY_BASE_Phase),
        .src_format = configured_format(config, spec),
        .unowned_bank_format = static_cast<DataFormat>(config.get(SFPU_DEST_FMT_Base)),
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
