#pragma once

#include "isa/fields.h"

namespace tilesim {

constexpr unsigned kPackContexts = 4;

// A context's copy of a field of THCON_SEC{2}_REG1. The odd contexts have theirs in REG8, mostly at the same bits.
template <typename Copies>
constexpr ConfigField in_context(const Copies& copies, unsigned context) {
    constexpr unsigned kToReg8 = cfg::THCON_SEC_REG8_L1_Dest_addr[0].word - cfg::THCON_SEC_REG1_L1_Dest_addr[0].word;
    ConfigField field = copies[context / 2];
    field.word += context % 2 * kToReg8;
    return field;
}

}  // namespace tilesim
