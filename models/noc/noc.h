#pragma once

#include <array>
#include <vector>

#include "models/noc/links.h"
#include "models/noc/places.h"

namespace tilesim {

// Both NoCs between the tiles' interfaces. It carries packets, and answers for every place but the live tiles.
// Tiles hand it packets in any order. It deals with each once all tiles have passed that cycle.
class Noc : public sc_core::sc_module {
public:
    Noc(const sc_core::sc_module_name& name, const ChipSpec& spec);

    // A packet is handed over at least this long before it departs.
    Cycle notice() const { return notice_; }
    // Nothing that a tile or the network does can affect another tile sooner than this.
    Cycle lookahead() const { return notice_ + latency(1); }
    Cycle latency(unsigned hops) const { return ports_ + hops * hop_; }
    Torus torus(unsigned noc) const { return {spec_.grid_size, noc}; }

    // For a packet that departs, or a response that does. Returns the first cycle in which that can affect a tile.
    Cycle send(Coordinate sender, Packet packet);

    // Does all that is due before `end`, and before any tile that it hands a packet must act.
    void advance(Cycle end);
    Cycle next_due() const { return queue_.empty() ? kNever : queue_.front().packet.due; }
    Cycle next_effect() const;  // on a tile
    size_t backlog() const { return queue_.size(); }
    Cycle last_activity() const { return now_; }

    Request::Spares spare_buffers;
    Places places;
    std::vector<Coordinate> woken;  // the tiles that have been handed packets, for their owner to clear

private:
    struct Entry {
        uint64_t rank;  // within a cycle: the sender's place, then the order of sending
        Cycle effect;
        Packet packet;
    };

    // When an initiator's earlier packets have got clear, as times of departure.
    struct Backlog {
        Cycle long_packets = 0;
        Cycle short_packets = 0;
    };

    Cycle push(unsigned sender, Packet packet);
    void later(Packet packet);
    Cycle effect_of(const Packet& packet);
    void depart(const Packet& packet);
    void arrive(Packet packet);
    void land(Packet packet);
    void depart_response(Packet packet);
    void respond(Packet packet, Cycle departure);
    void refuse(const Packet& packet);
    void hand_over(Coordinate place, Packet packet);
    Cycle latency(const Request& request, Coordinate from, Coordinate to) const;

    const ChipSpec& spec_;
    const Timing& timing_;
    Cycle notice_;
    Cycle ports_;
    Cycle hop_;
    Links links_;
    std::vector<std::array<Backlog, kNocs>> backlogs_;  // by place
    std::vector<Entry> queue_;                          // a heap
    uint64_t serial_ = 0;
    Cycle now_ = 0;
    Cycle end_ = 0;
};

}  // namespace tilesim
