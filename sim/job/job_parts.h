// The readers of a job's parts. Only read_job calls them.
#pragma once

#include "sim/job/job.h"
#include "sim/job/node.h"

namespace tilesim {

std::shared_ptr<const ChipSpec> read_chip(const Node& name, const Node& changes);  // to its timing
std::optional<Vendor> read_vendor(const Node& node);
void read_kernel(const Node& node, const std::optional<Vendor>& vendor, Job& job);  // with its buffers
std::vector<Delay> read_delays(const Node& node, const Job& job);
ElfLaunch read_elf_launch(const Node& node, Job& job);
void read_buffers(const Node& node, Job& job);  // adds them to the job, for its last kernel

// The path that `node` names, noted among the job's inputs.
inline std::filesystem::path input_file(const Node& node, Job& job) {
    return job.input_files.emplace_back(node.file());
}

std::vector<uint32_t> read_words(const Node& node, size_t limit);

// The bytes of that file, which are bound for L1.
std::string read_raw(const Node& node, Job& job);

}  // namespace tilesim
