#include "models/noc/places.h"

#include <fmt/core.h>

#include <algorithm>

#include "models/sched/register_bus.h"

namespace tilesim {

Places::Places(const sc_core::sc_module_name& name, const ChipSpec& spec)
    : sc_module(name), spec_(spec), grid_{spec.grid_size, 0}, places_(size_t{spec.grid_size.x} * spec.grid_size.y) {
    for (const Coordinate worker : spec.workers) {
        places_.at(grid_.index_of(worker)).is_worker = true;
    }
    for (const auto& ports : spec.dram_ports) {
        Dram& channel = drams_.emplace_back(fmt::format("dram{}", drams_.size()).c_str(), spec, drams_.size());
        targets_.bind(channel.socket);
        for (const Coordinate port : ports) {
            Place& place = places_.at(grid_.index_of(port));
            place.dram = &channel;
            place.socket = target_count_;
        }
        ++target_count_;
    }
}

void Places::connect(Coordinate worker, tlm::tlm_target_socket<>& socket, PacketSink& tile) {
    targets_.bind(socket);
    (*this)[worker].socket = target_count_++;
    (*this)[worker].tile = &tile;
}

void Places::plug(Coordinate place, Endpoint& endpoint) {
    if (!grid_.holds(place) || (*this)[place].is_worker || (*this)[place].dram != nullptr) {
        throw std::out_of_range(fmt::format("({}, {}) is not a free place of the grid", place.x, place.y));
    }
    (*this)[place].plugged = &endpoint;
}

Places::Range Places::range(Coordinate place, uint64_t address, uint64_t bytes) {
    if (!grid_.holds(place)) {
        return Range::NotModelled;
    }
    const Place& at = (*this)[place];
    if (at.dram != nullptr) {
        const uint64_t size = spec_.dram_channel_bytes;
        return address <= size && bytes <= size - address ? Range::Dram : Range::Outside;
    }
    if (!at.is_worker) {
        return at.plugged == nullptr ? Range::NotModelled : at.is_l1() ? Range::L1 : Range::Other;
    }
    if (address < RegisterBus::kFirstAddress) {
        return is_in_l1(address, bytes) ? Range::L1 : Range::Outside;
    }
    if (at.tile == nullptr) {
        return Range::NotModelled;
    }
    return transport(at, tlm::TLM_IGNORE_COMMAND, address, {static_cast<uint8_t*>(nullptr), bytes}) ? Range::Registers
                                                                                                    : Range::Outside;
}

bool Places::read(Coordinate place, uint64_t address, std::span<uint8_t> bytes) {
    if (!grid_.holds(place)) {
        return false;
    }
    Place& at = (*this)[place];
    if (at.is_worker && is_in_l1(address, bytes.size())) {
        std::copy_n(l1_of(at) + address, bytes.size(), bytes.data());
        return true;
    }
    return at.plugged != nullptr ? at.plugged->read(place, address, bytes)
                                 : transport(at, tlm::TLM_READ_COMMAND, address, bytes);
}

// A live tile must hear of each write, as a core may be polling.
bool Places::write(Coordinate place, uint64_t address, std::span<const uint8_t> bytes) {
    if (!grid_.holds(place)) {
        return false;
    }
    Place& at = (*this)[place];
    if (at.is_worker && at.tile == nullptr && is_in_l1(address, bytes.size())) {
        std::copy_n(bytes.data(), bytes.size(), l1_of(at) + address);
        return true;
    }
    // TLM has one pointer for both directions.
    return at.plugged != nullptr
               ? at.plugged->write(place, address, bytes)
               : transport(at, tlm::TLM_WRITE_COMMAND, address, {const_cast<uint8_t*>(bytes.data()), bytes.size()});
}

bool Places::is_in_l1(uint64_t address, uint64_t bytes) const {
    return address <= spec_.l1_bytes && bytes <= spec_.l1_bytes - address;
}

uint8_t* Places::l1_of(Place& place) {
    if (place.l1 == nullptr && place.tile == nullptr) {
        place.idle_l1 = std::make_unique<ZeroedMemory>(spec_.l1_bytes);
        place.l1 = place.idle_l1->data();
    } else if (place.l1 == nullptr) {
        tlm::tlm_dmi grant;
        tlm::tlm_generic_payload payload;
        targets_[place.socket]->get_direct_mem_ptr(payload, grant);
        place.l1 = grant.get_dmi_ptr();
    }
    return place.l1;
}

bool Places::transport(const Place& place, tlm::tlm_command command, uint64_t address, std::span<uint8_t> bytes) {
    if ((place.tile == nullptr && place.dram == nullptr) || bytes.size() > UINT32_MAX) {
        return false;
    }
    tlm::tlm_generic_payload payload;
    payload.set_command(command);
    payload.set_address(address);
    payload.set_data_ptr(bytes.data());
    payload.set_data_length(bytes.size());
    payload.set_streaming_width(bytes.size());
    sc_core::sc_time delay;
    targets_[place.socket]->b_transport(payload, delay);
    return payload.is_response_ok();
}

}  // namespace tilesim
