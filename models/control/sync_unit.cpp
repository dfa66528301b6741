#include "models/control/sync_unit.h"

#include <fmt/core.h>

#include "models/events/unmodelled.h"
#include "models/isa/tensix.h"

namespace tilesim {
namespace {

constexpr uint32_t kSemaphoreLimit = 15;

template <typename Action>
void for_each_bit(uint32_t mask, Action action) {
    for (; mask != 0; mask &= mask - 1) {
        action(std::countr_zero(mask));
    }
}

bool is_mutex(unsigned index) { return index == 0 || (index >= 2 && index <= 7); }

}  // namespace

SyncUnit::SyncUnit(const sc_core::sc_module_name& name, TensixState& state)
    : sc_module(name),
      state_(state),
      changed_(kSemaphores, Signal(state.scheduler)),
      mutex_released_(state.scheduler),
      stream_written_(state.scheduler) {}

Dispatch SyncUnit::present(const Issue& issue) {
    const Opcode opcode = opcode_of(issue.word);
    if (opcode == Opcode::Atgetm || opcode == Opcode::Atrelm) {
        const unsigned index = op::Atgetm::decode(issue.word).mutex;
        if (!is_mutex(index)) {
            return Dispatch::retry_at(kNever, Stall::Mutex);  // as on the card
        }
        return opcode == Opcode::Atgetm ? acquire(issue, index) : release(issue, index);
    }
    if (const Cycle turn = turns_.turn_of(issue, slot_free_at_); turn > issue.cycle) {
        return Dispatch::retry_at(turn, Stall::SyncBusy);
    }
    slot_free_at_ = issue.cycle + 1;
    state_.events.emit(InstructionIssued{issue});
    const auto op = op::Seminit::decode(issue.word);
    switch (opcode) {
        case Opcode::Seminit:
            for_each_bit(op.semaphores, [&](unsigned index) {
                semaphores_[index].maximum = op.maximum;
                semaphores_[index].initial = op.value;
                semaphores_[index].inits.note(issue.cycle, issue.origin);
                set(index, op.value, issue.cycle, issue);
            });
            break;
        case Opcode::Sempost:
        case Opcode::Semget:
            for_each_bit(op.semaphores,
                         [&](unsigned index) { step(index, opcode == Opcode::Sempost ? 1 : -1, issue.cycle, issue); });
            break;
        case Opcode::Stallwait:
        case Opcode::Streamwait:
        case Opcode::Semwait: break;
        default: unmodelled(issue);
    }
    return Dispatch::taken(issue.cycle + 1);
}

Reply SyncUnit::store(const Access& access, unsigned index, uint32_t value) {
    if (access.cycle < slot_free_at_) {
        return Reply::again_at(slot_free_at_);
    }
    slot_free_at_ = access.cycle + 1;
    step(index, (value & 1) != 0 ? -1 : 1, access.cycle, access.cause);
    return Reply::done();
}

Dispatch SyncUnit::acquire(const Issue& issue, unsigned index) {
    Mutex& mutex = mutexes_[index];
    if (mutex.holder.value_or(issue.thread) != issue.thread) {
        mutex.waiting |= 1U << issue.thread;
        return Dispatch::retry_on(mutex_released_, issue, Stall::Mutex);
    }
    state_.events.emit(InstructionIssued{issue});
    mutex.holder = issue.thread;
    mutex.takes.note(issue.cycle, issue.origin);
    mutex.waiting &= ~(1U << issue.thread);
    return Dispatch::taken(issue.cycle + 1);
}

Dispatch SyncUnit::release(const Issue& issue, unsigned index) {
    state_.events.emit(InstructionIssued{issue});
    Mutex& mutex = mutexes_[index];
    if (mutex.holder == issue.thread) {
        mutex.holder.reset();
        // The mutex goes round: the next thread wins if both of the others wait.
        for (const unsigned distance : {2, 1}) {
            const unsigned other = (issue.thread + distance) % kThreadCount;
            if ((mutex.waiting >> other & 1) != 0) {
                mutex.holder = other;
            }
        }
        mutex_released_.notify(issue.cycle + 1);
    }
    return Dispatch::taken(issue.cycle + 1);
}

void SyncUnit::step(unsigned index, int by, Cycle cycle, Cause cause) {
    const uint32_t value = semaphores_[index].value + by;
    (by > 0 ? semaphores_[index].posts : semaphores_[index].gets).note(cycle, cause.origin);
    if (value > kSemaphoreLimit) {
        state_.events.report(cycle, cause, Rule::SemaphoreSaturated,
                             fmt::format("Semaphore {} stays at {}.", index, semaphores_[index].value));
        return;
    }
    set(index, value, cycle, cause);
}

void SyncUnit::set(unsigned index, uint32_t value, Cycle cycle, Cause cause) {
    Semaphore& semaphore = semaphores_[index];
    semaphore.value = value;
    semaphore.since = cycle + 1;
    state_.events.emit(SemaphoreChanged{cycle, cause, index, value, semaphore.maximum});
    changed_[index].notify(semaphore.since);
    state_.write_watch.written(kSemaphoreAddress + 4 * index, 4, cycle);
}

}  // namespace tilesim
