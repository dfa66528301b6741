#pragma once

#include <map>
#include <memory>
#include <span>

#include "models/sched/register_bus.h"
#include "models/tile/counter_signals.h"

namespace tilesim {

class TensixThread;
struct TensixState;

// The five banks of performance counters. They observe the tile only from the first store to one of their registers.
class PerformanceCounters : public RegisterBlock {
public:
    static bool holds(uint32_t address);

    PerformanceCounters(TensixState& state, std::span<const TensixThread> threads) : state_(state), threads_(threads) {}

    Reply load(const Access& access) override;
    Reply store(const Access& access, uint32_t value) override;
    std::string describe(uint32_t /*address*/) const override { return "a performance counter"; }

private:
    struct Sample {
        Cycle cycle = 0;
        CounterSignals::Totals totals;
    };

    struct Window {
        Sample start;
        std::optional<Sample> stop = Sample{};  // absent while the bank counts
    };

    Sample sample(CounterBank bank, Cycle now) const;
    uint32_t read_out(const Access& access, CounterBank bank, bool is_elapsed);
    void control(const Access& access, CounterBank bank, uint32_t rising);

    TensixState& state_;
    std::span<const TensixThread> threads_;
    std::unique_ptr<CounterSignals> signals_;
    std::map<uint32_t, uint32_t> words_;
    std::map<CounterBank, Window> windows_;
};

}  // namespace tilesim
