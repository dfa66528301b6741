#include "sim/trace/vcd_settings.h"

#include <type_traits>

#include "models/state/tensix_state.h"

namespace tilesim {

namespace {

constexpr unsigned kUnpack = 0;
constexpr unsigned kMath = 1;
constexpr unsigned kPack = 2;
constexpr unsigned kFormatBits = 4;

constexpr ConfigField format_in(ConfigField tile_descriptor) { return tile_descriptor.part({0, 0, kFormatBits}); }

}  // namespace

VcdSettings::VcdSettings(VcdFile& file, const ChipSpec& chip, const TraceUnits& units) : file_(file), tracked_(chip) {
    const auto shows = [&](unsigned thread) {
        constexpr std::array kUnitOf = {Unit::Unpacker, Unit::Matrix, Unit::Packer};
        return units.has_thread(thread) || units.has(kUnitOf[thread]) || units.has(Unit::Config);
    };
    const auto show = [&]<typename Field>(unsigned thread, const char* name, Field named) -> VcdSignal* {
        const FieldPlace field = named.on(chip.arch);
        if (!shows(thread) || !named.exists_on(chip.arch)) {
            return nullptr;
        }
        VcdSignal& signal = field.width == kFormatBits ? file.add_text("config", name, name_of(DataFormat{}))
                                                       : file.add_number("config", name, field.width);
        constexpr bool kPerThread = std::is_same_v<Field, ThreadField>;
        shown_.push_back({&signal, thread, field, kPerThread});
        words_shown_[kPerThread].set(field.word);
        return &signal;
    };
    words_shown_[1].set(cfg::CFG_STATE_ID_StateID.on(chip.arch).word);

    show(kUnpack, "unpack_a_in_format", format_in(cfg::THCON_SEC_REG0_TileDescriptor[0]));
    show(kUnpack, "unpack_a_out_format", cfg::THCON_SEC_REG2_Out_data_format[0]);
    show(kUnpack, "unpack_a_transpose", cfg::THCON_SEC_REG2_Haloize_mode[0]);
    show(kUnpack, "unpack_b_in_format", format_in(cfg::THCON_SEC_REG0_TileDescriptor[1]));
    show(kUnpack, "unpack_b_out_format", cfg::THCON_SEC_REG2_Out_data_format[1]);
    fp32_enabled_ = show(kMath, "fp32_enabled", cfg::ALU_ACC_CTRL_Fp32_enabled);
    show(kMath, "sfpu_fp32_enabled", cfg::ALU_ACC_CTRL_SFPU_Fp32_enabled);
    show(kMath, "int8_math_enabled", cfg::ALU_ACC_CTRL_INT8_math_enabled);
    show(kMath, "zero_flag_disabled_src", cfg::ALU_ACC_CTRL_Zero_Flag_disabled_src);
    show(kMath, "srca_format", cfg::ALU_FORMAT_SPEC_REG0_SrcA);
    show(kMath, "srcb_format", cfg::ALU_FORMAT_SPEC_REG1_SrcB);
    show(kMath, "srca_tag_ignored", cfg::DISABLE_IMPLIED_SRCA_FMT_Base);
    show(kMath, "srcb_tag_ignored", cfg::DISABLE_IMPLIED_SRCB_FMT_Base);
    show(kMath, "dst_offset", cfg::DEST_TARGET_REG_CFG_MATH_Offset);
    show(kPack, "pack_reads_32b", cfg::PCK_DEST_RD_CTRL_Read_32b_data);
    show(kPack, "pack_in_format", cfg::THCON_SEC_REG1_In_data_format[0]);
    show(kPack, "pack_out_format", cfg::THCON_SEC_REG1_Out_data_format[0]);

    if (!shown_.empty()) {
        debug_register_ = &file.add_number("debug", "features", 32);
        debug_bit_11_ = &file.add_number("debug", "bit11", 1);
    }
}

void VcdSettings::on(const ConfigWritten& event) {
    tracked_.on(event);
    if (words_shown_[event.per_thread][event.word]) {
        refresh();
    }
}

void VcdSettings::on(const DebugFeaturesWritten& event) {
    tracked_.on(event);
    file_.set_number(debug_register_, event.after);
    file_.set_number(debug_bit_11_, (event.after & TensixState::kNarrowDstIsHighHalf) != 0);
}

void VcdSettings::refresh() {
    const Config& config = tracked_.config();
    for (const auto& [signal, thread, place, per_thread] : shown_) {
        const uint32_t value =
            per_thread ? config.get(thread, ThreadField::at(place)) : config.get(thread, ConfigField::at(place));
        if (signal->width == 0) {
            file_.set_text(signal, name_of(static_cast<DataFormat>(value)));
        } else {
            file_.set_number(signal, value);
        }
    }
}

void VcdSettings::add_to(GtkwaveLayout& layout) const {
    std::vector<VcdSignal*> others{debug_register_};
    for (const Shown& shown : shown_) {
        others.push_back(shown.signal != fp32_enabled_ ? shown.signal : nullptr);
    }
    layout.show({fp32_enabled_, debug_bit_11_}, GtkwaveLayout::Colour::Violet);
    layout.add_closed_group("Other settings", others, GtkwaveLayout::Colour::Violet);
}

}  // namespace tilesim
