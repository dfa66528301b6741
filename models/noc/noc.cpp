#include "models/noc/noc.h"

#include "models/spec/timing.h"

namespace tilesim {
namespace {

constexpr int kNothing = -1;

}  // namespace

Noc::Noc(const sc_core::sc_module_name& name, const ChipSpec& spec)
    : sc_module(name), spec_(spec), endpoint_at_(spec.grid_size.x * spec.grid_size.y, kNothing) {
    requests.register_b_transport(this, &Noc::transport);
}

void Noc::connect(tlm::tlm_target_socket<>& endpoint, std::span<const Coordinate> places) {
    endpoints_.bind(endpoint);
    for (const Coordinate place : places) {
        endpoint_at_.at(place.y * spec_.grid_size.x + place.x) = endpoint_count_;
    }
    ++endpoint_count_;
}

void Noc::transport(int /*initiator*/, tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    const NocRoute& route = *payload.get_extension<NocRoute>();
    if (route.to.x >= spec_.grid_size.x || route.to.y >= spec_.grid_size.y) {
        return;
    }
    const int endpoint = endpoint_at_[route.to.y * spec_.grid_size.x + route.to.x];
    if (endpoint == kNothing) {
        return;
    }
    if (payload.get_command() != tlm::TLM_IGNORE_COMMAND) {
        endpoints_[endpoint]->b_transport(payload, delay);
        return;
    }
    // The way there and the way back differ between the NoCs, but their sum does not, so each is given half.
    const Cycle both_ways = round_trip(route);
    delay += as_time(both_ways / 2);
    const sc_core::sc_time streamed =
        delay + as_time(cycles_for(payload.get_data_length(), spec_.timing->noc_bytes_per_cycle));
    endpoints_[endpoint]->b_transport(payload, delay);
    delay = std::max(delay, streamed) + as_time(both_ways - both_ways / 2);
}

// Each NoC is a torus with one-way links, so there and back is a whole lap in each dimension that differs.
Cycle Noc::round_trip(const NocRoute& route) const {
    const unsigned hops =
        (route.from.x != route.to.x ? spec_.grid_size.x : 0) + (route.from.y != route.to.y ? spec_.grid_size.y : 0);
    const Timing& timing = *spec_.timing;
    return hops * timing.noc_hop + 4 * timing.noc_interface + timing.noc_memory_latency;
}

}  // namespace tilesim
