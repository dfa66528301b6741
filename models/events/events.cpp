#include "models/events/events.h"

#include <array>

namespace tilesim {

std::string_view name_of(Stall stall) {
    static constexpr std::array<std::string_view, static_cast<unsigned>(Stall::WaitGateLag) + 1> kNames = {
        "none",        "no_instruction", "semaphore",   "mutex",       "srca_data",     "srcb_data",   "srca_space",
        "srcb_space",  "dst_hazard",     "matrix_busy", "vector_busy", "unpacker_busy", "packer_busy", "scalar_busy",
        "config_busy", "sync_busy",      "mover_busy",  "stream",      "core_store",    "expander",    "wait_gate_lag"};
    return kNames[static_cast<unsigned>(stall)];
}

}  // namespace tilesim
