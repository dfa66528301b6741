// The packer's steps, for observers of data flow.
#pragma once

#include "models/packer/pack_job.h"
#include "models/packer/pack_settings.h"
#include "models/state/flow_step.h"

namespace tilesim::pack_flow {

inline bool wanted(const TensixState& state) { return state.events.wants(interest::kPackFlow); }

// The addresses that a job has sampled as it started. A PACR does not step the W counter of `in`.
[[gnu::cold]] void started(const TensixState& state, const PackJob& job, const AddressChannel& in);

// The same for a run, which samples all its settings as it starts.
struct StartedRun {
    unsigned packer;
    const AddressChannel& in;
    uint32_t first_row;
    uint32_t mask_row;
    bool has_datums;
    bool is_wide;
    bool opens_tile;
};
[[gnu::cold]] void started_run(const TensixState& state, const Issue& issue, const StartedRun& run);

// The first datums of a block, which a packer has from earlier jobs.
struct Waiting {
    const Row& high_halves;
    unsigned datums;
};

// These open a step, which lasts while the result does.
[[gnu::cold]] OpenStep convert(const TensixState& state, const PackSettings& settings, PackJob& job,
                               const MaskedRows& rows, bool wide_view, Waiting waiting, Cycle now);
[[gnu::cold]] OpenStep regroup(const TensixState& state, const PackSettings& settings, PackJob& job, Waiting waiting,
                               Cycle now);
[[gnu::cold]] OpenStep write(const TensixState& state, const PackJob& job, Cycle now);
[[gnu::cold]] OpenStep write_compressed(const TensixState& state, const PackJob& job, Cycle now);

}  // namespace tilesim::pack_flow
