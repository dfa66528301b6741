#pragma once

#include <tlm_utils/multi_passthrough_initiator_socket.h>

#include <deque>
#include <vector>

#include "models/noc/dram.h"
#include "models/noc/endpoint.h"
#include "models/noc/packet.h"

namespace tilesim {

// What lies at each place of the grid, and access to it that takes no time.
class Places : public sc_core::sc_module {
public:
    struct Place {
        bool is_l1() const { return is_worker || (plugged != nullptr && plugged->is_l1()); }

        bool is_worker = false;
        PacketSink* tile = nullptr;  // of a live worker
        Dram* dram = nullptr;
        Endpoint* plugged = nullptr;
        int socket = 0;
        uint8_t* l1 = nullptr;                  // once it has been needed
        std::unique_ptr<ZeroedMemory> idle_l1;  // a worker that is not live has nothing else
        Cycle atomics_free_at = 0;
    };

    // What an address range is, as far as can be known before a request gets there.
    enum class Range : uint8_t { NotModelled, Outside, L1, Registers, Dram, Other };

    Places(const sc_core::sc_module_name& name, const ChipSpec& spec);

    void connect(Coordinate worker, tlm::tlm_target_socket<>& socket, PacketSink& tile);
    void plug(Coordinate place, Endpoint& endpoint);

    Place& operator[](Coordinate place) { return places_[grid_.index_of(place)]; }
    Range range(Coordinate place, uint64_t address, uint64_t bytes);

    // Each says whether anything lies there.
    bool read(Coordinate place, uint64_t address, std::span<uint8_t> bytes);
    bool write(Coordinate place, uint64_t address, std::span<const uint8_t> bytes);

private:
    bool is_in_l1(uint64_t address, uint64_t bytes) const;
    uint8_t* l1_of(Place& place);
    bool transport(const Place& place, tlm::tlm_command command, uint64_t address, std::span<uint8_t> bytes);

    const ChipSpec& spec_;
    Torus grid_;
    std::vector<Place> places_;
    std::deque<Dram> drams_;
    tlm_utils::multi_passthrough_initiator_socket_optional<Places> targets_{"targets"};
    int target_count_ = 0;
};

}  // namespace tilesim
