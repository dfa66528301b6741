// The readers of a job's parts. Only read_job calls them.
#pragma once

#include "sim/job/job.h"
#include "sim/job/node.h"

namespace tilesim {

std::shared_ptr<const ChipSpec> read_chip(const Node& name, const Node& changes);  // to its timing
std::optional<Vendor> read_vendor(const Node& node);
void read_launches(const Node& root, Job& job);                                     // with their groups
void read_kernel(const Node& node, const std::optional<Vendor>& vendor, Job& job);  // with its buffers
// Of the last group. `node` is the kernel's, and may give the arguments by core.
void read_runtime_args(const Node& node, const Job& job, KernelSource& kernel);
std::vector<MemoryImage> read_memory(const Node& node, Job& job);
// How the buffer's pages are shared among its group's cores, or lie in banks.
void read_distribution(const Node& node, const Job& job, Buffer& buffer);
std::vector<Delay> read_delays(const Node& node, const Job& job);
ElfLaunch read_elf_launch(const Node& node, Job& job);
void read_buffers(const Node& node, Job& job);  // adds them to the job, for its last group

// The path that `node` names, noted among the job's inputs.
inline std::filesystem::path input_file(const Node& node, Job& job) {
    return job.input_files.emplace_back(node.file());
}

std::vector<Node> limited_items(const Node& node, size_t limit);
std::vector<uint32_t> read_words(const Node& node, size_t limit);

constexpr uint64_t kMaxRawBytes = 1 << 30;

// The bytes of that file.
std::string read_raw(const Node& node, Job& job, uint64_t limit);

}  // namespace tilesim
