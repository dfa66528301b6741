#include "models/noc/idle_workers.h"

#include "models/sched/register_bus.h"

namespace tilesim {

IdleWorkers::IdleWorkers(const sc_core::sc_module_name& name, const ChipSpec& spec) : sc_module(name), spec_(spec) {
    socket.register_b_transport(this, &IdleWorkers::transport);
}

std::vector<Coordinate> IdleWorkers::places() const {
    std::vector<Coordinate> places = spec_.workers;
    std::erase(places, spec_.worker);
    return places;
}

void IdleWorkers::transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& /*delay*/) {
    if (payload.get_address() < RegisterBus::kFirstAddress) {
        const Coordinate place = payload.get_extension<NocRoute>()->to;
        const ZeroedMemory& l1 = memories_.try_emplace({place.x, place.y}, spec_.l1_bytes).first->second;
        access_memory(payload, {l1.data(), l1.size()});
    }
}

}  // namespace tilesim
