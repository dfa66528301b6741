#pragma once

#include <systemc>

#include "models/state/tensix_state.h"
#include "models/state/thread_turns.h"

namespace tilesim {

// ThCon: arithmetic on the threads' GPRs, and accesses to registers and L1. It is not pipelined, and holds its thread.
class ScalarUnit : public BackendUnit, public sc_core::sc_module {
public:
    ScalarUnit(const sc_core::sc_module_name& name, TensixState& state) : sc_module(name), state_(state) {}

    Dispatch present(const Issue& issue) override;

private:
    Dispatch hold(const Issue& issue);
    void occupy(const Issue& issue, Cycle cycles);
    Cycle execute(const Issue& issue);
    Cycle calculate(const Issue& issue);

    TensixState& state_;
    ThreadTurns turns_;
    Cycle free_at_ = 0;
    Cycle atomics_free_at_ = 0;
};

}  // namespace tilesim
