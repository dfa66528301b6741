// The packer's steps, for observers of data flow.
#pragma once

#include "models/packer/pack_job.h"
#include "models/packer/pack_settings.h"
#include "models/state/flow_step.h"

namespace tilesim::pack_flow {

inline bool wanted(const TensixState& state) { return state.events.wants(interest::kPackFlow); }

// The addresses that a job has sampled as it started. A PACR does not step the W counter of `in`.
[[gnu::cold]] void started(const TensixState& state, const PackJob& job, const AddressChannel& in);

// These open a step, which lasts while the result does.
[[gnu::cold]] OpenStep convert(const TensixState& state, const PackSettings& settings, PackJob& job,
                               const MaskedRows& rows, bool wide_view, Cycle now);
[[gnu::cold]] OpenStep regroup(const TensixState& state, const PackSettings& settings, PackJob& job, Cycle now);
[[gnu::cold]] OpenStep write(const TensixState& state, const PackJob& job, Cycle now);
[[gnu::cold]] OpenStep write_compressed(const TensixState& state, const PackJob& job, Cycle now);

}  // namespace tilesim::pack_flow
