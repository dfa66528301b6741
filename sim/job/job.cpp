#include "sim/job/job.h"

#include <fmt/core.h>

#include "models/events/unmodelled.h"
#include "sim/job/files.h"
#include "sim/job/job_parts.h"

namespace tilesim {

namespace {

constexpr uint64_t kJobVersion = 1;
constexpr uint64_t kMaxJobBytes = 4 << 20;

std::vector<std::string> read_rule_ids(const Node& node) {
    Names known;
    for (const RuleInfo& rule : all_rules()) {
        known.push_back(rule.id);
    }
    std::vector<std::string> ids;
    for (const Node& item : node.items()) {
        ids.emplace_back(known[item.choice("rule", known)]);
    }
    return ids;
}

}  // namespace

Job read_job(const std::filesystem::path& file, const std::vector<std::string>& overrides) {
    Document document(file, read_file(file, kMaxJobBytes));
    for (const std::string& assignment : overrides) {
        document.set(assignment);
    }
    const Node root(document);
    if (const Node version = root["version"]; version && version.integer(0, UINT32_MAX) != kJobVersion) {
        version.fail(fmt::format("this tilesim reads job files of version {}", kJobVersion));
    }
    root.allow_keys(
        {"version", "description", "chip", "compute", "elf", "buffers", "max_cycles", "expect_findings", "trace"});
    if (const Node chip = root["chip"]; chip && chip.choice("chip", {"blackhole", "wormhole"}) != 0) {
        throw Unmodelled(chip.place() + ": Wormhole is not modelled; this version has Blackhole alone", {});
    }
    if (static_cast<bool>(root["compute"]) == static_cast<bool>(root["elf"])) {
        root.fail(R"(a job has either "compute", for a kernel's source, or "elf", for programs built elsewhere)");
    }

    Job job{.file = file, .input_files = {file}};
    if (const Node limit = root["max_cycles"]) {
        job.max_cycles = limit.integer(1, 1'000'000'000'000'000);
    }
    job.expect_findings = read_rule_ids(root["expect_findings"]);
    if (root["compute"]) {
        job.compute = read_compute(root["compute"], job);
    } else {
        job.elf = read_elf_launch(root["elf"], job);
    }
    job.buffers = read_buffers(root["buffers"], job);
    return job;
}

}  // namespace tilesim
