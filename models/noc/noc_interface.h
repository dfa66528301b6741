#pragma once

#include <tlm_utils/simple_initiator_socket.h>

#include <array>
#include <deque>
#include <vector>

#include "models/noc/transaction.h"
#include "models/state/tensix_state.h"

namespace tilesim {

// A tile's two NoC interface units: unicast reads and writes between its L1 and another place.
class NocInterface : public sc_core::sc_module, public RegisterBlock, private Actor {
public:
    static constexpr uint32_t kAddress = 0xFFB20000;
    static constexpr uint32_t kBytesPerNoc = 0x10000;
    static constexpr unsigned kNocs = 2;

    NocInterface(const sc_core::sc_module_name& name, Coordinate place, TensixState& state);

    Reply load(const Access& access) override;
    Reply store(const Access& access, uint32_t value) override;
    std::string describe(uint32_t address) const override;

    tlm_utils::simple_initiator_socket<NocInterface> socket{"socket"};

private:
    friend class TileState;

    using Request = std::array<uint32_t, 12>;  // the registers of one initiator

    struct Unit {
        std::array<Request, 4> requests{};
        std::array<uint32_t, 48> counters{};
        uint64_t counters_read = 0;       // no core can be polling the others
        std::array<Cycle, 4> taken_at{};  // an initiator reads as busy until its request sets out
        Cycle inbound_free_at = 0;
        Cycle outbound_free_at = 0;
        Cycle occupied_until = 0;  // in either direction
    };

    struct Transfer {
        enum class Step : uint8_t { ReadReturns, ReadLands, WriteLeaves, WriteAcknowledged };

        Cycle due;
        Cycle answered;  // when the response has arrived, if nothing is in its way
        Origin origin;
        Step step;
        bool acknowledged;
        bool legal;
        unsigned noc;
        unsigned id;
        Coordinate remote;
        uint64_t remote_address;
        uint32_t local_address;
        uint32_t bytes;
    };

    Cycle act(Cycle now) override;
    Reply poll_initiator(const Access& access, unsigned noc, unsigned initiator);
    void start(const Access& access, unsigned noc, unsigned initiator);
    Transfer decode(const Access& access, unsigned noc, const Request& request) const;
    void book(Transfer& transfer, Cycle departure, Cycle now);
    Cycle stream(const Transfer& transfer, Cycle first, Cycle& link_free_at);
    void advance(Transfer transfer, Cycle now);
    void schedule(const Transfer& transfer);
    Cycle transport(tlm::tlm_command command, const Transfer& transfer, Cycle now);
    void count(unsigned noc, unsigned counter, uint32_t by, Cycle now);
    Coordinate as_seen_on(unsigned noc, Coordinate place) const;

    Coordinate place_;
    TensixState& state_;
    std::array<Unit, kNocs> units_{};
    std::deque<Transfer> transfers_;                  // soonest first
    std::vector<std::pair<Cycle, uint32_t>> polled_;  // when each busy initiator that a core has read will be free
    NocTransaction transaction_;
};

}  // namespace tilesim
