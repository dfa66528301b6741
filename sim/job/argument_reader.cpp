#include <fmt/core.h>

#include <algorithm>

#include "firmware/launch_message.h"
#include "sim/job/job_parts.h"
#include "sim/job/workers.h"

namespace tilesim {

namespace {

using Kind = RuntimeArgument::Kind;

// Everything that "@..." can name in the last group, but for other cores.
class Symbols {
public:
    explicit Symbols(const Job& job) : job_(job) {
        // The group's own tensors come first, so that they hide those of the groups before it.
        for (size_t place = job.buffers.size(); place-- > 0;) {
            const Buffer& buffer = job.buffers[place];
            if (job.groups[buffer.kernel].launch + 1 != job.launches.size() ||
                !(buffer.is_input() || buffer.is_output)) {
                continue;
            }
            add("@" + buffer.name, {.buffer = place, .kind = Kind::Address});
            if (buffer.kernel + 1 == job.groups.size()) {
                add("@" + buffer.name + ".first", {.buffer = place, .kind = Kind::FirstTile});
                add("@" + buffer.name + ".tiles", {.buffer = place, .kind = Kind::Tiles});
                add("@" + buffer.name + ".rows", {.buffer = place, .kind = Kind::TileRows});
            }
        }
        add("@core.index", {.kind = Kind::CoreIndex});
        add("@core.count", {.kind = Kind::CoreCount});
        add("@core.x", {.kind = Kind::NocX});
        add("@core.y", {.kind = Kind::NocY});
    }

    std::vector<RuntimeArgument> read(const Node& node) const {
        std::vector<RuntimeArgument> arguments;
        for (const Node& item : limited_items(node, firmware::max_runtime_args)) {
            arguments.push_back(item.is_text() && item.text().starts_with('@') ? read_symbol(item)
                                                                               : RuntimeArgument{item.word()});
        }
        return arguments;
    }

private:
    void add(std::string name, RuntimeArgument meaning) {
        names_.push_back(std::move(name));
        meanings_.push_back(meaning);
    }

    RuntimeArgument read_symbol(const Node& node) const {
        const std::string text = node.text();
        const size_t open = text.find('(');
        if (open == std::string::npos) {
            return meanings_[node.choice("tensor", {names_.begin(), names_.end()})];
        }
        const size_t close = std::min(text.find(')', open), text.size());
        const auto axis = find_name(text.substr(0, open) + text.substr(close), {"@core).x", "@core).y"});
        if (!axis) {
            node.fail(in_quotes(text) + R"( is not a core's coordinate, such as "@core(1,0).x")");
        }
        const Coordinate worker = node.blame([&] {
            return read_worker(text.substr(open + 1, close - open - 1), WorkerGrid(*job_.chip).workers, *job_.chip);
        });
        return {.kind = *axis == 0 ? Kind::NocX : Kind::NocY, .worker = worker};
    }

    const Job& job_;
    std::vector<std::string> names_;
    std::vector<RuntimeArgument> meanings_;
};

}  // namespace

void read_runtime_args(const Node& node, const Job& job, KernelSource& kernel) {
    const Symbols symbols(job);
    kernel.common_runtime_args = symbols.read(node["common_runtime_args"]);
    const Node own = node["runtime_args"];
    if (!own.is_object()) {
        kernel.runtime_args = symbols.read(own);
        return;
    }
    const std::vector<Coordinate>& workers = job.groups.back().workers;
    for (const Node& member : own.members()) {
        if (same_name(member.key(), "all")) {
            kernel.runtime_args = symbols.read(member);
            continue;
        }
        if (parse_unsigned(member.key())) {
            member.fail(R"(name cores here, such as "0,0", "0,0:3,0" or "all")");
        }
        const std::vector<RuntimeArgument> arguments = symbols.read(member);
        for (const Coordinate worker : member.blame([&] { return read_workers(member.key(), *job.chip); })) {
            member.blame([&] { return read_worker(place_name(worker), workers, *job.chip); });
            if (!kernel.runtime_args_by_worker.emplace(worker, arguments).second) {
                member.fail(fmt::format("core {} already has its arguments", place_name(worker)));
            }
        }
    }
    for (const Coordinate worker : workers) {
        if (!own["all"] && !kernel.runtime_args_by_worker.contains(worker)) {
            const Coordinate logical = WorkerGrid(*job.chip).logical(worker);
            own.fail(fmt::format(R"(core {},{} has no arguments; give it some, or give "all" for the rest)", logical.x,
                                 logical.y));
        }
    }
}

}  // namespace tilesim
