#pragma once

#include <tlm_utils/passthrough_target_socket.h>

#include <array>
#include <memory>
#include <vector>

#include "models/noc/transaction.h"
#include "models/spec/chip_spec.h"
#include "models/state/zeroed_memory.h"

namespace tilesim {

// One DRAM channel. It serves requests in the order in which they arrive.
class Dram : public sc_core::sc_module {
public:
    Dram(const sc_core::sc_module_name& name, const ChipSpec& spec, size_t channel);

    // Returns when the end of the response leaves. A read meets a refresh if `midpoint`, the middle of its round trip,
    // lies in one: the phases are unknown, so they are taken to be the same for both NoCs.
    Cycle serve(Cycle arrival, Cycle midpoint, uint64_t address, uint32_t bytes, bool writes);

    tlm_utils::passthrough_target_socket<Dram> socket{"socket"};

private:
    void transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
    void copy(tlm::tlm_generic_payload& payload);
    Cycle refresh_left(Cycle cycle) const;
    Cycle transfer_cycles(uint64_t bytes) const;

    uint64_t bytes_;
    std::vector<std::unique_ptr<ZeroedMemory>> parts_;  // made at the first access
    const Timing& timing_;
    Cycle refresh_phase_;
    uint64_t server_bytes_;  // on Wormhole, each half is a GDDR6 channel of its own
    std::array<Cycle, 2> free_at_{};
};

}  // namespace tilesim
