#pragma once

#include <string>
#include <string_view>

#include "sim/gdb/tile_debugger.h"
#include "sim/run/run.h"

namespace tilesim {

// What is being debugged.
struct DebugTarget {
    const Job& job;
    Coordinate worker;
    Chip* chip = nullptr;
    WaitLister list_waits;
    const Stage* stage = nullptr;
    size_t kernel = 0;      // the stage's place in the job
    std::string libraries;  // the list of its ELF files, for GDB
    std::unique_ptr<TileDebugger> debugger;

    std::string place_of(Origin origin) const;  // such as " at kernel.cpp:24", or nothing
};

// The answer to one of GDB's `monitor` commands, or to a mistake in it.
std::string monitor(const DebugTarget& target, std::string_view command);

}  // namespace tilesim
