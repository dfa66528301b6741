#pragma once

#include "sim/run/hang/needs.h"

namespace tilesim {

// Fills in the result's hang_message, hang_advice, hang_chain and waits.
void describe_hang(const Standstill& tile, Device::Progress end, RunResult& result);

}  // namespace tilesim
