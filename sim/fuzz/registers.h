// The addresses that programs use. They stand apart from the model's own, since they are part of what is tested.
#pragma once

#include <cstdint>

#include "models/isa/riscv_encoder.h"

namespace tilesim::fuzz {

constexpr uint32_t kSoftResetRegister = 0xFFB121B0;
constexpr uint32_t kStreamRegisters = 0xFFB40000;
constexpr uint32_t kMopRegisters = 0xFFB80000;
constexpr uint32_t kMopRegisterCount = 9;
constexpr uint32_t kGprRegisters = 0xFFE00000;
constexpr uint32_t kThreadIdleRegister = 0xFFE80004;
constexpr uint32_t kSemaphoreRegisters = 0xFFE80020;

}  // namespace tilesim::fuzz
