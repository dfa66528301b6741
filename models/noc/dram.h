#pragma once

#include <tlm_utils/passthrough_target_socket.h>

#include "models/noc/transaction.h"
#include "models/spec/chip_spec.h"
#include "models/spec/timing.h"
#include "models/state/zeroed_memory.h"

namespace tilesim {

// One DRAM channel.
class Dram : public sc_core::sc_module {
public:
    Dram(const sc_core::sc_module_name& name, const ChipSpec& spec)
        : sc_module(name), memory_(spec.dram_channel_bytes), latency_(spec.timing->dram_read_latency) {
        socket.register_b_transport(this, &Dram::transport);
    }

    tlm_utils::passthrough_target_socket<Dram> socket{"socket"};

private:
    void transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
        access_memory(payload, {memory_.data(), memory_.size()});
        delay += as_time(latency_);
    }

    ZeroedMemory memory_;
    Cycle latency_;
};

}  // namespace tilesim
