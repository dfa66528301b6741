#include "models/noc/noc.h"

#include <algorithm>

#include "models/noc/atomics.h"
#include "models/spec/timing.h"

namespace tilesim {
namespace {

using Step = Packet::Step;
using Kind = Request::Kind;

constexpr unsigned kSerialBits = 48;
constexpr unsigned kNetworkRank = 0xffff;

constexpr auto kIsLater = [](const auto& a, const auto& b) {
    return a.packet.due != b.packet.due ? a.packet.due > b.packet.due : a.rank > b.rank;
};

}  // namespace

Noc::Noc(const sc_core::sc_module_name& name, const ChipSpec& spec)
    : sc_module(name),
      places("places", spec),
      spec_(spec),
      timing_(*spec.timing),
      notice_(std::min(timing_.noc_command_cycles, timing_.noc_memory_latency)),
      ports_(Cycle{2} * timing_.noc_interface),
      hop_(timing_.noc_hop),
      links_(spec.grid_size, timing_),
      backlogs_(size_t{spec.grid_size.x} * spec.grid_size.y) {}

[[gnu::always_inline]] inline Cycle Noc::latency(const Request& request, Coordinate from, Coordinate to) const {
    return latency(std::max(torus(request.noc).hops(from, to), 1U));
}

Cycle Noc::send(Coordinate sender, Packet packet) { return push(torus(0).index_of(sender), std::move(packet)); }

void Noc::later(Packet packet) { push(kNetworkRank, std::move(packet)); }

Cycle Noc::push(unsigned sender, Packet packet) {
    const Cycle effect = effect_of(packet);
    queue_.push_back({uint64_t{sender} << kSerialBits | serial_++, effect, std::move(packet)});
    std::push_heap(queue_.begin(), queue_.end(), kIsLater);
    return effect;
}

// Other traffic can only delay a packet, so its way without any gives a bound.
Cycle Noc::effect_of(const Packet& packet) {
    const Request& request = *packet.request;
    if (request.broadcast) {
        return packet.due + lookahead();
    }
    const Cycle back =
        std::min(latency(request, packet.at, request.reply_to), latency(request, packet.at, request.initiator));
    if (packet.step != Step::Departs) {
        return packet.due + notice_ + back;
    }
    const Cycle arrival = packet.time + latency(request, request.initiator, packet.at);
    return places[packet.at].tile != nullptr ? arrival : arrival + back;
}

Cycle Noc::next_effect() const {
    constexpr size_t kFew = 64;
    if (queue_.size() > kFew) {
        return next_due() + lookahead();
    }
    Cycle first = kNever;
    for (const Entry& entry : queue_) {
        first = std::min(first, entry.effect);
    }
    return first;
}

void Noc::advance(Cycle end) {
    for (end_ = end; next_due() < end_;) {
        std::pop_heap(queue_.begin(), queue_.end(), kIsLater);
        Packet packet = std::move(queue_.back().packet);
        queue_.pop_back();
        now_ = packet.due;
        switch (packet.step) {
            case Step::Departs: depart(packet); break;
            case Step::Arrives: arrive(std::move(packet)); break;
            case Step::Lands: land(std::move(packet)); break;
            default: depart_response(std::move(packet));
        }
    }
}

// A packet of one flit slips between those of other initiators, but passes none of its own.
void Noc::depart(const Packet& packet) {
    const Request& request = *packet.request;
    const Torus grid = torus(request.noc);
    const bool is_short = request.kind == Kind::Read || request.flits == 1;
    Backlog& backlog = backlogs_[grid.index_of(request.initiator)][request.noc];
    const Cycle behind = std::max(backlog.short_packets, is_short ? backlog.long_packets : 0);
    const Cycle departure = std::max(packet.time, request.keeps_order ? behind : 0);
    const Links::Trip trip{request.noc, request.initiator, packet.at, departure + timing_.noc_interface,
                           is_short ? 0 : request.flits};
    Cycle delay = departure - packet.time;
    const auto reach = [&](Coordinate place, Cycle head, unsigned hops) {
        delay = std::max(delay, head + timing_.noc_interface - latency(hops) - packet.time);
        Packet arriving{head + timing_.noc_interface, Step::Arrives, place, packet.request};
        places[place].tile != nullptr ? hand_over(place, std::move(arriving)) : later(std::move(arriving));
    };
    if (request.broadcast) {
        const Rectangle& area = *request.broadcast;
        links_.spread(trip, area, now_, [&](Coordinate place, Cycle head) {
            if (places[place].is_worker && place != request.initiator) {
                reach(place, head, grid.hops(request.initiator, area, place));
            }
        });
    } else {
        const unsigned hops = grid.hops(request.initiator, packet.at);
        reach(packet.at, is_short ? trip.head + hops * hop_ : links_.carry(trip, request.initiator, now_), hops);
    }
    if (delay == 0) {
        return;
    }
    const Cycle clear = packet.time + delay + (is_short ? 1 : request.flits);
    Cycle& kept = is_short ? backlog.short_packets : backlog.long_packets;
    kept = std::max(kept, clear);
    hand_over(request.initiator, {effect_of(packet), Step::HeldUp, packet.at, packet.request, clear});
}

void Noc::arrive(Packet packet) {
    const Request& request = *packet.request;
    Places::Place& place = places[packet.at];
    const bool reads = request.kind == Kind::Read;
    Cycle received = now_ + request.flits;
    if (request.kind == Kind::Atomic) {
        received = std::max(received, place.atomics_free_at);
        place.atomics_free_at = received + timing_.noc_atomic_cycles;
    }
    Cycle served = received;
    if (place.dram != nullptr) {
        const Cycle there = latency(request, request.initiator, packet.at);
        const Cycle both_ways = there + latency(request, packet.at, request.initiator) + timing_.noc_memory_latency;
        served = std::max(
            served, place.dram->serve(now_, now_ - there + both_ways / 2, request.address, request.bytes, !reads));
    } else if (!place.is_l1()) {
        served += timing_.noc_endpoint_latency;
    }
    if (!reads) {
        later({received, Step::Lands, packet.at, std::move(packet.request), served});
        return;
    }
    const Cycle departure = served - request.flits + timing_.noc_memory_latency;
    respond(std::move(packet), departure);
}

void Noc::land(Packet packet) {
    const Request& request = *packet.request;
    if (request.is_abandoned()) {
        return;
    }
    bool answers = true;
    Cycle departure = packet.time + timing_.noc_memory_latency;
    if (request.kind == Kind::Atomic) {
        std::array<uint8_t, kAtomicBytes> line{};
        answers = places.read(packet.at, request.address & -uint64_t{kAtomicBytes}, line);
        packet.result = apply_atomic(request, line.data());
        answers = answers && places.write(packet.at, request.address & -uint64_t{kAtomicBytes}, line);
        departure += timing_.noc_atomic_cycles;
    } else {
        for_each_run(request, [&](uint32_t offset, uint32_t bytes) {
            answers &= places.write(packet.at, request.address + offset, request.payload().subspan(offset, bytes));
        });
        if (request.header_address) {
            answers &= places.write(packet.at, *request.header_address, request.header());
        }
    }
    if (!answers) {
        refuse(packet);
    }
    if (request.is_acknowledged) {
        respond(std::move(packet), departure);
    }
}

// Only data takes links, so an acknowledgement need not wait for its time.
void Noc::respond(Packet packet, Cycle departure) {
    packet.step = Step::ResponseDeparts;
    packet.time = departure;
    packet.due = departure - notice_;
    packet.request->kind == Kind::Read&& packet.due > now_ ? later(std::move(packet))
                                                           : depart_response(std::move(packet));
}

void Noc::depart_response(Packet packet) {
    Request& request = *packet.request;
    const Coordinate to = request.reply_to;
    if (request.kind == Kind::Read && places[packet.at].tile == nullptr &&
        !places.read(packet.at, request.address, request.buffer())) {
        std::ranges::fill(request.buffer(), 0);
        refuse(packet);
    }
    packet.step = Step::ResponseArrives;
    if (request.kind == Kind::Read && request.flits > 1 && packet.at != to) {
        const Links::Trip trip{request.noc, packet.at, to, packet.time + timing_.noc_interface, request.flits};
        packet.due = links_.carry(trip, request.initiator, now_) + timing_.noc_interface;
    } else {
        packet.due = packet.time + latency(request, packet.at, to);
    }
    hand_over(to, std::move(packet));
}

void Noc::refuse(const Packet& packet) {
    const Request& request = *packet.request;
    hand_over(request.initiator, {now_ + notice_ + latency(request, packet.at, request.initiator), Step::Refused,
                                  packet.at, packet.request});
}

void Noc::hand_over(Coordinate place, Packet packet) {
    end_ = std::min(end_, packet.due);
    woken.push_back(place);
    places[place].tile->receive(std::move(packet));
}

}  // namespace tilesim
