#pragma once

#include "models/spec/arch.h"

namespace tilesim {

// How a thread's front end differs from chip to chip.
struct FrontendTraits {
    unsigned packer_conditions;     // STALLWAIT has a condition bit for each packer
    bool waits_for_config_unit;     // STALLWAIT has a condition bit for it
    bool semwait_follows_any_wait;  // any latched wait blocks a SEMWAIT, not only one that blocks the sync unit
    bool modifiers_in_two_sets;     // addr_mod has two bits, and a third comes from a counter or ADDR_MOD_SET_Base
};

inline constexpr PerArch<FrontendTraits> kFrontendTraits{
    .blackhole =
        {
            .packer_conditions = 1,
            .waits_for_config_unit = true,
            .semwait_follows_any_wait = true,
            .modifiers_in_two_sets = false,
        },
    .wormhole =
        {
            .packer_conditions = 4,
            .waits_for_config_unit = false,
            .semwait_follows_any_wait = false,
            .modifiers_in_two_sets = true,
        },
};

}  // namespace tilesim
