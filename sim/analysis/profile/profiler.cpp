#include "sim/analysis/profile/profiler.h"

#include <algorithm>
#include <deque>

#include "models/events/wait.h"
#include "models/sched/register_bus.h"
#include "sim/analysis/profile/call_tracker.h"
#include "sim/analysis/profile/core_ledger.h"
#include "sim/analysis/profile/costs.h"
#include "sim/analysis/profile/critical_path.h"
#include "sim/analysis/profile/poll_watch.h"
#include "sim/job/workers.h"
#include "sim/run/run.h"

namespace tilesim {
namespace {

// Why a thread issues nothing while the instruction that it has just issued still holds it.
Stall held_by(Unit unit) {
    switch (unit) {
        case Unit::Unpacker: return Stall::UnpackerBusy;
        case Unit::Matrix: return Stall::MatrixBusy;
        case Unit::Vector: return Stall::VectorBusy;
        case Unit::Packer: return Stall::PackerBusy;
        case Unit::Scalar: return Stall::ScalarBusy;
        case Unit::Config: return Stall::ConfigBusy;
        case Unit::Mover: return Stall::MoverBusy;
        case Unit::Sync: return Stall::SyncBusy;
        default: return Stall::WaitGateLag;
    }
}

struct CoreAccount {
    CallTracker code;
    CoreLedger ledger;
    PollWatch polls;
    bool has_reached_kernel = false;
};

struct ThreadAccount {
    Cycle since = 0;
    Stall stall = Stall::NoInstruction;  // None after an issue
    Unit unit = Unit::None;              // of that issue
    Cost* cost = nullptr;
    Cost* last_wait = nullptr;  // that of the instruction which the gate has latched
};

}  // namespace

struct Profiler::Launch {
    Launch(const std::string& kernel, Cycle start, const SourceMap& sources)
        : profile{.kernel = kernel, .start = start}, now(start), path(start) {
        cores.reserve(kCoreCount);
        for (unsigned core = 0; core < kCoreCount; ++core) {
            cores.push_back({CallTracker(static_cast<Core>(core), sources), CoreLedger(start)});
        }
        threads.fill({.since = start});
    }

    CoreAccount& account_of(Core core) { return cores[static_cast<unsigned>(core)]; }

    Cost& cost_of(const Issue& issue) {
        CallTracker& code = account_of(issue.origin.core).code;
        return issue.origin.core == Core::Brisc ? code.last_seen_at(issue.origin.pc)
                                                : code.issued_by_own_thread(issue.origin.pc);
    }

    void charge(unsigned thread, Stall stall, Cycle cycles) {
        profile.threads[thread][stall] += cycles;
        if (Cost* cost = threads[thread].cost) {
            cost->on_thread[stall] += cycles;
        }
    }

    void close_span(unsigned index, Cycle cycle) {
        ThreadAccount& thread = threads[index];
        if (cycle > thread.since) {
            charge(index, thread.stall == Stall::None ? held_by(thread.unit) : thread.stall, cycle - thread.since);
            thread.since = cycle;
        }
    }

    void written(uint32_t address, uint32_t bytes, const Cause& writer, Cycle cycle) {
        for (unsigned core = 0; core < kCoreCount; ++core) {
            if (cores[core].polls.covers(address, bytes)) {
                path.may_release(static_cast<Core>(core), writer, cycle);
            }
        }
    }

    Profile profile;
    Cycle now;  // the tile's, which the cores may be ahead of
    CriticalPath path;
    std::vector<CoreAccount> cores;
    std::array<ThreadAccount, kThreadCount> threads;
    std::array<std::deque<std::pair<Cycle, Cycle>>, kEngineCount> unfinished_spans;
    std::array<std::array<Cost*, 128>, kThreadCount> issued{};  // by serial
};

Profiler::Profiler(Coordinate worker, const ChipSpec& chip) : worker_(worker), chip_(chip) {}
Profiler::~Profiler() = default;

void Profiler::attach_to(RunOptions& options, bool has_neighbours) {
    has_neighbours_ = has_neighbours;
    const auto on_stage = [this](const Stage& stage, Cycle start) {
        done_words_.clear();
        std::ranges::transform(stage.plan.done, std::back_inserter(done_words_), &WordValue::address);
        begin(stage.name, stage.sources, start);
    };
    options.followers.push_back(
        {worker_, {this}, on_stage, [this](Cycle cycle, bool finished) { end(cycle, finished); }});
}

void Profiler::begin(const std::string& kernel, const SourceMap& sources, Cycle start) {
    const auto earlier = std::exchange(launch_, std::make_unique<Launch>(kernel, start, sources));
    for (unsigned core = 0; earlier && core < kCoreCount; ++core) {
        CoreAccount& account = launch_->cores[core];
        account.ledger.inherit(earlier->cores[core].ledger, account.code.firmware());
    }
}

void Profiler::end(Cycle cycle, bool finished) {
    Profile& profile = launch_->profile;
    profile.end = cycle;
    profile.worker = worker_;
    profile.finished = finished;
    for (unsigned thread = 0; thread < kThreadCount; ++thread) {
        launch_->close_span(thread, cycle);
    }
    for (unsigned engine = 0; engine < kEngineCount; ++engine) {
        for (const auto& [from, until] : launch_->unfinished_spans[engine]) {
            profile.engines[engine] -= std::max(until, cycle) - std::max(from, cycle);
        }
    }
    std::vector<Cost> costs;
    for (unsigned core = 0; core < kCoreCount; ++core) {
        launch_->cores[core].ledger.settle(cycle);
        for (const Cost& cost : launch_->cores[core].code.costs()) {
            profile.cores[core].cycles += cost.on_core;
            costs.push_back(cost);
        }
    }
    profile.calls = costs_by_call(costs);
    profile.lines = costs_by_line(costs);
    const Cycle path_end = has_neighbours_ ? profile.start + profile.own_cycles() : cycle;
    profile.critical_path = launch_->path.result(finished ? std::optional(path_end) : std::nullopt).cycles;
    profiles_.push_back(std::move(profile));
}

void Profiler::on(const InstructionIssued& event) {
    Launch& launch = *launch_;
    const Issue& issue = event.issue;
    ThreadAccount& thread = launch.threads[issue.thread];
    const Unit unit = instruction_info(issue.word).unit;
    launch.now = issue.cycle;
    launch.close_span(issue.thread, issue.cycle);
    launch.path.thread_moves(issue.thread, thread.stall, issue.cycle, &issue);
    launch.path.issued(issue, unit);

    auto& issued = launch.issued[issue.thread];
    issued[issue.serial % issued.size()] = thread.cost = &launch.cost_of(issue);
    launch.charge(issue.thread, Stall::None, 1);
    thread.since = issue.cycle + 1;
    thread.stall = Stall::None;
    thread.unit = unit;
    switch (opcode_of(issue.word)) {
        case Opcode::Semwait:
        case Opcode::Stallwait:
        case Opcode::Streamwait: thread.last_wait = thread.cost; break;
        case Opcode::Storereg:
            launch.written(RegisterBus::kFirstAddress + 4 * op::Storereg::decode(issue.word).address, 4, issue,
                           issue.cycle);
            break;
        default: break;
    }
}

void Profiler::on(const ThreadStalled& event) {
    Launch& launch = *launch_;
    ThreadAccount& thread = launch.threads[event.thread];
    launch.close_span(event.thread, event.cycle);
    launch.path.thread_moves(event.thread, thread.stall, event.cycle, event.waiting);
    thread.stall = event.reason;
    // The call that asked for a wait pays for it, and not the next one, whose instruction it blocks.
    if (event.reason == Stall::Semaphore || event.reason == Stall::Stream || event.reason == Stall::WaitGateLag) {
        thread.cost = thread.last_wait;
    } else if (event.waiting != nullptr) {
        thread.cost = &launch.cost_of(*event.waiting);
    } else if (event.reason == Stall::NoInstruction) {
        thread.cost = nullptr;
    }
}

void Profiler::on(const EngineOccupied& event) {
    Launch& launch = *launch_;
    const auto engine = static_cast<unsigned>(event.engine);
    const Cycle cycles = event.until - event.from;
    launch.profile.engines[engine] += cycles;
    auto& spans = launch.unfinished_spans[engine];
    while (!spans.empty() && spans.front().second <= launch.now) {
        spans.pop_front();
    }
    if (event.until > launch.now + 1) {
        spans.emplace_back(event.from, event.until);
    }
    if (const Issue* issue = event.cause.issue) {
        const auto& issued = launch.issued[issue->thread];
        if (Cost* cost = issued[issue->serial % issued.size()]) {
            cost->on_engines[engine] += cycles;
        }
        launch.path.occupied(event);
    }
}

void Profiler::on(const BankChanged& event) { launch_->path.bank_changed(event); }

void Profiler::on(const SemaphoreChanged& event) {
    launch_->path.semaphore_changed(event);
    launch_->written(SyncState::kSemaphoreAddress + 4 * event.index, 4, event.cause, event.cycle);
}

void Profiler::on(const L1Packed& event) { launch_->written(event.address, event.bytes, event.cause, event.cycle); }

void Profiler::on(const NocTransferred& event) {
    Profile& profile = launch_->profile;
    (event.write ? profile.writes_dram : profile.reads_dram) |= channel_at(event.remote, chip_).has_value();
    const auto same = std::ranges::find_if(profile.traffic, [&](const Traffic& each) {
        return each.remote == event.remote_end && each.noc == event.noc && each.is_write == event.write;
    });
    Traffic& traffic = same != profile.traffic.end()
                           ? *same
                           : profile.traffic.emplace_back(Traffic{event.remote_end, event.noc, event.write});
    traffic.bytes += event.bytes;
    launch_->path.transferred(event);
}

void Profiler::on(const NocArrived& event) {
    if (!launch_) {  // another worker writes to this one before its first launch
        return;
    }
    for (unsigned core = 0; core < kCoreCount; ++core) {
        if (launch_->cores[core].polls.covers(event.address, event.bytes)) {
            launch_->path.signalled(static_cast<Core>(core), event.cycle);
        }
    }
}

void Profiler::on(const CoreExecuted& event) {
    Launch& launch = *launch_;
    CoreAccount& core = launch.account_of(event.origin.core);
    CoreProfile& totals = launch.profile.cores[static_cast<unsigned>(event.origin.core)];
    Cost& cost = core.code.execute(event.origin.pc);
    if (totals.instructions++ == 0) {
        totals.first_instruction = event.cycle;
    } else if (event.cycle == totals.last_instruction) {
        return;  // fused
    }
    totals.last_instruction = event.cycle;
    if (!core.has_reached_kernel && cost.in_kernel) {
        core.has_reached_kernel = true;
        launch.path.core_starts(event.origin.core, event.cycle);
    }
    core.ledger.charge(cost, CoreUse::Busy, event.cycle, event.cycle + 1);
    core.ledger.trim(launch.now);
}

void Profiler::on(const CoreStalled& event) {
    Launch& launch = *launch_;
    if (event.until <= launch.profile.start) {
        return;
    }
    CoreAccount& core = launch.account_of(event.origin.core);
    const CoreUse use = use_of(event);
    core.ledger.charge(core.code.stalled_at(event.origin.pc), use, event.from, event.until);
    if (event.reason == CoreStall::Polling) {
        core.ledger.count_as_wait(use, core.polls.slept(event, core.code.effects()), event.until);
    } else if (use == CoreUse::Reset) {
        launch.path.core_starts(event.origin.core, event.until);
    } else if (use >= CoreUse::FifoFull) {
        launch.path.core_blocked(event, use);
    }
}

void Profiler::on(const CoreAccessed& event) {
    Launch& launch = *launch_;
    CoreAccount& core = launch.account_of(event.origin.core);
    launch.now = event.cycle;
    if (event.is_store) {
        if (std::ranges::count(done_words_, event.address & ~3U) != 0) {
            launch.profile.signalled_end = event.cycle + 1;
        }
        core.polls.clear();
        launch.path.core_stored(event);
        launch.written(event.address, event.bytes, event.origin, event.cycle);
    } else if (const std::optional<Cycle> since = core.polls.load(event, core.code.effects())) {
        const CoreUse use = use_of_polling(event.address & ~3U);
        core.ledger.count_as_wait(use, *since, event.cycle);
        launch.path.core_polled(event.origin.core, use, *since, event.cycle);
    }
}

}  // namespace tilesim
