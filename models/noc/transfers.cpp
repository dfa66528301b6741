// The life of a packet in a NocInterface: that of the tile which sends it, and that of the tile which serves it.
#include <bit>

#include "models/noc/atomics.h"
#include "models/noc/noc.h"
#include "models/noc/noc_interface.h"
#include "models/noc/tile_memory.h"
#include "models/spec/grid.h"
#include "models/spec/timing.h"
#include "models/state/flow_step.h"

namespace tilesim {
namespace {

using namespace niu;
using Kind = Request::Kind;
using Step = Packet::Step;

constexpr uint32_t kMinusOne = ~0U;

bool stays_in_tile(const Request& request) { return !request.is_legal || (request.loops_back && !request.broadcast); }

}  // namespace

[[gnu::always_inline]] inline void NocInterface::count(const Request& request, unsigned counter, uint32_t by,
                                                       Cycle now) {
    Unit& unit = units_[request.noc];
    uint32_t& value = unit.registers.counters[counter];
    value += by;
    if (counter - kOutstandingById < 2 * kIds) {
        value &= 0xff;
        unit.registers.returned_to_zero |= (value == 0 && by == ~0U && counter < kOutgoingById ? 1U : 0) << request.id;
    }
    if ((unit.counters_read >> counter & 1) != 0) {
        state_.write_watch.written(kAddress + request.noc * kBytesPerNoc + kCountersOffset + 4 * counter, 4, now);
    }
}

[[gnu::always_inline]] inline void NocInterface::count_pair(const Request& request, unsigned counter, uint32_t by,
                                                            Cycle now) {
    count(request, counter + (request.is_acknowledged ? 0 : 1), by, now);
}

// Returns when the request sets out.
Cycle NocInterface::launch(RequestPtr made, Cycle reservation) {
    Request& request = *made;
    const Timing& timing = state_.timing;
    Unit& unit = units_[request.noc];
    const Cycle now = request.started;
    const Cycle taken = std::max(now + timing.noc_command_cycles, request.keeps_order ? unit.outbound_free_at : 0);
    const Cycle departure = taken + reservation;
    request.bytes = request.is_legal ? request.bytes : std::min(request.bytes, state_.spec.noc_max_transfer_bytes);
    request.flits = cycles_for(request.bytes, timing.noc_bytes_per_cycle);
    count(request, kCommandsAccepted, 1, now);
    count(request, kOutstandingById + request.id, request.is_acknowledged ? 1 : 0, now);
    if (request.kind == Kind::Read) {
        count(request, kReadsStarted, 1, now);
        count(request, kReadsSent, 1, now);
    } else {
        if (request.kind == Kind::Atomic) {
            count(request, kAtomicsStarted, request.is_acknowledged ? 1 : 0, now);
        } else {
            count_pair(request, kWritesStartedPair, 1, now);
        }
        count(request, kOutgoingById + request.id, request.kind == Kind::Write ? 1 : 0, now);
        schedule({stream(request, departure, unit.outbound_free_at), Step::Leaves, place_, made});
    }
    if (!stays_in_tile(request)) {
        send({departure - noc_.notice(), Step::Departs, request.target, std::move(made), departure}, now);
    } else if (request.kind == Kind::Read && request.is_legal && request.reply_to != place_) {
        schedule({departure + noc_.latency(0), Step::Arrives, place_, std::move(made)});
    } else if (request.kind == Kind::Read) {
        const Cycle way = request.is_legal ? 2 * noc_.latency(0) + timing.noc_memory_latency : 0;
        schedule({departure + way, Step::ResponseArrives, place_, std::move(made)});
    }
    return taken;
}

void NocInterface::receive(Packet packet) { schedule(std::move(packet), false); }

void NocInterface::schedule(Packet packet, bool is_own) {
    const uint64_t order = 2 * packet.due + (is_own ? 1 : 0);
    wake(packet.due);
    if (queue_.empty() || queue_.back().order <= order) {
        queue_.emplace_back(order, std::move(packet));
    } else {
        queue_.emplace(std::ranges::upper_bound(queue_, order, {}, &Queued::order), order, std::move(packet));
    }
}

// A packet that must wait stays here, as it has yet to read its data or to take its links.
void NocInterface::send(Packet packet, Cycle now) {
    if (packet.due > now && (packet.step == Step::Departs || packet.request->kind == Kind::Read)) {
        return schedule(std::move(packet));
    }
    scheduler().yield_after(noc_.send(place_, std::move(packet)) - 1);
}

Cycle NocInterface::act(Cycle now) {
    while (!queue_.empty() && queue_.front().packet.due <= now) {
        Packet packet = std::move(queue_.front().packet);
        queue_.pop_front();
        const Request& request = *packet.request;
        Unit& unit = units_[request.noc];
        switch (packet.step) {
            case Step::Departs: send(std::move(packet), now); break;
            case Step::Leaves: leave(packet); break;
            case Step::HeldUp: unit.outbound_free_at = std::max(unit.outbound_free_at, packet.time); break;
            case Step::Arrives: arrive(std::move(packet)); break;
            case Step::Lands: land(std::move(packet)); break;
            case Step::Refused: report(request, Rule::NocBadRequest, now); break;
            case Step::ResponseDeparts: serve_read(std::move(packet)); break;
            case Step::ResponseArrives:
                if (request.kind == Kind::Read) {
                    packet.due = stream(request, now, unit.inbound_free_at);
                    packet.step = Step::ResponseLands;
                    schedule(std::move(packet));
                    break;
                }
                [[fallthrough]];
            case Step::ResponseLands: finish(packet);
        }
    }
    while (!polled_.empty() && polled_.front().first <= now) {
        state_.write_watch.written(polled_.front().second, 4, now);
        polled_.erase(polled_.begin());
    }
    return std::min(queue_.empty() ? kNever : queue_.front().packet.due,
                    polled_.empty() ? kNever : polled_.front().first);
}

// Passes a request's data between L1 and a link, no earlier than `first`. Returns when the last flit has passed.
Cycle NocInterface::stream(const Request& request, Cycle first, Cycle& port_free_at) {
    const Timing& timing = state_.timing;
    const Cycle from = std::max(first, port_free_at);
    const Cycle until = from + request.flits;
    const uint32_t rate = request.broadcast ? timing.noc_broadcast_bytes_per_cycle : timing.noc_stream_bytes_per_cycle;
    const bool is_local = request.loops_back && !request.broadcast;
    port_free_at = std::max(until + timing.noc_packet_gap, is_local ? 0 : from + request.bytes / rate);
    state_.l1_traffic.add(from, until);
    Cycle& occupied_until = units_[request.noc].occupied_until;
    if (request.initiator == place_ && until > occupied_until) {
        const Engine engine = request.noc == 0 ? Engine::Noc0 : Engine::Noc1;
        state_.events.emit(EngineOccupied{request.origin, engine, std::max(from, occupied_until), until});
        occupied_until = until;
    }
    return until;
}

// What is bound for this tile itself lands at once.
void NocInterface::leave(const Packet& packet) {
    Request& request = *packet.request;
    const Cycle now = packet.due;
    uint32_t result = 0;
    if (request.is_legal) {
        const OpenStep step = state_.events.wants(interest::kNocFlow) ? open_sending(request, now) : nullptr;
        if (request.kind == Kind::Write) {
            read_tile(state_, request.local_address, request.buffer(), now);
        } else {
            for (uint32_t byte = 0; byte < request.bytes; ++byte) {
                request.buffer()[byte] = request.operand >> byte % 4 * 8;
            }
        }
        result = request.loops_back ? apply(request, now) : 0;
        announce(request, now);
    }
    if (request.kind == Kind::Atomic) {
        count_pair(request, kAtomicsSentPair, 1, now);
    } else {
        count_pair(request, kWritesSentPair, 1, now);
    }
    if (request.kind == Kind::Write) {
        count_pair(request, kWriteFlitsSentPair, request.flits, now);
        count(request, kOutgoingById + request.id, kMinusOne, now);
    }
    if (request.is_acknowledged && !request.is_legal) {
        schedule({now, Step::ResponseArrives, place_, packet.request});
    } else if (request.is_acknowledged && request.loops_back) {
        const Timing& timing = state_.timing;
        const Cycle work = timing.noc_memory_latency + (request.kind == Kind::Atomic ? timing.noc_atomic_cycles : 0);
        const Cycle departure = now + noc_.latency(0) + work;
        request.reply_to == place_
            ? schedule({departure + noc_.latency(0), Step::ResponseArrives, place_, packet.request, 0, result})
            : send({now, Step::ResponseDeparts, place_, packet.request, departure, result}, now);
    }
}

void NocInterface::arrive(Packet packet) {
    const Request& request = *packet.request;
    const Timing& timing = state_.timing;
    const Cycle now = packet.due;
    Unit& unit = units_[request.noc];
    if (request.kind == Kind::Read) {
        const Cycle ready = std::max(now + timing.noc_memory_latency, unit.writes_landed_at + noc_.notice());
        packet.time = stream(request, ready, unit.outbound_free_at) - request.flits;
        packet.due = packet.time - noc_.notice();
        packet.step = Step::ResponseDeparts;
        return schedule(std::move(packet));
    }
    const Coordinate self = as_seen_on(state_.spec, request.noc, place_);
    const auto& config = unit.registers.config;
    if (request.broadcast &&
        ((uint64_t{config[kDeafColumns]} >> self.x | uint64_t{config[kDeafRows]} >> self.y) & 1) != 0) {
        return;
    }
    const bool is_atomic = request.kind == Kind::Atomic;
    const Cycle received = stream(request, std::max(now, is_atomic ? atomics_free_at_ : 0), unit.inbound_free_at);
    if (is_atomic) {
        atomics_free_at_ = received - request.flits + timing.noc_atomic_cycles;
    }
    packet.due = unit.writes_landed_at = received + timing.noc_memory_latency;
    packet.step = Step::Lands;
    if (request.is_acknowledged && !is_atomic) {
        send({packet.due - noc_.notice(), Step::ResponseDeparts, place_, packet.request, packet.due}, now);
    }
    schedule(std::move(packet));
}

void NocInterface::land(Packet packet) {
    const Request& request = *packet.request;
    if (request.is_abandoned()) {
        return;
    }
    const Cycle now = packet.due;
    const bool is_atomic = request.kind == Kind::Atomic;
    {
        const OpenStep step = state_.events.wants(interest::kNocFlow) ? open_landing(request, now) : nullptr;
        packet.result = apply(request, now);
    }
    state_.events.emit(NocArrived{now, request.initiator, request.origin, request.started,
                                  static_cast<uint32_t>(request.address), request.bytes, request.noc, is_atomic});
    if (is_atomic && request.is_acknowledged) {
        packet.step = Step::ResponseDeparts;
        packet.time = now + std::max<Cycle>(state_.timing.noc_atomic_cycles, noc_.notice());
        send(std::move(packet), now);
    }
}

// Carries out a write or an atomic in this tile, and returns an atomic's result.
uint32_t NocInterface::apply(const Request& request, Cycle now) {
    const uint32_t answers = request.is_acknowledged ? 1 : 0;
    if (request.kind == Kind::Atomic) {
        count(request, kRequestsAccepted, 1, now);
        count_pair(request, kAtomicsReceivedPair, 1, now);
        count(request, kAtomicAnswersSent, answers, now);
        const uint32_t line = request.address & -kAtomicBytes;
        state_.write_watch.written(line, kAtomicBytes, now);
        return apply_atomic(request, state_.l1.data() + line);
    }
    count_pair(request, kWritesArrivingPair, 1, now);
    count_pair(request, kWritesReceivedPair, 1, now);
    count_pair(request, kWriteFlitsReceivedPair, request.flits, now);
    count(request, kAcknowledgementsSent, answers, now);
    for_each_run(request, [&](uint32_t offset, uint32_t bytes) {
        write_tile(state_, request.address + offset, request.payload().subspan(offset, bytes), now);
    });
    if (request.header_address) {
        write_tile(state_, *request.header_address, request.header(), now);
    }
    return 0;
}

void NocInterface::serve_read(Packet packet) {
    const Cycle now = packet.due;
    const OpenStep step = state_.events.wants(interest::kNocFlow) ? open_serving(*packet.request, now) : nullptr;
    fetch(*packet.request, now);
    send(std::move(packet), now);
}

void NocInterface::fetch(Request& request, Cycle now) {
    read_tile(state_, request.address, request.buffer(), now);
    count(request, kRequestsAccepted, 1, now);
    count(request, kReadsReceived, 1, now);
    count(request, kReadAnswersSent, 1, now);
    count(request, kReadFlitsSent, request.flits, now);
}

void NocInterface::finish(const Packet& packet) {
    Request& request = *packet.request;
    const Cycle now = packet.due;
    const bool reads = request.kind == Kind::Read;
    if (request.is_legal && (reads || request.kind == Kind::Atomic)) {
        const OpenStep step = state_.events.wants(interest::kNocFlow) ? open_response(request, now) : nullptr;
        if (reads && packet.at == place_ && request.initiator == place_) {
            fetch(request, now);
        }
        const auto result = std::bit_cast<std::array<uint8_t, 4>>(packet.result);
        write_tile(state_, request.local_address, reads ? request.payload() : std::span<const uint8_t>(result), now);
        if (reads) {
            announce(request, now);
        }
    }
    count(request,
          reads                          ? kReadsAnswered
          : request.kind == Kind::Atomic ? kAtomicsAnswered
                                         : kWritesAcknowledged,
          1, now);
    count(request, kReadFlitsReceived, reads ? request.flits : 0, now);
    count(request, kOutstandingById + request.id, kMinusOne, now);
}

}  // namespace tilesim
