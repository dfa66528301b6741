#include "models/tile/performance_counters.h"

#include <fmt/core.h>

#include <utility>

#include "models/events/unmodelled.h"
#include "models/frontend/tensix_thread.h"

namespace tilesim {
namespace {

struct BankRegisters {
    CounterBank bank;
    std::string_view name;
    uint32_t period;   // followed by the mode and the control register
    uint32_t elapsed;  // followed by the selected count
    bool obeys_common_control;

    uint32_t mode() const { return period + 4; }
    uint32_t control() const { return period + 8; }
};

constexpr std::array<BankRegisters, 5> kBanks{{{CounterBank::Threads, "INSTRN_THREAD", 0xFFB12000, 0xFFB12100, true},
                                               {CounterBank::Unpack, "TDMA_UNPACK", 0xFFB1200C, 0xFFB12108, false},
                                               {CounterBank::Fpu, "FPU", 0xFFB12018, 0xFFB12120, true},
                                               {CounterBank::L1, "L1", 0xFFB12030, 0xFFB12118, false},
                                               {CounterBank::Pack, "TDMA_PACK", 0xFFB120F0, 0xFFB12110, false}}};
constexpr uint32_t kCommonControl = 0xFFB1203C;
constexpr uint32_t kL1Multiplexer = 0xFFB12218;
enum ControlBit : uint32_t { kStart = 1, kStop = 2 };

const BankRegisters& registers_of(CounterBank bank) { return kBanks[static_cast<unsigned>(bank)]; }

// Signals have Blackhole's selects. Wormhole repeats each of the four waits for a Src bank, and later ones move up.
unsigned signal_selected(CounterBank bank, unsigned select, Arch arch) {
    constexpr unsigned kFirstBankWait = 27, kBankWaits = 4, kSecondSet = 256;
    const unsigned copies = PerArch<unsigned>{.blackhole = 1, .wormhole = 3}[arch];
    if (bank != CounterBank::Threads || select < kFirstBankWait || select >= kSecondSet) {
        return select;
    }
    const unsigned wait = (select - kFirstBankWait) / copies;
    return wait < kBankWaits ? kFirstBankWait + wait : select - kBankWaits * (copies - 1);
}

}  // namespace

bool PerformanceCounters::holds(uint32_t address) {
    return address == kCommonControl || address == kL1Multiplexer ||
           std::ranges::any_of(kBanks, [address](const BankRegisters& bank) {
               return address - bank.period <= 8 || address - bank.elapsed <= 4;
           });
}

Reply PerformanceCounters::load(const Access& access) {
    for (const BankRegisters& bank : kBanks) {
        if (access.address - bank.elapsed <= 4) {
            return Reply::fleeting(read_out(access, bank.bank, access.address == bank.elapsed));
        }
    }
    return Reply::fleeting(words_[access.address]);
}

Reply PerformanceCounters::store(const Access& access, uint32_t value) {
    if (!signals_) {
        signals_ = std::make_unique<CounterSignals>();
        state_.events.attach(*signals_);
        for (const TensixThread& thread : threads_) {
            signals_->on(thread.standing(access.cycle));
        }
    }
    const uint32_t rising = value & ~std::exchange(words_[access.address], value);
    for (const BankRegisters& bank : kBanks) {
        if (access.address == bank.control() || (access.address == kCommonControl && bank.obeys_common_control)) {
            control(access, bank.bank, rising);
        }
    }
    return Reply::done();
}

void PerformanceCounters::control(const Access& access, CounterBank bank, uint32_t rising) {
    Window& window = windows_[bank];
    if ((rising & kStart) != 0) {
        if ((words_[registers_of(bank).mode()] & 0xFF) != 0) {
            throw Unmodelled("a performance counter mode other than continuous is not modelled", access.cause.origin);
        }
        window = {sample(bank, access.cycle), std::nullopt};
    } else if ((rising & kStop) != 0 && !window.stop) {
        window.stop = sample(bank, access.cycle);
    }
}

// The threads have already had their turn in the cycle of an access.
PerformanceCounters::Sample PerformanceCounters::sample(CounterBank bank, Cycle now) const {
    return {now, signals_->totals(bank, now + 1)};
}

uint32_t PerformanceCounters::read_out(const Access& access, CounterBank bank, bool is_elapsed) {
    Window& window = windows_[bank];
    const Sample end = window.stop ? *window.stop : sample(bank, access.cycle);
    const Cycle elapsed = end.cycle - window.start.cycle;
    if (is_elapsed || elapsed == 0) {
        return elapsed;
    }
    const unsigned select = words_[registers_of(bank).mode()] >> 8 & 0x1FF;
    if (const auto total = end.totals.find(signal_selected(bank, select, state_.spec.arch));
        total != end.totals.end()) {
        return total->second - window.start.totals[total->first];
    }
    state_.events.report(access.cycle, access.cause, Rule::CounterNotModelled,
                         fmt::format("The first was select {} of {}.", select, registers_of(bank).name));
    return 0;
}

}  // namespace tilesim
