// An unpacker's steps, for observers of data flow.
#pragma once

#include "models/state/flow_step.h"
#include "models/unpacker/unpack_job.h"

namespace tilesim::unpack_flow {

inline bool wanted(const TensixState& state) { return state.events.wants(interest::kUnpackFlow); }

// The settings that an UNPACR samples as it issues, in this context or in none. It gives the format of its input.
[[gnu::cold]] DataFormat sample(const TensixState& state, const UnpackJob& job, std::optional<unsigned> context,
                                unsigned counters_of);

// These open a step, which lasts while the result does.
[[gnu::cold]] OpenStep move(const TensixState& state, const UnpackJob& job, Cycle now);
[[gnu::cold]] OpenStep clear(const TensixState& state, const UnpackJob& job, unsigned bank, Cycle now);

}  // namespace tilesim::unpack_flow
