// The order that Tensix instructions make: by waits, semaphores, mutexes and the hand-over of banks.
#include <bit>

#include "models/frontend/wait_gate.h"
#include "models/spec/timing.h"
#include "sim/analysis/races/order.h"

namespace tilesim::races {
namespace {

// More than can have issued and have yet to take effect.
constexpr size_t kRecentInstructions = 32;
constexpr size_t kQueuedPacks = 64;

std::optional<LateUnit> late_unit_of(uint32_t word) {
    switch (instruction_info(word).unit) {
        case Unit::Unpacker: return static_cast<LateUnit>(op::Unpacr::decode(word).unpacker);
        case Unit::Packer: return LateUnit::Packer;
        default: return std::nullopt;
    }
}

std::optional<unsigned> src_of(const Region& region) {
    return region.space == Space::SrcA ? 0 : region.space == Space::SrcB ? std::optional(1U) : std::nullopt;
}

}  // namespace

void Order::follow(const InstructionIssued& event) {
    arch_ = event.issue.arch;
    const Issue& issue = event.issue;
    ThreadState& thread = threads_[issue.thread];
    take_push(issue);
    if ((thread.wait.block_mask & WaitGate::blockers_of(issue.word, issue.arch)) != 0) {
        end_wait(issue.thread);
    }
    if (opcode_of(issue.word) == Opcode::Atgetm) {
        thread.clock.join(mutexes_[op::Atgetm::decode(issue.word).mutex % kMutexCount]);
    }
    const std::optional<LateUnit> unit = late_unit_of(issue.word);
    if (unit) {
        enqueue(issue, *unit);
    }
    const Lane lane = Lane::of(issue.thread);
    thread.clock[lane] = issue.serial + 1;
    if (thread.recent.size() == kRecentInstructions) {
        thread.recent.pop_front();
    }
    const Step step{
        lane,        thread.clock[lane],
        issue.cycle, issue.origin,
        issue.word,  instruction_info(issue.word).unit > Unit::Expander ? ++thread.counts[issue.origin.pc] : 0};
    const Moment& now = thread.recent.emplace_back(Moment{step, thread.clock});
    if (unit) {
        thread.queued[static_cast<unsigned>(*unit)].push_back(now);
    }
    synchronise(issue, now);
}

// An instruction follows all that its core did before the push. A MOP or REPLAY stays at the front while it expands.
void Order::take_push(const Issue& issue) {
    ThreadState& thread = threads_[issue.thread];
    const auto is_source = [&](const Sent& push) { return push.moment.step.origin.pc == issue.origin.pc; };
    auto push = std::ranges::find_if(thread.pushes, is_source);
    if (push == thread.pushes.end()) {
        return;
    }
    if (push->value == issue.word) {
        thread.clock.join(push->moment.clock);
        thread.pushes.erase(thread.pushes.begin(), push + 1);
        return;
    }
    // One instruction may push several in a row, and nothing tells where each expansion ends.
    while (push + 1 != thread.pushes.end() && is_source(push[1]) && push[1].moment.step.cycle < issue.cycle) {
        ++push;
    }
    thread.clock.join(push->moment.clock);
    thread.pushes.erase(thread.pushes.begin(), push);
}

// A full queue holds the thread until its oldest instruction is done.
void Order::enqueue(const Issue& issue, LateUnit unit) {
    ThreadState& thread = threads_[issue.thread];
    std::deque<Moment>& queue = thread.queued[static_cast<unsigned>(unit)];
    if (queue.size() == (unit == LateUnit::Packer ? kQueuedPacks : chip_.timing->unpack_queue_entries)) {
        thread.clock.join(queue.front().clock);
        thread.clock.learn(Lane::of(issue.thread, unit), queue.front().step.number);
        queue.pop_front();
    }
}

void Order::synchronise(const Issue& issue, const Moment& now) {
    ThreadState& thread = threads_[issue.thread];
    const Opcode opcode = opcode_of(issue.word);
    if (WaitGate::is_wait(issue.word, issue.arch)) {
        thread.wait = {WaitGate::block_mask_of(issue.word), issue.word, now.clock};
        check_semaphore_waits();
    } else if (opcode == Opcode::Seminit || opcode == Opcode::Sempost || opcode == Opcode::Semget) {
        const auto op = op::Seminit::decode(issue.word);
        for (uint32_t bits = op.semaphores; bits != 0; bits &= bits - 1) {
            if (opcode == Opcode::Seminit) {
                semaphores_[std::countr_zero(bits)].initialise(op.value, op.maximum, now);
                check_semaphore_waits();
            } else {
                step_semaphore(std::countr_zero(bits), opcode == Opcode::Sempost, now);
            }
        }
    } else if (opcode == Opcode::Atrelm) {
        mutexes_[op::Atgetm::decode(issue.word).mutex % kMutexCount].join(now.clock);
    } else if (opcode == Opcode::Loadreg) {
        acquire_word(thread.clock, RegisterBus::kFirstAddress + 4 * op::Loadreg::decode(issue.word).address);
    }
}

void Order::check_semaphore_waits() {
    for (ThreadState& thread : threads_) {
        LatchedWait& wait = thread.wait;
        if (wait.block_mask == 0 || wait.is_met || opcode_of(wait.word) != Opcode::Semwait) {
            continue;
        }
        const auto op = op::Semwait::decode(wait.word);
        wait.is_met = true;
        const auto include = [&](uint32_t condition, const VectorClock* clock) {
            if ((op.conditions & condition) != 0 && clock != nullptr) {
                wait.gained.join(*clock);
            }
            wait.is_met &= (op.conditions & condition) == 0 || clock != nullptr;
        };
        for (uint32_t bits = op.semaphores; bits != 0; bits &= bits - 1) {
            const SemaphoreOrder& semaphore = semaphores_[std::countr_zero(bits)];
            include(WaitGate::kWhileZero, semaphore.once_above_zero());
            include(WaitGate::kWhileAtMaximum, semaphore.once_below_maximum());
        }
    }
}

void Order::end_wait(unsigned index) {
    ThreadState& thread = threads_[index];
    const LatchedWait& wait = thread.wait;
    thread.clock.join(wait.gained);
    const auto waits_for = [conditions = WaitGate::unit_conditions_of(wait.word, arch_)](unsigned condition) {
        return (conditions >> condition & 1) != 0;
    };
    for (unsigned unit = 0; unit < kLateUnits; ++unit) {
        if (waits_for(WaitGate::kUnpacker0Idle + unit)) {
            const Lane lane = Lane::of(index, static_cast<LateUnit>(unit));
            VectorClock finished = thread.finished[unit];
            finished[lane] = wait.at_latch[Lane::of(index)];
            thread.clock.join(finished);
        }
    }
    for (unsigned src = 0; src < banks_.size(); ++src) {
        for (const auto& [condition, owner] : {std::pair{WaitGate::kSrcAWithUnpacker, BankOwner::Unpacker},
                                               std::pair{WaitGate::kSrcAWithMatrix, BankOwner::Matrix}}) {
            if (waits_for(condition + src)) {
                thread.clock.join(banks_[src].given[banks_[src].next[static_cast<unsigned>(owner)]]);
            }
        }
    }
    if (waits_for(WaitGate::kCoreAccessesDone)) {
        const auto core = static_cast<Core>(static_cast<unsigned>(Core::Trisc0) + index);
        thread.clock.learn(Lane::stores_of(core), wait.at_latch[Lane::of(core)]);
    }
    thread.wait.block_mask = 0;
}

Moment Order::late_moment(const Issue& issue, LateUnit unit, Cycle cycle, const VectorClock* awaited) {
    ThreadState& thread = threads_[issue.thread];
    std::deque<Moment>& queue = thread.queued[static_cast<unsigned>(unit)];
    const auto number = static_cast<uint32_t>(issue.serial + 1);
    const auto found = std::ranges::lower_bound(queue, number, {}, [](const Moment& each) { return each.step.number; });
    Moment& job = found != queue.end() ? *found : queue.back();
    VectorClock& finished = thread.finished[static_cast<unsigned>(unit)];
    finished.join(job.clock);
    if (awaited != nullptr) {
        finished.join(*awaited);
    }
    job.step.lane = Lane::of(issue.thread, unit);
    job.step.cycle = cycle;
    finished.learn(job.step.lane, number);
    job.clock = finished;
    return job;
}

void Order::follow(const BankChanged& event) {
    Banks& banks = banks_[static_cast<unsigned>(event.src)];
    if (banks.owner[event.bank] == event.owner) {
        return;
    }
    VectorClock& given = banks.given[event.bank];
    if (const Issue* issue = event.cause.issue) {
        const std::optional<LateUnit> unit = late_unit_of(issue->word);
        given = unit ? late_moment(*issue, *unit, event.cycle, &given).clock : threads_[issue->thread].clock;
    }
    banks.next[static_cast<unsigned>(banks.owner[event.bank])] = event.bank ^ 1;
    banks.owner[event.bank] = event.owner;
}

Moment Order::moment_of(const DataFlow& flow) {
    const Issue* issue = flow.cause.issue;
    if (issue == nullptr) {
        return moment_of(flow.cause, flow.cycle);
    }
    const auto awaited = [&](const Region& region, BankOwner client) -> const VectorClock* {
        const std::optional<unsigned> src = src_of(region);
        return src && banks_[*src].owner[region.bank] == client ? &banks_[*src].given[region.bank] : nullptr;
    };
    if (const std::optional<LateUnit> unit = late_unit_of(issue->word)) {
        if (flow.cycle == issue->cycle && flow.writes.empty()) {
            return moment_of(flow.cause, flow.cycle);
        }
        return late_moment(*issue, *unit, flow.cycle,
                           flow.writes.empty() ? nullptr : awaited(flow.writes.front(), BankOwner::Unpacker));
    }
    ThreadState& thread = threads_[issue->thread];
    if (flow.engine == Engine::Vector) {  // what SFPLOADMACRO schedules takes its place among the later instructions
        Moment moment = moment_of(flow.cause, flow.cycle);
        moment.clock = thread.clock;
        moment.step.number = thread.clock[moment.step.lane];
        return moment;
    }
    for (const Region& region : flow.reads) {
        if (const VectorClock* given = awaited(region, BankOwner::Matrix)) {
            thread.clock.join(*given);
        } else if (region.space == Space::L1 && flow.engine == Engine::Scalar) {
            acquire_word(thread.clock, region.first & ~uint64_t{3});
        }
    }
    for (const Region& region : flow.writes) {
        if (region.space == Space::L1 && flow.engine == Engine::Scalar) {
            for (uint64_t address = region.first & ~uint64_t{3}; address < region.first + region.count; address += 4) {
                words_[address] = thread.clock;
            }
        }
    }
    thread.recent.back().clock = thread.clock;
    return moment_of(flow.cause, flow.cycle);
}

}  // namespace tilesim::races
