#pragma once

#include <string_view>

#include "models/spec/basics.h"

namespace tilesim {

// What compilers and the vendor's tree call a chip.
struct CompileTarget {
    std::string_view macro;
    std::string_view extensions;  // for -march
    std::string_view short_name;  // in SFPI's -mcpu
    std::string_view long_name;   // of the folders of kernel libraries
    Coordinate pcie;              // as tt-metal defines it for kernels
};

inline constexpr PerArch<CompileTarget> kCompileTargets{
    .blackhole = {"ARCH_BLACKHOLE", "rv32im_zicsr_zba_zbb", "bh", "blackhole", {19, 24}},
    .wormhole = {"ARCH_WORMHOLE", "rv32im", "wh", "wormhole_b0", {0, 3}},
};

}  // namespace tilesim
