#pragma once

#include <tlm_utils/passthrough_target_socket.h>

#include <memory>
#include <vector>

#include "models/noc/transaction.h"
#include "models/spec/chip_spec.h"
#include "models/state/zeroed_memory.h"

namespace tilesim {

// One DRAM channel. It serves requests in the order in which they were booked.
class Dram : public sc_core::sc_module {
public:
    Dram(const sc_core::sc_module_name& name, const ChipSpec& spec, size_t channel);

    tlm_utils::passthrough_target_socket<Dram> socket{"socket"};

private:
    void transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
    void copy(tlm::tlm_generic_payload& payload);
    Cycle serve(Cycle arrival, uint32_t bytes, bool writes);
    Cycle past_refresh(Cycle cycle) const;
    Cycle transfer_cycles(uint64_t bytes) const;

    uint64_t bytes_;
    std::vector<std::unique_ptr<ZeroedMemory>> parts_;  // made at the first access
    const Timing& timing_;
    Cycle refresh_phase_;
    Cycle free_at_ = 0;
};

}  // namespace tilesim
