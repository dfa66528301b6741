#pragma once

#include "models/sfpu/vector_context.h"

// The instructions that work on flags and configuration alone, and so need no host vectors.
namespace tilesim::sfpu {

void sfpencc(const Operation& op, const VectorContext& vector);
void sfpcompc(const Operation& op, const VectorContext& vector);
void sfppushc(const Operation& op, const VectorContext& vector);
void sfppopc(const Operation& op, const VectorContext& vector);
void sfpconfig(const Operation& op, const VectorContext& vector);

// Sets one configuration register, and what follows from it.
void write_configuration(unsigned index, const Lanes& value, const VectorContext& vector);

}  // namespace tilesim::sfpu
