#include "sim/job/job.h"

#include <fmt/core.h>

#include <algorithm>

#include "models/spec/rules.h"
#include "sim/job/files.h"
#include "sim/job/job_parts.h"
#include "sim/job/soc_descriptor.h"
#include "sim/job/workers.h"

namespace tilesim {

namespace {

constexpr uint64_t kJobVersion = 1;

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
    node.allow_keys({"formats", "cycles", "units", "watch", "cores"});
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

// The descriptor names the chip, and the job's changes to its timing still hold.
ChipSpec read_grid(const Node& descriptor, const Node& root, Job& job) {
    const std::filesystem::path path = input_file(descriptor, job);
    ChipSpec chip = descriptor.blame([&] { return read_soc_descriptor(path); });
    if (chip.name == job.chip->name) {
        chip.timing = job.chip->timing;
    } else if (root["chip"] || root["timing"]) {
        descriptor.fail(
            fmt::format(R"(it describes {0}, and the job is for {1}; add "chip": "{0}")", chip.name, job.chip->name));
    }
    return chip;
}

// "all" stands for all that the job runs on.
std::vector<Coordinate> read_traced_workers(const Node& node, const Job& job) {
    std::vector<Coordinate> running = job.workers();
    if (!node || (node.is_text() && same_name(node.text(), "all"))) {
        return node ? running : std::vector<Coordinate>();
    }
    std::vector<Coordinate> chosen = read_workers(node, *job.chip);
    for (const Coordinate worker : chosen) {
        node.blame([&] { return read_worker(place_name(worker), running, *job.chip); });
    }
    return chosen;
}

}  // namespace

const std::vector<RuntimeArgument>& KernelSource::runtime_args_on(Coordinate worker) const {
    const auto own = runtime_args_by_worker.find(worker);
    return own == runtime_args_by_worker.end() ? runtime_args : own->second;
}

bool Compute::moves(const Buffer& buffer) const { return (buffer.is_output ? writer : reader).has_value(); }

Share Buffer::share(size_t core, size_t cores) const {
    if (split == 0) {
        return {0, page_count()};
    }
    const size_t each = page_count() / split / cores;
    const size_t longer = page_count() / split % cores;
    return {(core * each + std::min(core, longer)) * split, (each + (core < longer ? 1 : 0)) * split};
}

std::vector<Coordinate> Job::workers() const {
    std::vector<Coordinate> all;
    for (const Group& group : groups) {
        std::ranges::copy_if(group.workers, std::back_inserter(all),
                             [&](Coordinate worker) { return std::ranges::count(all, worker) == 0; });
    }
    return all;
}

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
    root.allow_keys(
        {"version", "description", "chip",       "vendor",        "compute", "reader",         "writer",
         "kernels", "elf",         "buffers",    "timing",        "delays",  "max_cycles",     "expect_findings",
         "checks",  "trace",       "sweep",      "known_failure", "same_as", "soc_descriptor", "translates_coordinates",
         "cores",   "groups",      "semaphores", "memory"});
    Job job{.file = file, .input_files = {file}};
    const auto chip = std::make_shared<ChipSpec>(*read_chip(root["chip"], root["timing"]));
    job.chip = chip;
    if (const Node descriptor = root["soc_descriptor"]) {
        *chip = read_grid(descriptor, root, job);
    }
    if (const Node limit = root["max_cycles"]) {
        job.max_cycles = limit.integer(1, 1'000'000'000'000'000);
    }
    job.expect_findings = read_rule_ids(root["expect_findings"]);
    if (const Node checks = root["checks"]) {
        job.checks = static_cast<Checks>(checks.choice("level of checks", Names{"auto", "all", "quick", "none"}));
    }
    job.trace = read_trace(root["trace"]);
    read_launches(root, job);
    // Kernels that name other cores count on it, as on a card.
    chip->translates_coordinates =
        root["translates_coordinates"]
            ? root["translates_coordinates"].flag()
            : chip->translates_coordinates || (!job.is_from_elf() && job.workers().size() > 1);
    job.trace.workers = read_traced_workers(root["trace"]["cores"], job);
    job.delays = read_delays(root["delays"], job);
    return job;
} catch (const std::bad_alloc&) {
    throw InputError(display_path(file) + ": reading it needs more memory than this process's limit allows");
}

}  // namespace tilesim
