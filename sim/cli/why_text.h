#pragma once

#include "sim/analysis/why/explanation.h"

namespace tilesim {

// One screen, or with `whole` every step with its operands and settings.
std::string why_text(const why::Explanation& explanation, bool whole);

}  // namespace tilesim
