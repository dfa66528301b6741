// The compute threads' firmware. It is included ahead of the kernel, which is compiled once for each thread.
#pragma once

#include <tensix_ops.h>

#include "firmware/circular_buffer.h"
#include "firmware/thread.h"

void kernel_main();

namespace tilesim::firmware {

// The unpack thread consumes from these, and the pack thread produces into them.
inline BufferCursor cursors[circular_buffer_count];

// tt-metal's firmware clears these before each kernel. All else that an earlier kernel left stays.
ALWI void clear_debug_features_and_sources() {
    constexpr uint32_t both_banks = 1, both_registers = 3;
    word_at(debug_feature_register) = 0;
    TTI_ZEROSRC(0, 0, both_banks, both_registers);
}

ALWI void prepare_thread() {
    if (this_thread == 0 && launch_message().earlier_kernels != 0) {
        clear_debug_features_and_sources();
    }
#ifdef TRISC_MATH
    constexpr uint32_t clear_all_of_dst = 0x10180000;  // a ZEROACC, whose macro differs between the chips
    TTI_PUSH(clear_all_of_dst);
#else
    for (uint32_t cb = 0; cb < circular_buffer_count; ++cb) {
        if (launch_message().buffers[cb].page_count != 0) {
            cursors[cb].open(launch_message().buffers[cb]);
        }
    }
#endif
}

extern "C" void firmware_main() {  // NOLINT(misc-definitions-in-headers): each program is one translation unit
    prepare_thread();
    begin_kernel();
    kernel_main();
    end_kernel();
}

}  // namespace tilesim::firmware
