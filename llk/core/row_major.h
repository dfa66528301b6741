// Tilize and untilize, which the two chips divide differently among their units.
#pragma once

#ifdef ARCH_WORMHOLE
#include "wormhole/row_major.h"
#else
#include "blackhole/row_major.h"
#endif
