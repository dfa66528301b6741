#pragma once

#include <tlm_utils/passthrough_target_socket.h>

#include <map>
#include <vector>

#include "models/noc/transaction.h"
#include "models/spec/chip_spec.h"
#include "models/state/zeroed_memory.h"

namespace tilesim {

// The Tensix tiles that run nothing. Each one's L1 is plain memory, and its registers do not answer.
class IdleWorkers : public sc_core::sc_module {
public:
    IdleWorkers(const sc_core::sc_module_name& name, const ChipSpec& spec);

    std::vector<Coordinate> places() const;

    tlm_utils::passthrough_target_socket<IdleWorkers> socket{"socket"};

private:
    void transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);

    const ChipSpec& spec_;
    std::map<std::pair<uint8_t, uint8_t>, ZeroedMemory> memories_;  // of the tiles that have been accessed
};

}  // namespace tilesim
