#pragma once

#include "models/spec/arch.h"

namespace tilesim {

// How the vector unit differs from chip to chip.
struct VectorTraits {
    bool stalls_for_results;  // an instruction waits for a two-cycle result that it reads
    bool has_dst_stack;       // loads and stores can address Dst through a stack pointer
    bool reserves_dst_half;   // a load or store keeps other units out of its half of Dst
};

inline constexpr PerArch<VectorTraits> kVectorTraits{
    .blackhole =
        {
            .stalls_for_results = true,
            .has_dst_stack = true,
            .reserves_dst_half = true,
        },
    .wormhole =
        {
            .stalls_for_results = false,
            .has_dst_stack = false,
            .reserves_dst_half = false,
        },
};

}  // namespace tilesim
