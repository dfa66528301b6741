// What the job decides at compile time, and the formats that follow from it.
#pragma once

#include <tilesim_job.h>

#include "core/operands.h"
#include "firmware/hardware.h"

enum class DataFormat : uint32_t { Float32 = 0, Tf32 = 4, Float16_b = 5, Bfp8_b = 6 };

namespace ckernel {

enum class MathFidelity : uint32_t { LoFi = 0, HiFi2 = 2, HiFi3 = 3, HiFi4 = 4 };
enum PoolType { SUM, AVG, MAX };
enum ReduceDim { REDUCE_ROW, REDUCE_COL, REDUCE_SCALAR };
enum BroadcastType { NONE, COL, ROW, SCALAR };
enum EltwiseBinaryType { ELWMUL, ELWADD, ELWSUB };

constexpr MathFidelity MATH_FIDELITY = MathFidelity::TILESIM_MATH_FIDELITY;
constexpr bool DST_ACCUM_MODE = TILESIM_FP32_DEST_ACC_EN;

}  // namespace ckernel

namespace tilesim::llk {

using namespace ckernel;

constexpr bool wide_dst = DST_ACCUM_MODE;
constexpr bool full_sync = TILESIM_DST_FULL_SYNC_EN;
constexpr uint32_t fidelity_phases = MATH_FIDELITY == MathFidelity::LoFi ? 1 : static_cast<uint32_t>(MATH_FIDELITY);

constexpr uint32_t faces_per_tile = 4;
constexpr uint32_t face_rows = 16;
constexpr uint32_t row_datums = 16;
constexpr uint32_t face_datums = face_rows * row_datums;
constexpr uint32_t tile_rows = faces_per_tile * face_rows;
constexpr uint32_t dst_half_rows = 512;

ALWI constexpr uint32_t code_of(DataFormat format) { return static_cast<uint32_t>(format); }

ALWI constexpr DataFormat buffer_format([[maybe_unused]] uint32_t cb) {
#define TILESIM_FORMAT_CASE(index, format, to_dst) cb == (index) ? DataFormat::format:
    return TILESIM_BUFFERS(TILESIM_FORMAT_CASE) DataFormat::Float16_b;
#undef TILESIM_FORMAT_CASE
}

// As in tt-metal, only Float32 buffers can bypass the Src registers.
#define TILESIM_DIRECT_BIT(index, format, to_dst) \
    | uint32_t{(to_dst) && DataFormat::format == DataFormat::Float32} << (index)
constexpr uint32_t direct_buffers = 0 TILESIM_BUFFERS(TILESIM_DIRECT_BIT);
#undef TILESIM_DIRECT_BIT
static_assert(direct_buffers == 0 || wide_dst, "unpack_to_dest on a Float32 buffer needs fp32_dest_acc_en");

ALWI constexpr bool unpacks_to_dst(uint32_t cb) { return ((direct_buffers >> cb) & 1) != 0; }

// What the unpacker reads. Tf32 is stored as Float32.
ALWI constexpr DataFormat unpack_l1_format(uint32_t cb) {
    return buffer_format(cb) == DataFormat::Tf32 ? DataFormat::Float32 : buffer_format(cb);
}

// What the unpacker delivers. A Src register has 19 bits, so Float32 cannot pass through one whole.
ALWI constexpr DataFormat unpack_register_format(uint32_t cb) {
    if (unpack_l1_format(cb) != DataFormat::Float32 || unpacks_to_dst(cb)) {
        return unpack_l1_format(cb);
    }
    return wide_dst ? DataFormat::Tf32 : DataFormat::Float16_b;
}

// What the packer writes. From a 16-bit Dst, Tf32 and Float32 come to the same bits.
ALWI constexpr DataFormat pack_l1_format(uint32_t cb) { return wide_dst ? buffer_format(cb) : unpack_l1_format(cb); }

// What the packer rounds Dst to first.
ALWI constexpr DataFormat pack_register_format(uint32_t cb) {
    return !wide_dst && pack_l1_format(cb) == DataFormat::Float32 ? DataFormat::Float16_b : pack_l1_format(cb);
}

}  // namespace tilesim::llk
