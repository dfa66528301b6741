#include "sim/analysis/profile/critical_path.h"

#include <algorithm>
#include <utility>

#include "models/sched/register_bus.h"

namespace tilesim {
namespace {

constexpr unsigned kPackerQueue = 2;

Limit limit_of(Unit unit, unsigned thread) {
    switch (unit) {
        case Unit::Unpacker: return Limit::Unpackers;
        case Unit::Matrix: return Limit::Matrix;
        case Unit::Vector: return Limit::Vector;
        case Unit::Packer: return Limit::Packer;
        case Unit::Scalar: return Limit::Scalar;
        case Unit::Config: return Limit::Config;
        case Unit::Mover: return Limit::Mover;
        default: return limit_of_thread(thread);
    }
}

// For a stall that the thread's own earlier instructions bring about.
Limit limit_of(Stall stall, unsigned thread, Limit last_instruction) {
    switch (stall) {
        case Stall::None:
        case Stall::Expander: return last_instruction;
        case Stall::DstHazard: return last_instruction == Limit::Vector ? Limit::Vector : Limit::Matrix;
        case Stall::MatrixBusy: return Limit::Matrix;
        case Stall::VectorBusy: return Limit::Vector;
        case Stall::ScalarBusy: return Limit::Scalar;
        case Stall::ConfigBusy: return Limit::Config;
        case Stall::MoverBusy: return Limit::Mover;
        default: return limit_of_thread(thread);
    }
}

bool is_queued(Unit unit) { return unit == Unit::Unpacker || unit == Unit::Packer; }

const Path& later(const Path& first, const Path& second) { return second.end >= first.end ? second : first; }

}  // namespace

CriticalPath::CriticalPath(Cycle start) : start_(start), mail_{.end = start} {
    const Path empty = mail_;
    for (unsigned core = 0; core < kCoreCount; ++core) {
        cores_[core] = {.end = start, .doing = limit_of(static_cast<Core>(core))};
    }
    for (Thread& thread : threads_) {
        thread.path = empty;
        thread.jobs.fill(empty);
    }
    queues_.fill({.path = empty});
    handed_.fill({empty, empty});
    semaphores_.fill(empty);
    last_transfer_.fill(Limit::NocReads);
}

const Path* CriticalPath::releaser_of(unsigned thread, Stall stall, const Issue* next) const {
    constexpr auto kUnpacker = static_cast<unsigned>(BankOwner::Unpacker);
    constexpr auto kMatrix = static_cast<unsigned>(BankOwner::Matrix);
    switch (stall) {
        case Stall::NoInstruction:
            return &cores_[next != nullptr ? index_of(next->origin.core) : index_of(Core::Trisc0) + thread];
        case Stall::SrcAData: return &handed_[0][kMatrix];
        case Stall::SrcBData: return &handed_[1][kMatrix];
        case Stall::SrcASpace: return &later(handed_[0][kUnpacker], queues_[0].path);
        case Stall::SrcBSpace: return &later(handed_[1][kUnpacker], queues_[1].path);
        case Stall::UnpackerBusy: return &queues_[queues_[1].until > queues_[0].until ? 1 : 0].path;
        case Stall::PackerBusy: return &queues_[kPackerQueue].path;
        case Stall::Mutex:
            return &later(threads_[(thread + 1) % kThreadCount].path, threads_[(thread + 2) % kThreadCount].path);
        case Stall::Semaphore: {
            const Path* last = nullptr;
            for (unsigned index = 0; index < semaphores_.size(); ++index) {
                if ((threads_[thread].semaphores >> index & 1) != 0) {
                    last = last == nullptr ? &semaphores_[index] : &later(*last, semaphores_[index]);
                }
            }
            return last;
        }
        default: return nullptr;
    }
}

void CriticalPath::thread_moves(unsigned thread, Stall stall, Cycle cycle, const Issue* next) {
    Path& path = threads_[thread].path;
    if (const Path* releaser = stall == Stall::None ? nullptr : releaser_of(thread, stall, next)) {
        path = *releaser;
    } else {
        path.doing = limit_of(stall, thread, path.doing);
    }
    path.extend(cycle);
}

void CriticalPath::issued(const Issue& issue, Unit unit) {
    Thread& thread = threads_[issue.thread];
    thread.path.doing = limit_of(unit, issue.thread);
    thread.last_issue = issue.cycle;
    if (is_queued(unit)) {
        job_of(issue) = thread.path;
    } else if (opcode_of(issue.word) == Opcode::Semwait) {
        thread.semaphores = op::Semwait::decode(issue.word).semaphores;
    }
}

void CriticalPath::occupied(const EngineOccupied& span) {
    const bool packs = span.engine == Engine::Packer;
    if (span.cause.issue == nullptr || (!packs && limit_of(span.engine) != Limit::Unpackers)) {
        return;
    }
    const Issue& issue = *span.cause.issue;
    const unsigned index = packs ? kPackerQueue : span.engine == Engine::Unpacker0 ? 0 : 1;
    Queue& queue = queues_[index];
    Path& job = job_of(issue);
    Cycle& shortest_lead = queue.shortest_lead[issue.word >> 24];
    const Cycle lead = std::max(span.from, issue.cycle) - issue.cycle + 1;
    shortest_lead = shortest_lead == 0 ? lead : std::min(shortest_lead, lead);

    // Work starts when the last of three allows: the unit's earlier work, the instruction, and the bank that it fills.
    if (span.from > queue.until) {
        const Path& bank = handed_[index % 2][static_cast<unsigned>(BankOwner::Unpacker)];
        const bool is_prompt = lead == shortest_lead;
        if (!is_prompt && !packs && bank.end <= span.from && bank.end >= std::max(issue.cycle, queue.until)) {
            queue.path = bank;
        } else if (is_prompt || issue.cycle >= queue.until) {
            queue.path = job;
        }
        queue.path.doing = limit_of(span.engine);
    }
    job = queue.path;
    queue.until = span.until;
    queue.thread = issue.thread;
}

Path CriticalPath::path_of(const Cause& cause, Cycle cycle) {
    Path path = cause.issue == nullptr
                    ? (cause.origin.core == Core::Host ? Path{.end = start_} : cores_[index_of(cause.origin.core)])
                : is_queued(instruction_info(cause.issue->word).unit) ? job_of(*cause.issue)
                                                                      : threads_[cause.issue->thread].path;
    path.extend(cycle);
    return path;
}

void CriticalPath::bank_changed(const BankChanged& change) {
    const auto src = static_cast<unsigned>(change.src);
    if (std::exchange(owners_[src][change.bank], change.owner) != change.owner) {
        handed_[src][static_cast<unsigned>(change.owner)] = path_of(change.cause, change.cycle);
    }
}

void CriticalPath::semaphore_changed(const SemaphoreChanged& change) {
    semaphores_[change.index] = path_of(change.cause, change.cycle);
}

void CriticalPath::core_starts(Core core, Cycle cycle) {
    Path path{.end = start_};
    path.extend(cycle);
    resume(core, path, cycle);
}

void CriticalPath::core_stored(const CoreAccessed& store) {
    if (store.address < RegisterBus::kFirstAddress) {
        last_storer_ = store.origin.core;
        last_store_ = store.cycle;
    } else if (use_of_polling(store.address) == CoreUse::Mailbox) {
        mail_ = path_of(store.origin, store.cycle);
    }
}

void CriticalPath::transferred(const NocTransferred& transfer) {
    if (transfer.cause.origin.core != Core::Host) {
        last_transfer_[index_of(transfer.cause.origin.core)] = transfer.write ? Limit::NocWrites : Limit::NocReads;
    }
}

void CriticalPath::resume(Core core, const Path& releaser, Cycle cycle) {
    Path& path = cores_[index_of(core)];
    path = releaser;
    path.extend(cycle);
    path.doing = limit_of(core);
}

void CriticalPath::core_polled(Core core, CoreUse use, Cycle from, Cycle until) {
    std::optional<Path>& release = releases_[index_of(core)];
    if (use == CoreUse::NocRead || use == CoreUse::NocWrite || use == CoreUse::Noc) {
        // The core itself asked for the transfer.
        Path path = path_of(Origin{.core = core}, from);
        path.doing = use == CoreUse::NocRead    ? Limit::NocReads
                     : use == CoreUse::NocWrite ? Limit::NocWrites
                                                : last_transfer_[index_of(core)];
        resume(core, path, until);
    } else if (use == CoreUse::L1Word && signals_[index_of(core)] > from) {
        Path path = path_of(Origin{.core = core}, from);
        path.doing = Limit::OtherWorkers;
        resume(core, path, until);
    } else if (release && release->end >= from) {
        resume(core, *release, release->end);
    }
    release.reset();
}

const Path& CriticalPath::last_work_of(unsigned thread) const {
    const Path* last = &threads_[thread].path;
    Cycle until = threads_[thread].last_issue;
    for (const Queue& queue : queues_) {
        if (queue.thread == thread && queue.until > until) {
            last = &queue.path;
            until = queue.until;
        }
    }
    return *last;
}

void CriticalPath::core_blocked(const CoreStalled& stall, CoreUse use) {
    constexpr uint32_t kPushWindows = 0xFFE40000, kWindowBytes = 0x10000;
    const Core core = stall.origin.core;
    const bool is_trisc = core != Core::Brisc && core != Core::Ncrisc;
    if (use == CoreUse::FifoFull) {
        const unsigned thread = is_trisc ? thread_of(core) : (stall.address - kPushWindows) / kWindowBytes;
        resume(core, threads_[thread % kThreadCount].path, stall.until);
    } else if (use == CoreUse::TensixSync && is_trisc) {
        resume(core, last_work_of(thread_of(core)), stall.until);
    } else if (use == CoreUse::Mailbox && mail_.end >= stall.from) {
        resume(core, mail_, stall.until);
    } else if (is_trisc && threads_[thread_of(core)].last_issue >= stall.from && use == CoreUse::Register) {
        resume(core, threads_[thread_of(core)].path, stall.until);  // automatic TTSync
    } else if (use == CoreUse::NocRead || use == CoreUse::NocWrite || use == CoreUse::Noc) {
        core_polled(core, use, stall.from, stall.until);
    }
}

Path CriticalPath::result(std::optional<Cycle> end) const {
    Path path = cores_[index_of(last_storer_)];
    path.extend(end.value_or(last_store_));
    Cycle last = last_store_;
    for (const Thread& thread : threads_) {
        if (!end && thread.last_issue > last) {
            last = thread.last_issue;
            path = thread.path;
        }
    }
    return path;
}

}  // namespace tilesim
