#pragma once

#include "models/spec/arch.h"

namespace tilesim {

// How a tile's memory map and its control units differ from chip to chip.
struct TileTraits {
    bool has_reset_pc_registers;     // among the debug registers; otherwise the configuration holds the addresses
    bool cores_see_dst;              // through a window
    bool cores_see_local_rams;       // each other's, through windows
    bool tdma_is_backend;            // as near as the GPRs, and out of the reach of NCRISC and the NoC
    bool tdma_is_documented;         // with a command queue and the packers' metadata
    unsigned shared_config_windows;  // one for each state, and perhaps one that writes to both
    unsigned thread_config_stride;   // in words, between a thread's words as cores see them
    bool config_index_wraps;         // out of range, SETC16 keeps six bits of its index and RDCFG gives 0
    bool rdcfg_holds_thread;         // for a second cycle; and of two that issue together, one is lost
};

inline constexpr PerArch<TileTraits> kTileTraits{
    .blackhole =
        {
            .has_reset_pc_registers = true,
            .cores_see_dst = true,
            .cores_see_local_rams = true,
            .tdma_is_backend = true,
            .tdma_is_documented = false,
            .shared_config_windows = 3,
            .thread_config_stride = 1,
            .config_index_wraps = false,
            .rdcfg_holds_thread = false,
        },
    .wormhole =
        {
            .has_reset_pc_registers = false,
            .cores_see_dst = false,
            .cores_see_local_rams = false,
            .tdma_is_backend = false,
            .tdma_is_documented = true,
            .shared_config_windows = 2,
            .thread_config_stride = 4,
            .config_index_wraps = true,
            .rdcfg_holds_thread = true,
        },
};

}  // namespace tilesim
