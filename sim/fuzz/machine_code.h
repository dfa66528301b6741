#pragma once

#include <array>

#include "models/spec/basics.h"
#include "sim/fuzz/program.h"

namespace tilesim::fuzz {

constexpr uint32_t kDoneAddress = 0x10000;  // becomes 1 at the end
constexpr unsigned kFreeSemaphores = 5;     // the others pass the turn between threads
constexpr uint32_t kBlockEverything = 0x1ff;

using MachineCode = std::array<std::vector<uint32_t>, kThreadCount>;

// Straight-line RISC-V code for the three Tensix cores. It adds the waits that a card needs wherever the work moves
// to another unit or thread, so that no removal of steps can make a race.
MachineCode assemble(const Program& program);

}  // namespace tilesim::fuzz
