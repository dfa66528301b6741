#pragma once

#include "models/sfpu/vector_context.h"
#include "models/state/flow_step.h"

namespace tilesim::sfpu {

// Opens the step of an instruction, for observers of data flow. It lasts while the result does.
[[gnu::cold]] OpenStep open_step(const Operation& op, const VectorContext& vector);

}  // namespace tilesim::sfpu
