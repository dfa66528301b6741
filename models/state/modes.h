// Configuration that a kernel changes for a while, and that other kernels expect to find at its usual value.
#pragma once

#include <array>

#include "isa/fields.h"

namespace tilesim {

struct Mode {
    std::string_view feature;  // the fields of one feature are adjacent
    std::string_view name;
    ConfigField field;
    uint32_t usual = 0;
};

#define TILESIM_MODE(feature, field, ...) \
    Mode { feature, #field, cfg::field, __VA_ARGS__ }
constexpr std::array kModes{
    Mode{"L1 accumulation", "THCON_SEC0_REG1_Pack_L1_Acc", cfg::THCON_SEC_REG1_Pack_L1_Acc[0]},
    TILESIM_MODE("the packer's ReLU", STACC_RELU_ApplyRelu),
    TILESIM_MODE("an edge mask", PCK_EDGE_TILE_ROW_SET_SELECT_select),
    TILESIM_MODE("an edge mask", PCK_EDGE_TILE_FACE_SET_SELECT_enable),
    Mode{"an edge mask", "PCK_EDGE_OFFSET_SEC0_mask", cfg::PCK_EDGE_OFFSET_SEC_mask[0], 0xFFFF},
    TILESIM_MODE("a zero flag override", ALU_ACC_CTRL_Zero_Flag_disabled_src),
    TILESIM_MODE("a zero flag override", ALU_ACC_CTRL_Zero_Flag_disabled_dst),
};
#undef TILESIM_MODE

constexpr std::array<uint32_t, 256> mode_bits(Arch arch) {
    std::array<uint32_t, 256> bits{};
    for (const Mode& mode : kModes) {
        bits[mode.field.on(arch).word] |= mode.field.on(arch).mask();
    }
    return bits;
}
// For each configuration word.
inline constexpr PerArch<std::array<uint32_t, 256>> kModeBits{mode_bits(Arch::Blackhole), mode_bits(Arch::Wormhole)};

}  // namespace tilesim
