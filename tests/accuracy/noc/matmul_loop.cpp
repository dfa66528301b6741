// After tt-sim's matmul_fidelity.cpp: matmul_tiles in blocks of 8, timed over 64, 128, 192 and 256 calls. The figure is
// 640 times the slope of the line through those. The pack thread stands in for its reader, which moves no data.
#include "api/compute/matmul.h"
#include "tests/accuracy/probe.h"

constexpr uint32_t a = 0, b = 1, out = 16, block = 8;

// The instructions of matmul_tiles. The bundled API looks up both buffers again for each tile, and so would set a
// slower pace than tt-metal's code does.
ALWI void multiply_block() {
#ifdef TRISC_UNPACK
    using namespace tilesim::llk;
    constexpr uint32_t tile_words = 128;
    const uint32_t first_a = tile_address(a, 0), first_b = tile_address(b, 0);
#pragma GCC unroll 8
    for (uint32_t tile = 0; tile < block; ++tile) {
        unpack::claim_context();
        unpack::point_at(SrcA, first_b + tile * tile_words);
        unpack::point_at(SrcB, first_a + tile * tile_words);
        unpack::run_in_context();
    }
#else
    for (uint32_t tile = 0; tile < block; ++tile) {
        matmul_tiles(a, b, tile, tile, 0);
    }
#endif
}

void kernel_main() {
    mm_init(a, b, out);
#ifdef TRISC_MATH
    // The benchmark's first part leaves the matrix unit on the other bank than the unpackers, unless told otherwise.
    if (get_arg_val<uint32_t>(0) != 0) {
        constexpr uint32_t both_registers = 3;
        TTI_CLEARDVALID(both_registers, 0);
    }
#endif
    [[maybe_unused]] int32_t weighted = 0;
    for (int32_t point = 0; point < 4; ++point) {
        const uint32_t start = probe::now();
        for (int32_t done = 0; done < 64 * (point + 1); done += block) {
            for (uint32_t cb = a; cb <= b; ++cb) {
                cb_reserve_back(cb, block);
                cb_push_back(cb, block);
                cb_wait_front(cb, block);
            }
            multiply_block();
            cb_pop_front(a, block);
            cb_pop_front(b, block);
        }
        weighted += (2 * point - 3) * static_cast<int32_t>(probe::now() - start);
    }
    MATH(probe::report(weighted));
}
