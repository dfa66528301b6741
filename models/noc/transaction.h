#pragma once

#include <span>
#include <tlm>

#include "models/spec/basics.h"

// How tiles, the NoC and DRAM talk over TLM-2.0. One tick of SystemC time is one cycle.
namespace tilesim {

inline sc_core::sc_time as_time(Cycle cycles) { return sc_core::sc_time::from_value(cycles); }
inline Cycle kernel_cycle() { return sc_core::sc_time_stamp().value(); }

// Says where on the grid a transaction goes. The payload's address lies within that place.
struct NocRoute : tlm::tlm_extension<NocRoute> {
    Coordinate from;
    Coordinate to;
    bool writes = false;   // of a transaction that only books its time
    bool is_dram = false;  // the answer says so

    tlm::tlm_extension_base* clone() const override { return new NocRoute(*this); }
    void copy_from(const tlm::tlm_extension_base& other) override { *this = static_cast<const NocRoute&>(other); }
};

// A reusable payload with its route. TLM_IGNORE_COMMAND moves nothing, and books a transfer's time: its delay goes in
// as the time at which the request sets out, and comes back as that at which the response has arrived in full.
class NocTransaction {
public:
    NocTransaction() { payload.set_extension(&route); }
    NocTransaction(const NocTransaction&) = delete;
    NocTransaction& operator=(const NocTransaction&) = delete;
    ~NocTransaction() { payload.clear_extension(&route); }

    tlm::tlm_generic_payload& prepare(tlm::tlm_command command, Coordinate to, uint64_t address,
                                      std::span<uint8_t> bytes) {
        route.to = to;
        route.is_dram = false;
        payload.set_command(command);
        payload.set_address(address);
        payload.set_data_ptr(bytes.data());
        payload.set_data_length(bytes.size());
        payload.set_streaming_width(bytes.size());
        payload.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
        return payload;
    }

    NocRoute route;
    tlm::tlm_generic_payload payload;
};

inline Cycle cycles_for(uint64_t amount, uint32_t per_cycle) { return (amount + per_cycle - 1) / per_cycle; }

// Carries out a transaction on plain memory, and says whether it lay inside.
bool access_memory(tlm::tlm_generic_payload& payload, std::span<uint8_t> memory);

}  // namespace tilesim
