#pragma once

#include "sim/run/launch_plan.h"
#include "sim/toolchain/source_map.h"

namespace tilesim {

// One worker's part in a launch. It needs no job.
struct Stage {
    std::string name;  // empty unless the job has `kernels` or `groups`
    Programs programs;
    SourceMap sources;
    LaunchPlan plan;

    size_t group = 0;      // its place in Job::groups
    bool is_first = true;  // of this worker's stages
    bool is_last = true;
    // What the host put in L1 before, as address and size. Absent if images or other workers may have written anywhere.
    std::optional<std::vector<std::pair<uint32_t, size_t>>> tensors_in_l1;
};

// The workers that start together, and the data that they start with.
struct ChipLaunch {
    const JobLaunch* given;
    std::vector<Stage> stages;
    std::vector<Placement> placements;

    const Stage* stage_on(Coordinate worker) const {
        for (const Stage& stage : stages) {
            if (stage.plan.worker == worker) {
                return &stage;
            }
        }
        return nullptr;
    }
};

// Each adds the plans to `launches`, whose stages have all else. What does not fit in its memory is an InputError.
void plan_firmware_launches(const Job& job, std::vector<ChipLaunch>& launches);
void plan_elf_launches(const Job& job, std::vector<ChipLaunch>& launches);

}  // namespace tilesim
