// The readers of a job's parts. Only read_job calls them.
#pragma once

#include "sim/job/job.h"
#include "sim/job/node.h"

namespace tilesim {

Compute read_compute(const Node& node, Job& job);
ElfLaunch read_elf_launch(const Node& node, Job& job);
void read_buffers(const Node& node, Job& job);  // adds them to the job, for its last kernel

// The path that `node` names, noted among the job's inputs.
inline std::filesystem::path input_file(const Node& node, Job& job) {
    return job.input_files.emplace_back(node.file());
}

// The bytes of that file, which are bound for L1.
std::string read_raw(const Node& node, Job& job);

}  // namespace tilesim
