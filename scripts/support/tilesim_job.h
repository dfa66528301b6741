// Stands in for a job while clang-tidy reads llk/, firmware/ and the kernels.
#pragma once

#define TILESIM_MATH_FIDELITY HiFi4
#define TILESIM_FP32_DEST_ACC_EN true
#define TILESIM_DST_FULL_SYNC_EN false
#define TILESIM_BUFFERS(BUFFER) BUFFER(0, Float32, false) BUFFER(1, Float32, true) BUFFER(16, Float16_b, false)
#define KERNEL_COMPILE_TIME_ARGS 1, 1, 1, 1, 1, 1, 1, 1

// The defines that the kernels in examples/ and tests/ take from their jobs.
#define POOL MAX
#define DIM REDUCE_ROW
#define SPREAD COL
#define FULL_FP32 true
#define UNINIT_FULL_FP32 true
#define SETUP copy_tile_init(0)
#define STEP copy_tile(0, in, slot)
#define EXTRA static_cast<void>(0)

// tests/accuracy/move
#define RUN ToSrcA
#define SPAN FromRelease
#define OPERATION FacePairs
#define DATUMS 256
#define FEW 8
#define MANY 56
#define PASSES 64
#define SINGLE_ROWS false
#define WIDE_INPUT true
#define ACCUMULATES true
