#pragma once

#include <systemc>

#include "models/state/tensix_state.h"

namespace tilesim {

// The SFPU. It takes only what start-up code issues to put the unit in its usual state, and refuses the rest.
class VectorUnit : public sc_core::sc_module, public BackendUnit {
public:
    VectorUnit(const sc_core::sc_module_name& name, TensixState& state) : sc_module(name), state_(state) {}

    Dispatch present(const Issue& issue) override;

private:
    TensixState& state_;
};

}  // namespace tilesim
