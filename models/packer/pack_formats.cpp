#include "models/packer/pack_formats.h"

#include <algorithm>
#include <bit>

#include "models/events/unmodelled.h"
#include "models/formats/layout.h"
#include "models/packer/pack_context.h"
#include "models/spec/traits/packer.h"
#include "models/state/dst.h"

namespace tilesim {
namespace {

using enum DataFormat;

// The shape of a float. An integer has no exponent.
struct Widths {
    unsigned exponent = 0;
    unsigned mantissa = 0;
};

struct FirstConversion {
    EarlyConversion how;
    Widths result;
    bool is_described = true;
};

struct ReadMode {
    bool wide;
    bool raw;
    bool ten_bits;
    bool is_unsigned;
};

FirstConversion first_conversion(DataFormat in, ReadMode mode, const PackerTraits& traits) {
    using enum EarlyConversion;
    const auto [wide, raw, ten_bits, is_unsigned] = mode;
    switch (in) {
        case Float32:
        case Tf32:
            return !raw && (ten_bits || in == Tf32) ? FirstConversion{RoundToTf32, {8, 10}}
                                                    : FirstConversion{None, {8, 23}, wide};
        case Float16_b:
            return {raw ? TruncateToBf16 : ten_bits ? RoundToTf32 : RoundToBf16, {8, !raw && ten_bits ? 10U : 7U}};
        case Bfp8_b: return {!raw ? RoundToE8m6 : wide ? TruncateToBf16 : MinusZeroToInfinity, {8, raw ? 7U : 6U}};
        case Float16:
            if (traits.narrows_exponents_early && (wide || ten_bits)) {
                return {raw || !wide ? TruncateToTf32 : RoundToTf32, {8, 10}, ten_bits};
            }
            return {raw ? KeepFp16 : RoundToFp16, {5, 10}, !wide};  // a wide datum loses the top of its exponent
        case Bfp8:  // the vendor's library sets an 8-bit exponent threshold for this when Dst is 32 bits wide
            return wide ? FirstConversion{raw ? TruncateToBf16 : RoundToE8m6, {8, 7}, false}
                        : FirstConversion{raw ? TruncateToE5m7 : RoundToE5m6, {5, raw ? 7U : 6U}};
        case Lf8:
            return wide ? FirstConversion{TruncateToBf16, {8, 7}, false}
                        : FirstConversion{raw ? TruncateToE5m2 : RoundToFp16, {5, raw ? 2U : 10U}, raw};
        case UInt16: return {KeepCell, {}};
        case Int8:
            return {raw ? (is_unsigned ? LowByte : SignAndLowBits) : (is_unsigned ? SaturateToUInt8 : SaturateToInt8),
                    {},
                    wide || (raw && !is_unsigned)};
        default: return {None, {}, wide};
    }
}

void read_relu(const ConfigReader& config, DataFormat in, Widths datums, ReadMode mode, PackFormats& formats) {
    enum Mode : uint8_t { kOff, kZeroNegatives, kZeroUpToThreshold, kClampToThreshold };
    const uint32_t apply = config.get(cfg::STACC_RELU_ApplyRelu) % 4;
    if (apply == kOff || (in == Int8 && mode.is_unsigned)) {
        return;
    }
    const uint16_t threshold = apply == kZeroNegatives ? 0 : config.get(cfg::STACC_RELU_ReluThreshold);
    const bool clamps = apply == kClampToThreshold;
    Relu& relu = formats.encoding.relu;
    relu.kind = clamps ? Relu::Kind::ClampAboveLimit : Relu::Kind::ZeroUpToLimit;
    relu.clamped = threshold;
    if (threshold >= 0x8000) {  // only the exponents are compared
        relu.limit.fill((threshold | ~(datums.exponent == 5 ? kFp16Exponent : kBf16Exponent)) & 0x7fff);
    } else {
        relu.limit.fill(threshold);
        relu.compared_low_bits = clamps && in == Float32 ? kTf32LowBits : 0xffff;
        if (!clamps && in == Float16 && datums.exponent == 5 && threshold % 8 != 0 && !mode.wide && !mode.ten_bits) {
            for (unsigned column = 0; column < kColumns; ++column) {
                relu.limit[column] -= kPackerTraits[config.arch()].columns_kept_when_equal >> column & 1;
            }
        }
    }
    if (datums.exponent == 0 && apply != kZeroNegatives) {
        formats.undescribed = "a ReLU threshold on integers";
    }
}

struct Target {
    Packing packing;
    uint8_t bits;
    Widths widths;  // of the datums that go into a block
};

std::optional<Target> target_of(DataFormat out, bool e4m3) {
    using enum Packing;
    switch (out) {
        case Float32:
        case Tf32: return Target{Words, 32, {8, 23}};
        case Float16_b: return Target{HighHalves, 16, {8, 7}};
        case Float16: return Target{HighHalves, 16, {5, 10}};
        case Lf8: return Target{e4m3 ? E4m3 : HighBytes, 8, {5, 2}};
        case Bfp8_b: return Target{BlockOfBf16, 8, {8, 7}};
        case Bfp4_b: return Target{BlockOfBf16, 4, {8, 7}};
        case Bfp2_b: return Target{BlockOfBf16, 2, {8, 7}};
        case Bfp8: return Target{BlockOfFp16, 8, {5, 7}};
        case Bfp4: return Target{BlockOfFp16, 4, {5, 7}};
        case Bfp2: return Target{BlockOfFp16, 2, {5, 7}};
        case Int32: return Target{Words, 32, {}};
        case UInt16: return Target{HighHalves, 16, {}};
        case Int8: return Target{HighBytes, 8, {}};
    }
    return std::nullopt;
}

void choose_late_conversion(DataFormat in, Widths datums, Target target, PackFormats& formats) {
    Encoding& encoding = formats.encoding;
    encoding.packing = target.packing;
    encoding.datum_bits = target.bits;
    if (datums.exponent == 0 || target.widths.exponent == 0) {
        if (target.bits != 8 * address_unit_of(in) || encoding.shares_exponents() || target.packing == Packing::E4m3) {
            formats.missing = "a late conversion between an integer and a format of another size";
        }
        return;
    }
    if (datums.exponent > target.widths.exponent) {
        encoding.exponent_change = ExponentChange::EightToFive;
        return;
    }
    if (datums.exponent < target.widths.exponent) {
        encoding.exponent_change = ExponentChange::FiveToEight;
    }
    // Denormals on their way from five exponent bits to a block of eight are not documented. ttsim flushes them.
    const bool widens_to_block = encoding.exponent_change == ExponentChange::FiveToEight && encoding.shares_exponents();
    if (datums.mantissa > target.widths.mantissa || widens_to_block) {
        encoding.flushes_below = 1U << (15 - datums.exponent);
    }
}

void choose_adder(bool is_unsigned, const PackerTraits& traits, PackFormats& formats) {
    switch (formats.out) {
        case Float16_b: formats.adder = Adder::Bf16; break;
        case Float16: formats.adder = Adder::Fp16; break;
        case Int32: formats.adder = traits.largest_sum_sticks ? Adder::Int32 : Adder::ClampedInt32; break;
        case Int8:
            formats.adder = !traits.adds_bytes ? Adder::Float32 : is_unsigned ? Adder::UInt8 : Adder::Int8;
            formats.adder_fits = traits.adds_bytes;
            break;
        default: formats.adder = Adder::Float32; formats.adder_fits = formats.encoding.datum_bits == 32;
    }
}

}  // namespace

PackFormats PackFormats::read(const ConfigReader& config, unsigned context) {
    const auto get = [&](const auto& copies) { return config.get(in_context(copies, context)); };
    const PackerTraits& traits = kPackerTraits[config.arch()];
    PackFormats formats;
    formats.reads_l1 =
        get(cfg::THCON_SEC_REG1_Source_interface_selection) != 0 && (traits.packers == 1 || context == 0);
    const bool follows_dst = traits.has_dst_format && !formats.reads_l1;
    const uint32_t late_in = get(cfg::THCON_SEC_REG1_In_data_format);
    const DataFormat in = formats.in = static_cast<DataFormat>(
        config.is_set(cfg::ALU_FORMAT_SPEC_REG_Dstacc_override) ? config.get(cfg::ALU_FORMAT_SPEC_REG_Dstacc_val)
        : follows_dst                                           ? config.get(cfg::ALU_FORMAT_SPEC_REG2_Dstacc)
                                                                : late_in);
    formats.out = static_cast<DataFormat>(get(cfg::THCON_SEC_REG1_Out_data_format));
    const bool is_short_block = in == Bfp4 || in == Bfp4_b || in == Bfp2 || in == Bfp2_b;
    formats.hangs = is_short_block && traits.has_read_interfaces;  // no report covers other packers
    const auto target = target_of(formats.out, config.is_set(cfg::THCON_SEC_REG1_Pac_LF8_4b_exp[context / 2]));
    if (is_short_block || !target || !target_of(in, false)) {
        formats.missing = formats.hangs    ? ""
                          : is_short_block ? "an input format of four or two bits"
                                           : "a format code that has no name";
        formats.encode = encoder_for(formats.encoding);
        return formats;
    }

    ReadMode mode{config.is_set(cfg::PCK_DEST_RD_CTRL_Read_32b_data), config.is_set(cfg::PCK_DEST_RD_CTRL_Read_int8),
                  config.is_set(cfg::PCK_DEST_RD_CTRL_Round_10b_mant),
                  config.is_set(cfg::PCK_DEST_RD_CTRL_Read_unsigned)};
    if (follows_dst && late_in != static_cast<uint32_t>(in)) {
        formats.undescribed = "an In_data_format that differs from Dstacc";
    }
    if (formats.reads_l1) {
        formats.undescribed = traits.has_read_interfaces ? "how the read interfaces step through L1" : "";
        mode = {.wide = address_unit_of(in) == 4, .raw = true, .ten_bits = false, .is_unsigned = mode.is_unsigned};
    }
    auto [early, datums, is_described] = first_conversion(in, mode, traits);
    if (!is_described) {
        formats.undescribed = "this In_data_format with this PCK_DEST_RD_CTRL";
    }
    formats.reads_wide_rows = mode.wide && !formats.reads_l1;
    formats.early_noise = config.is_set(cfg::ALU_ROUNDING_MODE_Gasket_srnd_en) && mode.wide && datums.exponent != 0 &&
                          early >= EarlyConversion::RoundToTf32;
    Encoding& encoding = formats.encoding;
    encoding.low_half_offset = formats.reads_wide_rows ? DstLayout::kLowHalfOffset : 0;
    encoding.early = early;
    if (config.is_set(cfg::PCK_EDGE_MODE_mode)) {  // minus infinity, in the order of bits that the conversion reads
        encoding.masked_cell = datums.exponent == 5 ? 0xffff : in == UInt16 ? 0xff80 : 0x80ff;
    }
    read_relu(config, in, datums, mode, formats);

    encoding.narrows_early = in == Float16 && datums.exponent == 8;
    datums.exponent = encoding.narrows_early ? 5 : datums.exponent;
    encoding.exponent_bits = datums.exponent == 5 ? kFp16Exponent
                             : in == UInt16       ? 0xff
                             : in == Int8         ? 0
                                                  : kBf16Exponent;
    if (get(cfg::THCON_SEC_REG1_Exp_threshold_en) != 0 && datums.exponent != 0) {
        encoding.zeroes_below = std::min(get(cfg::THCON_SEC_REG1_Exp_threshold) << (15 - datums.exponent), 0x8000U);
    }

    choose_late_conversion(in, datums, *target, formats);
    formats.late_noise = config.is_set(cfg::ALU_ROUNDING_MODE_Packer_srnd_en) && encoding.shares_exponents();
    if (get(cfg::THCON_SEC_REG1_Pack_L1_Acc) != 0) {
        choose_adder(mode.is_unsigned, traits, formats);
    }
    formats.encode = encoder_for(encoding);
    return formats;
}

void PackFormats::check(const EventStream& events, const Issue& issue, bool opens_tile) const {
    if (!missing.empty()) {
        unmodelled(issue, missing);
    }
    const auto report_if = [&](bool applies, Rule rule, std::string_view detail = {}) {
        if (applies && (opens_tile || hangs)) {
            events.report(issue.cycle, issue, rule, detail);
        }
    };
    report_if(hangs, Rule::PackInputFormat, name_of(in));
    report_if(!undescribed.empty(), Rule::PackUndescribed, undescribed);
    report_if(!adder_fits, Rule::PackAccumulateFormat, name_of(out));
    report_if(is_noisy(), Rule::PackStochastic);
}

uint32_t datums_per_group(DataFormat in) { return address_unit_of(in) == 4 ? 32 : 64; }

uint32_t PackFormats::zeros_after(uint32_t tile_datums) const {
    const uint32_t in_bytes = address_unit_of(in);
    const uint32_t half_unit = in_bytes > 1 && tile_datums * in_bytes % 32 == 16 ? 16 / in_bytes : 0;
    if (in_bytes == 2 && encoding.datum_bits == 32) {
        return -tile_datums % 8 + (tile_datums % 64 > 32 && tile_datums % 64 < 40 ? 8 : half_unit);
    }
    if ((in == Float32 && out == Float16) || (in == Float16 && out == Lf8) ||
        (in == Float16_b && encoding.shares_exponents())) {
        const uint32_t rest = (tile_datums + half_unit) % datums_per_group(in);
        return half_unit + std::min(rest, datums_per_group(in) - rest);
    }
    return half_unit;
}

}  // namespace tilesim
