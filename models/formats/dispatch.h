#pragma once

#include <hwy/targets.h>

namespace tilesim {

inline hwy::ChosenTarget& chosen_target = hwy::GetChosenTarget();

}  // namespace tilesim

// HWY_DYNAMIC_DISPATCH without its call into the library, which costs as much as converting a row.
#if (HWY_TARGETS & (HWY_TARGETS - 1)) == 0
#define TILESIM_DISPATCH(function) HWY_DYNAMIC_DISPATCH(function)
#else
#define TILESIM_DISPATCH(function) (*HWY_DISPATCH_TABLE(function)[tilesim::chosen_target.GetIndex()])
#endif
