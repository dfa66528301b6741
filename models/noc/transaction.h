#pragma once

#include <tlm>

#include "models/spec/basics.h"

// How the NoC reaches the memories and registers at its places, over TLM-2.0. One tick of SystemC time is one cycle.
namespace tilesim {

inline sc_core::sc_time as_time(Cycle cycles) { return sc_core::sc_time::from_value(cycles); }
inline Cycle kernel_cycle() { return sc_core::sc_time_stamp().value(); }

}  // namespace tilesim
