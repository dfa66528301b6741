#pragma once

#include "models/spec/arch.h"

namespace tilesim {

// How the vector unit differs from chip to chip.
struct VectorTraits {
    bool stalls_for_results;        // of a multiply-add or a lane shuffle; otherwise the program must leave a gap
    bool has_later_modes;           // negated terms, arithmetic shifts, a free VB in logic, more casts and pushes
    bool canonical_multiply_add;    // one NaN, signed zeros, and no bit lost in normalising
    bool converts_twos_complement;  // in two modes of loads and stores
    bool fp32_stores_flush;         // denormals
    bool rounding_always_draws;     // random bits, of which it compares only as many as it drops
    bool lane_shift_leaks;          // it shifts in what the last rotation carried round, not zero
    bool peek_spoils_full_stack;    // it copies the top entry to the bottom
    uint32_t int8_load_mask;        // the bits of magnitude that the narrower integer load keeps
};

inline constexpr PerArch<VectorTraits> kVectorTraits{
    .blackhole =
        {
            .stalls_for_results = true,
            .has_later_modes = true,
            .canonical_multiply_add = true,
            .converts_twos_complement = false,
            .fp32_stores_flush = true,
            .rounding_always_draws = true,
            .lane_shift_leaks = false,
            .peek_spoils_full_stack = false,
            .int8_load_mask = 0xff,
        },
    .wormhole =
        {
            .stalls_for_results = false,
            .has_later_modes = false,
            .canonical_multiply_add = false,
            .converts_twos_complement = true,
            .fp32_stores_flush = false,
            .rounding_always_draws = false,
            .lane_shift_leaks = true,
            .peek_spoils_full_stack = true,
            .int8_load_mask = 0x7f,
        },
};

}  // namespace tilesim
