#pragma once

#include "firmware/launch_message.h"
#include "models/spec/arch.h"

namespace tilesim {

inline constexpr PerArch<firmware::CounterRegisters> kCounterRegisters{firmware::blackhole_counters,
                                                                       firmware::wormhole_counters};

}  // namespace tilesim
