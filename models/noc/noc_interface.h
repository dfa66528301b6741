#pragma once

#include <array>
#include <deque>
#include <memory>
#include <systemc>
#include <vector>

#include "models/noc/niu_registers.h"
#include "models/noc/packet.h"
#include "models/state/tensix_state.h"

namespace tilesim {

class FlowStep;
class Noc;

// A tile's two NoC interface units. They send the cores' requests, and serve those of other tiles.
class NocInterface : public sc_core::sc_module, public RegisterBlock, public PacketSink, private Actor {
public:
    static constexpr uint32_t kAddress = 0xFFB20000;
    static constexpr uint32_t kBytesPerNoc = 0x10000;

    NocInterface(const sc_core::sc_module_name& name, Coordinate place, TensixState& state, Noc& noc);

    Reply load(const Access& access) override;
    Reply store(const Access& access, uint32_t value) override;
    std::string describe(uint32_t address) const override;
    void receive(Packet packet) override;

    bool has_packets() const { return !queue_.empty(); }

private:
    friend class TileState;

    // What the requests of a linked transaction must share.
    struct Transaction {
        Coordinate start;
        Coordinate end;
        uint32_t control;

        bool operator==(const Transaction&) const = default;
    };

    struct Unit {
        niu::Registers registers;
        uint64_t counters_read = 0;                       // no core can be polling the others
        std::array<Cycle, niu::kInitiators> taken_at{};   // an initiator reads as busy until its request sets out
        std::vector<std::pair<Cycle, unsigned>> waiting;  // in the FIFOs: until when, and in whose
        std::optional<Transaction> open;
        Cycle inbound_free_at = 0;
        Cycle outbound_free_at = 0;
        Cycle writes_landed_at = 0;
        Cycle occupied_until = 0;  // in either direction
    };

    struct Queued {
        Queued(uint64_t rank, Packet&& waiting) : order(rank), packet(std::move(waiting)) {}

        uint64_t order;  // by cycle, then the network's packets before this tile's own
        Packet packet;
    };

    // Registers, in noc_interface.cpp.
    std::optional<Reply> load_status(const Access& access, unsigned noc, uint32_t offset);
    void store_config(const Access& access, unsigned noc, unsigned word, uint32_t value);
    bool is_busy(const Access& access, unsigned noc, unsigned initiator);
    bool uses_fifos(unsigned noc) const;
    unsigned waiting_in(unsigned noc, unsigned initiator, Cycle now);
    void count(const Request& request, unsigned counter, uint32_t by, Cycle now);
    void count_pair(const Request& request, unsigned counter, uint32_t by, Cycle now);

    // From a command to its requests, in commands.cpp.
    void start(const Access& access, unsigned noc, unsigned initiator);
    RequestPtr decode(const Access& access, unsigned noc, niu::Registers::Initiator& words);
    void decode_length(Request& request, const niu::Registers::Initiator& words) const;
    Coordinate place_in(unsigned noc, uint32_t bits) const;
    void check(Request& request, uint32_t control);
    void check_receivers(Request& request);
    bool follows_link(const Request& request, uint32_t control);
    std::vector<Coordinate> receivers(const Request& request) const;
    void report(const Request& request, Rule rule, Cycle now) const;

    // The life of a packet, in transfers.cpp.
    Cycle launch(RequestPtr request, Cycle reservation);
    Cycle act(Cycle now) override;
    void schedule(Packet packet, bool is_own = true);
    void send(Packet packet, Cycle now);
    Cycle stream(const Request& request, Cycle first, Cycle& port_free_at);
    void leave(const Packet& packet);
    void arrive(Packet packet);
    void land(Packet packet);
    uint32_t apply(const Request& request, Cycle now);
    void serve_read(Packet packet);
    void fetch(Request& request, Cycle now);
    void finish(const Packet& packet);

    // What observers are told, in noc_events.cpp.
    std::unique_ptr<FlowStep> open_sending(const Request& request, Cycle now) const;
    std::unique_ptr<FlowStep> open_landing(const Request& request, Cycle now) const;
    std::unique_ptr<FlowStep> open_serving(const Request& request, Cycle now) const;
    std::unique_ptr<FlowStep> open_response(const Request& request, Cycle now) const;
    void announce(const Request& request, Cycle now) const;

    Coordinate place_;
    TensixState& state_;
    Noc& noc_;
    const niu::Layout& layout_;
    std::array<Unit, kNocs> units_;
    Cycle atomics_free_at_ = 0;
    std::deque<Queued> queue_;                        // soonest first
    std::vector<std::pair<Cycle, uint32_t>> polled_;  // when each busy initiator that a core has read will be free
};

}  // namespace tilesim
