#include "models/math/datapath.h"

#include <utility>

// The fallback must be the emulated 128-bit target: the lanes pair neighbouring columns.
#define HWY_BROKEN_EMU128 0
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/math/datapath.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
#include <hwy/highway.h>

#include "models/formats/dispatch.h"
#include "models/math/arithmetic-inl.h"
#include "models/math/integers-inl.h"
#include "models/math/maxima-inl.h"
#include "models/math/moves-inl.h"

#if HWY_ONCE
namespace tilesim::datapath {

HWY_EXPORT(multiply_matrices);
HWY_EXPORT(multiply_elements);
HWY_EXPORT(add_elements);
HWY_EXPORT(fold_maxima);
HWY_EXPORT(multiply_integer_matrices);
HWY_EXPORT(multiply_integers);
HWY_EXPORT(add_integers);
HWY_EXPORT(fold_integer_maxima);
HWY_EXPORT(move_to_dst);
HWY_EXPORT(move_to_src);
HWY_EXPORT(leaders_of);
HWY_EXPORT(holds_bits);

void multiply_matrices(const Operands& operands) {
    (operands.style == Style::Integer ? TILESIM_DISPATCH(multiply_integer_matrices)
                                      : TILESIM_DISPATCH(multiply_matrices))(operands);
}

void multiply_elements(const Operands& operands, Broadcast broadcast) {
    (operands.style == Style::Integer ? TILESIM_DISPATCH(multiply_integers) : TILESIM_DISPATCH(multiply_elements))(
        operands, broadcast);
}

void add_elements(const Operands& operands, Broadcast broadcast, bool subtract, bool accumulate) {
    (operands.style == Style::Integer ? TILESIM_DISPATCH(add_integers) : TILESIM_DISPATCH(add_elements))(
        operands, broadcast, subtract, accumulate);
}

void fold_maxima(const Operands& operands) {
    (operands.style == Style::Integer ? TILESIM_DISPATCH(fold_integer_maxima)
                                      : TILESIM_DISPATCH(fold_maxima))(operands);
}

Row leaders_of(const Operands& operands) { return TILESIM_DISPATCH(leaders_of)(operands); }

bool holds_bits(const WideRow* rows, unsigned count, uint16_t high, uint16_t low) {
    return TILESIM_DISPATCH(holds_bits)(rows, count, high, low);
}

void move_to_dst(const WideRow* from, const DstSpan& to, Target target, Broadcast broadcast, bool flush_denormals) {
    TILESIM_DISPATCH(move_to_dst)(from, to, target, broadcast, flush_denormals);
}

void move_to_src(const WideRow* from, WideRow* to, unsigned rows, bool flush_denormals) {
    TILESIM_DISPATCH(move_to_src)(from, to, rows, flush_denormals);
}

}  // namespace tilesim::datapath
#endif
