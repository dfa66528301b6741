#include "sim/run/delay_plan.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <utility>

#include "models/isa/tensix.h"

namespace tilesim {

DelayPlan::DelayPlan(const std::vector<Delay>& delays, Coordinate worker) {
    for (const Delay& delay : delays) {
        if (delay.worker.value_or(worker) == worker) {
            entries_.push_back({&delay});
        }
    }
}

void DelayPlan::warn_of_unused(const std::vector<Delay>& delays, const ByWorker<DelayPlan>& plans) {
    std::vector<uint64_t> most(delays.size());
    for (const auto& [worker, plan] : plans) {
        for (const Entry& entry : plan.entries_) {
            uint64_t& matches = most[entry.delay - delays.data()];
            matches = std::max(matches, entry.matches);
        }
    }
    for (size_t index = 0; index < delays.size(); ++index) {
        if (const Delay& delay = delays[index];
            most[index] < std::max<uint64_t>(delay.occurrence, 1) && !delay.origin.empty()) {
            spdlog::warn("{}: this delay was never applied; its place came up {} times", delay.origin, most[index]);
        }
    }
}

Interests DelayPlan::interests() const {
    const auto is_on_core = [](const Entry& entry) { return entry.delay->kind != Delay::Kind::Thread; };
    return std::ranges::any_of(entries_, is_on_core) ? interest::kCoreAccesses : 0;
}

Cycle DelayPlan::before_instruction(Origin origin) {
    return cycles_at(Delay::Kind::Core, static_cast<unsigned>(origin.core), origin);
}

Cycle DelayPlan::before_landing(Origin origin) {
    return cycles_at(Delay::Kind::Store, static_cast<unsigned>(origin.core), origin);
}

Cycle DelayPlan::before_issue(const Issue& issue) {
    return cycles_at(Delay::Kind::Thread, issue.thread, issue.origin, instruction_info(issue.word).mnemonic);
}

bool DelayPlan::is_at(const Delay& delay, Origin origin) const {
    if (stage_ == nullptr || delay.pc.value_or(origin.pc) != origin.pc ||
        (!delay.kernel.empty() && delay.kernel != stage_->name)) {
        return false;
    }
    if (delay.line == 0 && delay.file.empty()) {
        return true;
    }
    const SourceLocation& source = stage_->sources.find(origin.core, origin.pc);
    return (delay.line == 0 || delay.line == source.line) &&
           (delay.file.empty() ? source.in_kernel : ("/" + source.file).ends_with("/" + delay.file));
}

Cycle DelayPlan::cycles_at(Delay::Kind kind, unsigned who, Origin origin, std::string_view mnemonic) {
    Cycle cycles = 0;
    for (Entry& entry : entries_) {
        const Delay& delay = *entry.delay;
        if (delay.kind != kind || delay.who != who) {
            continue;
        }
        const bool matches = (delay.instruction.empty() || delay.instruction == mnemonic) && is_at(delay, origin);
        const bool stays_in_line =
            std::exchange(entry.is_within, matches) && kind == Delay::Kind::Core && delay.line != 0 && !delay.pc;
        if (matches && !stays_in_line && (++entry.matches == delay.occurrence || delay.occurrence == 0)) {
            cycles += delay.cycles;
        }
    }
    return cycles;
}

}  // namespace tilesim
