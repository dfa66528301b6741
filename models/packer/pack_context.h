#pragma once

#include "isa/fields.h"

namespace tilesim {

constexpr unsigned kPackContexts = 4;

// Where there are four packers, each has a context of its own.
// A context's copy of a field of THCON_SEC{2}_REG1. The odd contexts have theirs in REG8, mostly at the same bits.
template <typename Copies>
constexpr ConfigField in_context(const Copies& copies, unsigned context) {
    const auto to_reg8 = [](Arch arch) {
        return cfg::THCON_SEC_REG8_L1_Dest_addr[0].on(arch).word - cfg::THCON_SEC_REG1_L1_Dest_addr[0].on(arch).word;
    };
    static_assert(to_reg8(Arch::Blackhole) == to_reg8(Arch::Wormhole));
    return copies[context / 2].further(context % 2 * to_reg8(Arch::Blackhole));
}

}  // namespace tilesim
