// How profiler zones reach the host. Each core appends records to the part of its code region that its program leaves
// free, at the symbol __zone_log, and the host reads them when the launch has ended.
#pragma once

#include <stdint.h>  // NOLINT(modernize-deprecated-headers): the cross compiler has no C++ library

namespace tilesim::firmware {

enum class Mark : uint32_t { Open, Closed, Data, Event, Total };
constexpr uint32_t mark_shift = 24;

struct ZoneRecord {
    uint32_t head;   // the Mark, above the address of three C strings in a row: name, file and line
    uint32_t clock;  // the wall clock's low word
    uint32_t low;    // the clock at the end of a Closed zone, and otherwise the value
    uint32_t high;
};

// In the core's local RAM, as the symbol tilesim_zone_state.
struct ZoneState {
    uint32_t marks;      // made so far, with those that found no room
    uint32_t totals[2];  // the address of each sum's record
};

}  // namespace tilesim::firmware
