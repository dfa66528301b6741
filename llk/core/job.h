// What the job decides at compile time.
#pragma once

#include <tilesim_job.h>

#include "core/operands.h"
#include "firmware/hardware.h"

namespace ckernel {

enum class MathFidelity : uint32_t { LoFi = 0, HiFi2 = 2, HiFi3 = 3, HiFi4 = 4 };
enum PoolType { SUM, AVG, MAX };
enum ReduceDim { REDUCE_ROW, REDUCE_COL, REDUCE_SCALAR };
enum BroadcastType { NONE, COL, ROW, SCALAR };
enum EltwiseBinaryType { ELWMUL, ELWADD, ELWSUB };

constexpr MathFidelity MATH_FIDELITY = MathFidelity::TILESIM_MATH_FIDELITY;
constexpr bool DST_ACCUM_MODE = TILESIM_FP32_DEST_ACC_EN;

}  // namespace ckernel

// Whether a macro is defined, as anything but 0 or false.
#define TILESIM_SWITCH(name) ::tilesim::llk::is_switched_on(#name, TILESIM_TEXT(name))
#define TILESIM_TEXT(...) #__VA_ARGS__

namespace tilesim::llk {

constexpr bool is_switched_on(const char* name, const char* value) {
    return __builtin_strcmp(value, name) != 0 && __builtin_strcmp(value, "0") != 0 &&
           __builtin_strcmp(value, "false") != 0;
}

using namespace ckernel;

constexpr bool wide_dst = DST_ACCUM_MODE;
constexpr bool full_sync = TILESIM_DST_FULL_SYNC_EN;
constexpr uint32_t fidelity_phases = MATH_FIDELITY == MathFidelity::LoFi ? 1 : static_cast<uint32_t>(MATH_FIDELITY);

// tt-metal's bfp8_pack_precise.
constexpr bool precise_block_floats = TILESIM_SWITCH(LLK_BFP8_PACK_PRECISE);

constexpr uint32_t tile_side = 32;
constexpr uint32_t faces_per_tile = 4;
constexpr uint32_t face_rows = 16;
constexpr uint32_t row_datums = 16;
constexpr uint32_t face_datums = face_rows * row_datums;
constexpr uint32_t tile_rows = faces_per_tile * face_rows;
constexpr uint32_t dst_half_rows = 512;

}  // namespace tilesim::llk
