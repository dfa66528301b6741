#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "models/isa/tensix.h"
#include "sim/job/job_parts.h"
#include "sim/job/workers.h"

namespace tilesim {
namespace {

constexpr size_t kMaxDelays = 256;
constexpr std::array kDelayKindKeys = {"core", "store", "thread"};

std::string read_mnemonic(const Node& node) {
    Names known;
    for (uint32_t opcode = 0; opcode < 256; ++opcode) {
        if (const InstructionInfo& info = instruction_info(opcode << 24); info.unit > Unit::Expander) {
            known.push_back(info.mnemonic);
        }
    }
    return std::string(known[node.choice("instruction that a unit executes", known)]);
}

Names delayable(Delay::Kind kind) {
    const bool threads = kind == Delay::Kind::Thread;
    Names names;
    for (unsigned index = 0; index < (threads ? kThreadCount : kCoreCount); ++index) {
        names.push_back(threads ? thread_name(index) : name_of(static_cast<Core>(index)));
    }
    return names;
}

Delay read_delay(const Node& node, const Job& job) {
    node.allow_keys(
        {"core", "store", "thread", "cycles", "pc", "file", "line", "instruction", "occurrence", "kernel", "on"});
    const auto is_given = [&](const char* key) { return !!node[key]; };
    if (std::ranges::count_if(kDelayKindKeys, is_given) != 1) {
        node.fail(R"(a delay has either "core", "store" or "thread")");
    }
    const char* const* key = std::ranges::find_if(kDelayKindKeys, is_given);
    Delay delay{.kind = static_cast<Delay::Kind>(key - kDelayKindKeys.data()), .origin = node.place()};
    const bool on_thread = delay.kind == Delay::Kind::Thread;
    delay.who = node[*key].choice(on_thread ? "thread" : "core", delayable(delay.kind));
    delay.cycles = node.required("cycles").integer(0, Delay::kMaxCycles);
    if (node["pc"]) {
        delay.pc = node["pc"].integer(0, UINT32_MAX);  // an instruction RAM lies far above L1
    }
    delay.file = node["file"] ? node["file"].text() : "";
    delay.line = node["line"] ? node["line"].integer(1, UINT32_MAX) : 0;
    delay.occurrence = node["occurrence"] ? node["occurrence"].integer(1, INT64_MAX) : 0;
    if (!on_thread) {
        node.refuse({"instruction"}, R"(only a delay of a "thread" chooses Tensix instructions)");
    } else if (node["instruction"]) {
        delay.instruction = read_mnemonic(node["instruction"]);
    }
    if (job.groups.front().name.empty()) {
        node.refuse({"kernel"}, R"(this job has no "kernels")");
    } else if (node["kernel"]) {
        Names known;
        for (const Group& group : job.groups) {
            known.push_back(group.name);
        }
        delay.kernel = known[node["kernel"].choice("kernel", known)];
    }
    if (const Node worker = node["on"]) {
        const std::string name = worker.text();
        delay.worker = worker.blame([&] { return read_worker(name, job.workers(), *job.chip); });
    }
    return delay;
}

}  // namespace

std::vector<Delay> read_delays(const Node& node, const Job& job) {
    std::vector<Delay> delays;
    for (const Node& item : node.items()) {
        if (delays.size() == kMaxDelays) {
            node.fail(fmt::format("a job has at most {} delays", kMaxDelays));
        }
        delays.push_back(read_delay(item, job));
    }
    return delays;
}

std::string Delay::json() const {
    nlohmann::ordered_json object{{kDelayKindKeys[static_cast<unsigned>(kind)], delayable(kind)[who]}};
    const auto add = [&](const char* key, bool is_given, const auto& value) {
        if (is_given) {
            object[key] = value;
        }
    };
    add("kernel", !kernel.empty(), kernel);
    add("on", worker.has_value(), place_name(worker.value_or(Coordinate{})));
    add("pc", pc.has_value(), fmt::format("{:#x}", pc.value_or(0)));
    add("file", !file.empty(), file);
    add("line", line != 0, line);
    add("instruction", !instruction.empty(), instruction);
    add("occurrence", occurrence != 0, occurrence);
    object["cycles"] = cycles;
    return object.dump();
}

}  // namespace tilesim
