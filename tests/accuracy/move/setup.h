// What the unpacker probes share.
#pragma once

#include "api/compute/compute_kernel_hw_startup.h"
#include "tests/accuracy/move/traffic.h"
#include "tests/accuracy/probe.h"
#include "unpack/tile.h"

namespace probe {

constexpr uint32_t in_cb = 0, out_cb = 16;

// Reads the same datums every time, which on the card takes as long as walking on.
ALWI constexpr uint32_t unpack_to(Srcs source, bool hand_over = false) {
    return TT_OP_UNPACR(source, 0, 0, 0, 0, 1, hand_over, 0, 0, 0, 0, 0, 1);
}

ALWI void start_threads(uint32_t datums) {
    // Both sources ran with fusion and the data cache on, as they are after reset.
    asm volatile("csrc 0x7c0, %0" : : "r"(1 << 18 | 1 << 3));
    compute_kernel_hw_startup(in_cb, out_cb);
#ifdef TRISC_UNPACK
    unpack::set_shape(false, datums, datums);
    unpack::point_at(SrcA, tile_address(in_cb, 0));
    unpack::point_at(SrcB, tile_address(in_cb, 1));
#endif
    drain();
}

constexpr uint32_t warm_rounds = 4;

// The figure of a later round, when code and branches are warm.
ALWI uint32_t warmed(auto sample) {
    uint32_t cycles = 0;
#pragma GCC unroll 1
    for (uint32_t round = 0; round < warm_rounds; ++round) {
        cycles = sample();
    }
    return cycles;
}

}  // namespace probe
