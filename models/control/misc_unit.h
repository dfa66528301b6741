#pragma once

#include <systemc>

#include "models/state/tensix_state.h"

namespace tilesim {

// Sets the unpackers' and the packer's address counters. It takes one instruction from each thread in every cycle.
class MiscUnit : public BackendUnit, public sc_core::sc_module {
public:
    MiscUnit(const sc_core::sc_module_name& name, TensixState& state) : sc_module(name), state_(state) {}

    Dispatch present(const Issue& issue) override;

private:
    TensixState& state_;
};

}  // namespace tilesim
