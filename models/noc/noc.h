#pragma once

#include <tlm_utils/multi_passthrough_initiator_socket.h>
#include <tlm_utils/multi_passthrough_target_socket.h>

#include <vector>

#include "models/noc/transaction.h"
#include "models/spec/chip_spec.h"

namespace tilesim {

// Both NoCs' routers. It delivers a transaction to its place, and adds the time there and back to a booking.
// A place with nothing behind it answers TLM_INCOMPLETE_RESPONSE.
class Noc : public sc_core::sc_module {
public:
    Noc(const sc_core::sc_module_name& name, const ChipSpec& spec);

    void connect(tlm::tlm_target_socket<>& endpoint, std::span<const Coordinate> places);

    tlm_utils::multi_passthrough_target_socket<Noc> requests{"requests"};

private:
    void transport(int initiator, tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
    Cycle round_trip(const NocRoute& route) const;

    const ChipSpec& spec_;
    tlm_utils::multi_passthrough_initiator_socket<Noc> endpoints_{"endpoints"};
    int endpoint_count_ = 0;
    std::vector<int> endpoint_at_;  // by place, row after row
};

}  // namespace tilesim
