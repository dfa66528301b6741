#include "sim/job/job.h"

#include <fmt/core.h>

#include <algorithm>

#include "models/spec/rules.h"
#include "sim/job/expectation_reader.h"
#include "sim/job/files.h"
#include "sim/job/job_parts.h"

namespace tilesim {

namespace {

constexpr uint64_t kJobVersion = 1;
constexpr size_t kMaxKernels = 256;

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

// Each setting is a list, or one string with commas as on the command line.
TraceOptions read_trace(const Node& node) {
    node.allow_keys({"formats", "cycles", "units", "watch"});
    TraceOptions options;
    const auto apply = [&](const Node& item, void (TraceOptions::*setter)(std::string_view), const std::string& text) {
        try {
            (options.*setter)(text);
        } catch (const std::invalid_argument& error) {
            item.fail(error.what());
        }
    };
    for (const auto& [key, setter] : {std::pair{"formats", &TraceOptions::add_format},
                                      {"units", &TraceOptions::add_unit},
                                      {"watch", &TraceOptions::add_watch}}) {
        for (const Node& item : node[key].items()) {
            for (const std::string& text : split(item.text(), ',')) {
                apply(item, setter, text);
            }
        }
    }
    if (const Node cycles = node["cycles"]) {
        const std::vector<Node> ends = cycles.items();
        apply(cycles, &TraceOptions::set_cycles,
              ends.size() == 2 ? ends[0].scalar_text() + ":" + ends[1].scalar_text() : cycles.scalar_text());
    }
    return options;
}

void read_sequence(const Node& node, const std::optional<Vendor>& vendor, Job& job) {
    const std::vector<Node> items = node.items();
    if (items.empty() || items.size() > kMaxKernels) {
        node.fail(fmt::format("a job has 1 to {} kernels, and this one has {}", kMaxKernels, items.size()));
    }
    for (const Node& item : items) {
        item.allow_keys({"name", "compute", "reader", "writer", "buffers"});
        read_kernel(item, vendor, job);
        job.kernels.back().name =
            item["name"] ? item["name"].text() : fmt::format("kernels.{}", job.kernels.size() - 1);
        const std::string& name = job.kernels.back().name;
        if (name.empty() || std::ranges::count(job.kernels, name, &Compute::name) > 1) {
            item.fail(fmt::format(R"(each kernel needs a name of its own, and this one's is "{}")", name));
        }
    }
}

}  // namespace

void Buffer::encode_input(size_t tile, Pad padding, std::byte* bytes) const {
    if (input) {
        encode_tile(*input, tile, *codec, padding, bytes);
    } else if (fill) {
        encode_filled_tile(shape, *fill, tile, *codec, padding, bytes);
    }
}

std::vector<Buffer> Job::buffers_of(size_t kernel) const {
    std::vector<Buffer> own;
    std::ranges::copy_if(buffers, std::back_inserter(own), [&](const Buffer& each) { return each.kernel == kernel; });
    return own;
}

Job read_job(const std::filesystem::path& file, const std::vector<std::string>& overrides) try {
    Document document(file, read_job_text(file));
    for (const std::string& assignment : overrides) {
        document.set(assignment);
    }
    const Node root(document);
    if (const Node version = root["version"]; version && version.integer(0, UINT32_MAX) != kJobVersion) {
        version.fail(fmt::format("this tilesim reads job files of version {}", kJobVersion));
    }
    root.allow_keys({"version", "description", "chip", "vendor", "compute", "reader", "writer", "kernels", "elf",
                     "buffers", "timing", "delays", "max_cycles", "expect_findings", "checks", "trace", "sweep",
                     "known_failure", "same_as"});
    if (std::ranges::count_if(Names{"compute", "kernels", "elf"}, [&](auto key) { return !!root[key]; }) != 1) {
        root.fail(R"(a job has either "compute", for a kernel's source, "kernels", for several, )"
                  R"(or "elf", for programs built elsewhere)");
    }
    if (root["kernels"]) {
        root.refuse({"buffers", "reader", "writer"}, R"(with "kernels", each kernel has its own)");
    } else if (root["elf"]) {
        root.refuse({"vendor", "reader", "writer"}, "a job from ELF files compiles nothing");
    }

    Job job{.file = file, .chip = read_chip(root["chip"], root["timing"]), .input_files = {file}};
    if (const Node limit = root["max_cycles"]) {
        job.max_cycles = limit.integer(1, 1'000'000'000'000'000);
    }
    job.expect_findings = read_rule_ids(root["expect_findings"]);
    if (const Node checks = root["checks"]) {
        job.checks = static_cast<Checks>(checks.choice("level of checks", Names{"auto", "all", "quick", "none"}));
    }
    job.trace = read_trace(root["trace"]);
    if (root["compute"]) {
        read_kernel(root, read_vendor(root["vendor"]), job);
    } else if (root["kernels"]) {
        read_sequence(root["kernels"], read_vendor(root["vendor"]), job);
    } else {
        job.elf = read_elf_launch(root["elf"], job);
        read_buffers(root["buffers"], job);
        read_expectations(root["buffers"], job);
    }
    job.delays = read_delays(root["delays"], job);
    return job;
} catch (const std::bad_alloc&) {
    throw InputError(display_path(file) + ": reading it needs more memory than this process's limit allows");
}

}  // namespace tilesim
