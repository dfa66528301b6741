// The order that cores make: by their pushes, and by the words and registers that they store and load.
#include "firmware/launch_message.h"
#include "models/control/config_unit.h"
#include "models/control/gprs.h"
#include "models/frontend/thread_registers.h"
#include "models/riscv/riscv_core.h"
#include "models/tile/mailboxes.h"
#include "sim/analysis/races/order.h"

namespace tilesim::races {
namespace {

bool is_config(uint32_t address) { return address >= ConfigUnit::kAddress; }
unsigned semaphore_at(uint32_t address) { return (address - SyncUnit::kSemaphoreAddress) / 4; }
unsigned mailbox_at(uint32_t address) { return (address - Mailboxes::kAddress) / Mailboxes::kBytesEach; }
unsigned pc_buffer_at(uint32_t address) {
    return (address - ThreadRegisters::kSyncAddress) / ThreadRegisters::kPcBufferBytes;
}

void receive(std::deque<VectorClock>& channel, VectorClock& clock) {
    if (!channel.empty()) {
        clock.join(channel.front());
        channel.pop_front();
    }
}

auto oldest_from(auto& stores, uint32_t pc) {
    return std::ranges::find(stores, pc, [](const auto& sent) { return sent.moment.step.origin.pc; });
}

}  // namespace

void Order::begin_kernel() {
    VectorClock all;
    for (unsigned thread = 0; thread < kThreadCount; ++thread) {
        learn_of_idle(all, thread);
    }
    for (unsigned core = 0; core < kCoreCount; ++core) {
        all.join(cores_[core].clock);
        all[Lane::stores_of(static_cast<Core>(core))] = cores_[core].clock[Lane::of(static_cast<Core>(core))];
    }
    cores_.fill({.clock = all});
    for (ThreadState& thread : threads_) {
        thread.clock = all;
        thread.counts.clear();
    }
}

void Order::follow(const CoreExecuted& event) {
    const Core who = event.origin.core;
    CoreState& core = cores_[static_cast<unsigned>(who)];
    if (core.counts.empty()) {
        acquire_word(core.clock, firmware::soft_reset_register);
    }
    const uint64_t occurrence = ++core.counts[event.origin.pc];
    if (event.sent_to == 0) {
        return;
    }
    const Step step{Lane::of(who), ++core.clock[Lane::of(who)], event.cycle, event.origin, 0, occurrence};
    if (const unsigned window = RiscvCore::push_window_at(event.sent_to); window < kThreadCount) {
        threads_[who == Core::Brisc ? window : thread_of(who)].pushes.push_back({{step, core.clock}, event.sent});
    } else {
        core.stores.push_back({{step, core.clock}, event.sent});
    }
}

Moment Order::moment_of(Cause cause, Cycle cycle, bool is_config_store) {
    if (cause.issue != nullptr) {
        const std::deque<Moment>& recent = threads_[cause.issue->thread].recent;
        const size_t age = static_cast<uint32_t>(recent.back().step.number - cause.issue->serial - 1);
        Moment moment = recent[recent.size() - 1 - std::min(age, recent.size() - 1)];
        moment.step.cycle = cycle;
        return moment;
    }
    const Core who = cause.origin.core;
    CoreState& core = cores_[static_cast<unsigned>(who)];
    if (const auto sent = oldest_from(core.stores, cause.origin.pc); sent != core.stores.end()) {
        Moment moment = sent->moment;
        moment.step.cycle = cycle;
        if (is_config_store) {
            moment.step.lane = Lane::stores_of(who);
            moment.clock[moment.step.lane] = moment.step.number;
        }
        return moment;
    }
    if (is_config_store && who != Core::Brisc && threads_[thread_of(who)].tracks_config) {
        core.clock.join(threads_[thread_of(who)].clock);
    }
    const uint32_t number = ++core.clock[Lane::of(who)];
    if (is_config_store) {
        core.clock[Lane::stores_of(who)] = number;
    }
    const auto count = core.counts.find(cause.origin.pc);
    return {{Lane::of(who), number, cycle, cause.origin, 0, count == core.counts.end() ? 1 : count->second + 1},
            core.clock};
}

void Order::follow(const ConfigWritten& event) {
    arch_ = event.arch;
    const FieldPlace tracks = cfg::TENSIX_TRISC_SYNC_TrackTensixInstructions.on(event.arch);
    if (event.per_thread && event.word == tracks.word) {
        threads_[event.bank].tracks_config =
            tracks.extract(event.after) != 0 &&
            cfg::TENSIX_TRISC_SYNC_TrackGlobalCfg.on(event.arch).extract(event.after) != 0;
    }
}

void Order::follow(const StreamWritten& event) {
    if (const Issue* issue = event.cause.issue) {
        words_[event.address] = instruction_info(issue->word).unit == Unit::Packer
                                    ? late_moment(*issue, LateUnit::Packer, event.cycle, nullptr).clock
                                    : threads_[issue->thread].clock;
    }
}

void Order::follow(const CoreAccessed& event) {
    if (!event.is_store) {
        return load(event.origin.core, event.address & ~3U);
    }
    store(moment_of(event.origin, event.cycle), event.address & ~3U, event.value);
    std::deque<Sent>& stores = cores_[static_cast<unsigned>(event.origin.core)].stores;
    if (const auto sent = oldest_from(stores, event.origin.pc); sent != stores.end()) {
        stores.erase(sent);
    }
}

void Order::load(Core core, uint32_t address) {
    VectorClock& clock = cores_[static_cast<unsigned>(core)].clock;
    if (const unsigned buffer = pc_buffer_at(address); core == Core::Brisc && buffer < kThreadCount) {
        clock.join(cores_[static_cast<unsigned>(Core::Trisc0) + buffer].clock);
        learn_of_idle(clock, buffer);
    } else if (semaphore_at(address) < kSemaphoreCount) {
        clock.join(semaphores_[semaphore_at(address)].all());
    } else if (address == ThreadRegisters::kSyncAddress) {
        receive(pc_buffers_[thread_of(core)], clock);
    } else if (address == ThreadRegisters::kThreadIdle) {
        learn_of_idle(clock, thread_of(core));
    } else if (mailbox_at(address) < Mailboxes::kCores) {
        if ((address & Mailboxes::kAsksIfAnyWaits) == 0) {
            receive(mailboxes_[{static_cast<Core>(mailbox_at(address)), core}], clock);
        }
    } else {
        acquire_word(clock, address);
    }
    if (is_config(address)) {
        clock[Lane::stores_of(core)] = clock[Lane::of(core)];
        if (core != Core::Brisc && threads_[thread_of(core)].tracks_config) {
            clock.join(threads_[thread_of(core)].clock);
        }
    }
}

void Order::store(const Moment& now, uint32_t address, uint32_t value) {
    const Core core = now.step.origin.core;
    if (const unsigned buffer = pc_buffer_at(address); core == Core::Brisc && buffer < kThreadCount) {
        pc_buffers_[buffer].push_back(now.clock);
    } else if (semaphore_at(address) < kSemaphoreCount) {
        step_semaphore(semaphore_at(address), value % 2 == 0, now);
    } else if (mailbox_at(address) < Mailboxes::kCores) {
        mailboxes_[{core, static_cast<Core>(mailbox_at(address))}].push_back(now.clock);
    } else if (!is_config(address) && (address & ~0xfffU) != ThreadRegisters::kMopAddress &&
               (address & ~0xfffU) != GprWindow::kAddress) {  // each core has its own of the last two
        words_[address] = now.clock;
    }
}

void Order::learn_of_idle(VectorClock& clock, unsigned thread) const {
    const ThreadState& state = threads_[thread];
    clock.join(state.clock);
    for (unsigned unit = 0; unit < kLateUnits; ++unit) {
        clock.join(state.finished[unit]);
        clock.learn(Lane::of(thread, static_cast<LateUnit>(unit)), state.clock[Lane::of(thread)]);
    }
}

void Order::acquire_word(VectorClock& clock, uint32_t address) const {
    if (const auto word = words_.find(address); word != words_.end()) {
        clock.join(word->second);
    }
}

void Order::step_semaphore(unsigned index, bool posts, const Moment& now) {
    SemaphoreOrder& semaphore = semaphores_[index];
    if (const std::optional<Step> other = posts ? semaphore.post(now) : semaphore.get(now)) {
        on_lost_get_(index, posts ? now.step : *other, posts ? *other : now.step, posts);
    }
    check_semaphore_waits();
}

}  // namespace tilesim::races
