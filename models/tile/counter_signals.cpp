#include "models/tile/counter_signals.h"

#include <algorithm>

#include "models/isa/tensix.h"

namespace tilesim {
namespace {

using enum CounterBank;

// The selects are those of tt-llk's tools/include/perf_counters/blackhole.h.
enum Select : unsigned {
    kMatrixActive = 0,
    kVectorActive = 1,
    kEitherActive = 257,
    kMathStarted = 3,
    kMathAvailable = 4,
    kUnpackerBusy = 7,  // both unpackers for thread 0, then both for thread 1
    kPackerBusy = 18,
    kThreadStalls = 24,  // one for each thread
    kBankWaits = 27,
    kThreadWaits = 31,  // a set for each thread
    kThreadIssues = 256,
    kAnyThreadStalls = 283,
};
constexpr unsigned kIssueStride = 8;

// Each has a select for each thread.
constexpr std::array<std::pair<Unit, unsigned>, 7> kClasses{{{Unit::Config, 0},
                                                             {Unit::Sync, 3},
                                                             {Unit::Scalar, 6},
                                                             {Unit::Mover, 12},
                                                             {Unit::Matrix, 15},
                                                             {Unit::Unpacker, 18},
                                                             {Unit::Packer, 21}}};
constexpr std::array kBankStalls{Stall::SrcASpace, Stall::SrcBSpace, Stall::SrcAData, Stall::SrcBData};
constexpr std::array kThreadStallOrder{Stall::ScalarBusy, Stall::UnpackerBusy, Stall::PackerBusy,
                                       Stall::MatrixBusy, Stall::Semaphore,    Stall::Semaphore,
                                       Stall::MoverBusy,  Stall::ConfigBusy,   Stall::VectorBusy};
constexpr uint32_t kWhileAtMaximumBit = 2;

template <size_t size>
std::optional<unsigned> position(const std::array<Stall, size>& order, Stall stall) {
    const auto* found = std::ranges::find(order, stall);
    return found == order.end() ? std::nullopt : std::optional<unsigned>(found - order.begin());
}

}  // namespace

void CounterSignals::Signal::add(Cycle from, Cycle until, Cycle now) {
    for (; !spans_.empty() && spans_.front().second <= std::min(now, from); spans_.pop_front()) {
        past_ += spans_.front().second - spans_.front().first;
    }
    auto first = std::ranges::lower_bound(spans_, from, {}, &std::pair<Cycle, Cycle>::second);
    auto last = first;
    for (; last != spans_.end() && last->first <= until; ++last) {
        from = std::min(from, last->first);
        until = std::max(until, last->second);
    }
    spans_.insert(spans_.erase(first, last), {from, until});
}

void CounterSignals::Signal::hold(Cycle from) {
    if (holders_++ == 0) {
        held_from_ = from;
    }
}

void CounterSignals::Signal::release(Cycle now) {
    if (--holders_ == 0) {
        add(held_from_, std::max(now, held_from_), now);
    }
}

Cycle CounterSignals::Signal::total(Cycle now) const {
    const Cycle end = holders_ != 0 ? std::min(held_from_, now) : now;
    Cycle total = past_ + now - end;
    for (const auto& [from, until] : spans_) {
        total += std::min(until, end) - std::min(from, end);
    }
    return total;
}

CounterSignals::CounterSignals() {
    const auto declare = [this](CounterBank bank, unsigned first, unsigned count = 1) {
        for (unsigned select = first; select < first + count; ++select) {
            signal(bank, select);
        }
    };
    declare(Fpu, kMatrixActive, 2);
    declare(Fpu, kEitherActive);
    declare(Unpack, kMathStarted, 2);
    declare(Unpack, kUnpackerBusy, 4);
    declare(Pack, kPackerBusy);
    for (const auto& [unit, first] : kClasses) {
        declare(Threads, first, kThreadCount);
    }
    declare(Threads, kThreadStalls, kThreadWaits - kThreadStalls + kThreadCount * kThreadStallOrder.size());
    for (unsigned thread = 0; thread < kThreadCount; ++thread) {
        declare(Threads, kThreadIssues + kIssueStride * thread);
    }
    declare(Threads, kAnyThreadStalls);
}

CounterSignals::Totals CounterSignals::totals(CounterBank bank, Cycle now) const {
    Totals totals;
    for (const auto& [select, each] : banks_[static_cast<unsigned>(bank)]) {
        totals[select] = each.total(now);
    }
    return totals;
}

void CounterSignals::end_stall(unsigned thread, Cycle now) {
    now_ = now;
    for (Signal* held : threads_[thread].held) {
        held->release(now);
    }
    threads_[thread].held.clear();
}

void CounterSignals::on(const InstructionIssued& event) {
    const Issue& issue = event.issue;
    const auto pulse = [&](CounterBank bank, unsigned select) {
        signal(bank, select).add(issue.cycle, issue.cycle + 1, issue.cycle);
    };
    end_stall(issue.thread, issue.cycle);
    pulse(Threads, kThreadIssues + kIssueStride * issue.thread);
    const Unit unit = instruction_info(issue.word).unit;
    for (const auto& [each, first] : kClasses) {
        if (each == unit) {
            pulse(Threads, first + issue.thread);
        }
    }
    if (unit == Unit::Matrix || unit == Unit::Vector) {
        pulse(Fpu, unit == Unit::Matrix ? kMatrixActive : kVectorActive);
        pulse(Fpu, kEitherActive);
    }
    if (unit == Unit::Matrix) {
        pulse(Unpack, kMathStarted);
        pulse(Unpack, kMathAvailable);
    }
    if (opcode_of(issue.word) == Opcode::Semwait) {
        threads_[issue.thread].waits_for_room = (issue.word & kWhileAtMaximumBit) != 0;
    }
}

void CounterSignals::on(const ThreadStalled& event) {
    end_stall(event.thread, event.cycle);
    if (event.waiting == nullptr || event.reason == Stall::None) {
        return;
    }
    Thread& thread = threads_[event.thread];
    const auto hold = [&](CounterBank bank, unsigned select) {
        thread.held.emplace_back(&signal(bank, select))->hold(event.cycle);
    };
    hold(Threads, kThreadStalls + event.thread);
    hold(Threads, kAnyThreadStalls);
    if (const auto wait = position(kBankStalls, event.reason)) {
        hold(Threads, kBankWaits + *wait);
    }
    if (const auto wait = position(kThreadStallOrder, event.reason)) {
        const unsigned for_room = event.reason == Stall::Semaphore && thread.waits_for_room ? 1 : 0;
        hold(Threads, kThreadWaits + event.thread * kThreadStallOrder.size() + *wait + for_room);
    }
    if (event.reason != Stall::Semaphore && instruction_info(event.waiting->word).unit == Unit::Matrix) {
        hold(Unpack, kMathAvailable);
    }
}

void CounterSignals::on(const EngineOccupied& event) {
    const auto add = [&](CounterBank bank, unsigned select) {
        signal(bank, select).add(event.from, event.until, now_);
    };
    switch (event.engine) {
        case Engine::Matrix:
        case Engine::Vector:
            add(Fpu, event.engine == Engine::Matrix ? kMatrixActive : kVectorActive);
            add(Fpu, kEitherActive);
            break;
        case Engine::Unpacker0:
        case Engine::Unpacker1:
            if (const Issue* issue = event.cause.issue; issue != nullptr && issue->thread < 2) {
                add(Unpack, kUnpackerBusy + 2 * issue->thread + (event.engine == Engine::Unpacker0 ? 0 : 1));
            }
            break;
        case Engine::Packer: add(Pack, kPackerBusy); break;
        default: break;
    }
}

}  // namespace tilesim
