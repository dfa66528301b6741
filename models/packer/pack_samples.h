// The settings that steer the packer's steps.
#pragma once

#include "models/state/flow_step.h"

namespace tilesim::pack_flow {

// It tells apart the steps that one instruction takes in several packers.
void sample_packer(Sampler& sampler, unsigned packer);
void sample_source(Sampler& sampler, unsigned context, const AddressChannel& in, uint32_t first_row);
// A packer that takes runs samples its own fields only as it starts. A card may read the shared ones at any time.
void sample_conversion(Sampler& sampler, unsigned context, bool wide, bool starts = false);

}  // namespace tilesim::pack_flow
