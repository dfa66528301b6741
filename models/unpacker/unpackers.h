#pragma once

#include <systemc>
#include <vector>

#include "models/unpacker/unpacker.h"

namespace tilesim {

// Both unpackers, and what they share: the address stage, and their ports to L1 in the faster modes.
class Unpackers final : public BackendUnit, public sc_core::sc_module {
public:
    Unpackers(const sc_core::sc_module_name& name, TensixState& state);

    Dispatch present(const Issue& issue) override;

    // Adds a line to a hang report for each unpacker that is stuck.
    void add_waits(std::vector<Wait>& waits);

private:
    Cycle both_ports_free_at_ = 0;
    std::array<Unpacker, 2> unpackers_;
    Cycle address_stage_free_at_ = 0;
};

}  // namespace tilesim
