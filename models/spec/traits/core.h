#pragma once

#include "models/spec/arch.h"

namespace tilesim {

// How the RISC-V cores differ from chip to chip.
struct CoreTraits {
    bool has_extensions;                    // beyond RV32IM: bit manipulation, atomics, floats, CSRs and working fences
    uint32_t cfg0_at_reset;                 // without that CSR, the bits that turn off what the cores lack
    uint32_t ncrisc_instruction_ram_bytes;  // which the mover alone can write
    bool reset_clears_local_ram;            // on leaving soft reset
    bool ttsync_load_must_finish;           // before another load from the sync registers or a mailbox starts
};

inline constexpr PerArch<CoreTraits> kCoreTraits{
    .blackhole =
        {
            .has_extensions = true,
            .cfg0_at_reset = 16U << 13,
            .ncrisc_instruction_ram_bytes = 0,
            .reset_clears_local_ram = true,
            .ttsync_load_must_finish = false,
        },
    .wormhole =
        {
            .has_extensions = false,
            .cfg0_at_reset = 1U << 3 | 1U << 12 | 1U << 18 | 1U << 24,
            .ncrisc_instruction_ram_bytes = 16384,
            .reset_clears_local_ram = false,
            .ttsync_load_must_finish = true,
        },
};

}  // namespace tilesim
