// The thread macros, and the kernel's arguments.
#pragma once

#include "core/tensix.h"

// The kernel is compiled once for each thread. These keep a statement in one of the three.
#ifdef TRISC_UNPACK
#define UNPACK(...) __VA_ARGS__
#else
#define UNPACK(...)
#endif

#ifdef TRISC_MATH
#define MATH(...) __VA_ARGS__
#else
#define MATH(...)
#endif

#ifdef TRISC_PACK
#define PACK(...) __VA_ARGS__
#else
#define PACK(...)
#endif

namespace tilesim::llk {

template <uint32_t index, uint32_t... values>
constexpr uint32_t compile_time_arg() {
    static_assert(index < sizeof...(values), "the job's compile_args has no entry at this index");
    constexpr uint32_t all[] = {values..., 0};
    return all[index];
}

}  // namespace tilesim::llk

#define TILESIM_PICK_ARG(index, ...) ::tilesim::llk::compile_time_arg<(index)__VA_OPT__(, ) __VA_ARGS__>()
#define get_compile_time_arg_val(index) TILESIM_PICK_ARG(index, KERNEL_COMPILE_TIME_ARGS)

template <typename Value>
ALWI Value get_arg_val(int index) {
    static_assert(sizeof(Value) == sizeof(uint32_t), "a runtime argument has four bytes");
    return __builtin_bit_cast(Value, tilesim::firmware::launch_message().compute.own[index]);
}

using uint = unsigned int;  // the vendor's C library declares it, and kernels use it

namespace tt {
// clang-format off
enum CBIndex : uint8_t {
    c_0, c_1, c_2, c_3, c_4, c_5, c_6, c_7, c_8, c_9, c_10, c_11, c_12, c_13, c_14, c_15,
    c_16, c_17, c_18, c_19, c_20, c_21, c_22, c_23, c_24, c_25, c_26, c_27, c_28, c_29, c_30, c_31
};
// clang-format on
}  // namespace tt

namespace ckernel {
namespace llk = tilesim::llk;
}

using namespace ckernel;
