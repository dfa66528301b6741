#pragma once

#include "sim/run/hang/raisers.h"

namespace tilesim {

// Fills in the result's hang_message, hang_advice, hang_chain and waits. It follows waits from one worker to another,
// and folds workers that are in the same state.
void describe_chip_hang(std::span<const Standstill> tiles, const SignalLog& signals, Device::Progress end,
                        RunResult& result);

}  // namespace tilesim
