#include "models/noc/dram.h"

#include <cstring>

#include "models/noc/packet.h"
#include "models/spec/timing.h"

namespace tilesim {
namespace {

// Reserving all of DRAM at once would fail under a limit on address space, which batch systems set.
constexpr uint64_t kPartBytes = 32 << 20;

}  // namespace

// Channels take turns to refresh. A card's phases are not known in advance, so they are spread evenly.
Dram::Dram(const sc_core::sc_module_name& name, const ChipSpec& spec, size_t channel)
    : sc_module(name),
      bytes_(spec.dram_channel_bytes),
      parts_(bytes_ / kPartBytes + 1),
      timing_(*spec.timing),
      refresh_phase_(timing_.dram_refresh_interval * channel / spec.dram_ports.size()),
      server_bytes_(spec.noc_version == NocVersion::Wormhole ? (bytes_ + 1) / 2 : bytes_) {
    socket.register_b_transport(this, &Dram::transport);
}

void Dram::transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& /*delay*/) {
    if (payload.get_address() > bytes_ || payload.get_data_length() > bytes_ - payload.get_address()) {
        return payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
    }
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
    if (payload.get_command() != tlm::TLM_IGNORE_COMMAND) {
        copy(payload);
    }
}

void Dram::copy(tlm::tlm_generic_payload& payload) {
    std::span<uint8_t> rest(payload.get_data_ptr(), payload.get_data_length());
    for (uint64_t address = payload.get_address(); !rest.empty();) {
        std::unique_ptr<ZeroedMemory>& part = parts_[address / kPartBytes];
        if (!part) {
            part = std::make_unique<ZeroedMemory>(kPartBytes);
        }
        uint8_t* stored = part->data() + address % kPartBytes;
        const size_t bytes = std::min(rest.size(), kPartBytes - address % kPartBytes);
        payload.is_read() ? std::memcpy(rest.data(), stored, bytes) : std::memcpy(stored, rest.data(), bytes);
        rest = rest.subspan(bytes);
        address += bytes;
    }
}

Cycle Dram::serve(Cycle arrival, Cycle midpoint, uint64_t address, uint32_t bytes, bool writes) {
    Cycle& free_at = free_at_[address < server_bytes_ ? 0 : 1];
    // A channel with other work hides its refresh behind that, and a write is acknowledged before it meets one.
    const Cycle start = arrival < free_at ? free_at : writes ? arrival : arrival + refresh_left(midpoint);
    const Cycle done = start + transfer_cycles(bytes);
    free_at = std::max(done, start + timing_.dram_request_cycles);
    if (!writes) {
        return done + transfer_cycles(std::min(bytes, timing_.dram_slow_start_bytes)) + timing_.dram_read_latency;
    }
    const Cycle received = arrival + cycles_for(bytes, timing_.noc_bytes_per_cycle);
    const Cycle buffered = done - std::min(done, transfer_cycles(timing_.dram_write_buffer_bytes));
    return std::max(received, buffered) + timing_.dram_write_latency;
}

Cycle Dram::refresh_left(Cycle cycle) const {
    const Cycle left = timing_.dram_refresh_interval - (cycle + refresh_phase_) % timing_.dram_refresh_interval;
    return left <= timing_.dram_refresh_cycles ? left : 0;
}

Cycle Dram::transfer_cycles(uint64_t bytes) const { return cycles_for(100 * bytes, timing_.dram_bytes_per_100_cycles); }

}  // namespace tilesim
