#include "models/noc/noc_interface.h"

#include <fmt/core.h>

#include "models/events/unmodelled.h"
#include "models/spec/timing.h"
#include "models/state/memory_flow.h"

namespace tilesim {
namespace {

// Words of a request initiator. An address takes three: low half, high half and coordinates.
enum Word : unsigned { kSource = 0, kDestination = 3, kTag = 6, kControl = 7, kLength = 8, kStart = 16, kNodeId = 17 };
constexpr uint32_t kInitiatorBytes = 0x800;
constexpr uint32_t kCountersOffset = 0x200;
constexpr uint32_t kLogicalIdOffset = 0x148;

enum Control : uint32_t { kWrite = 1 << 1, kAcknowledged = 1 << 4, kFixedChannel = 1 << 7 };
constexpr std::pair<uint32_t, std::string_view> kMissingFeatures[] = {{1 << 0, "atomic"},
                                                                      {1 << 2, "byte-enable write"},
                                                                      {1 << 3, "inline write"},
                                                                      {1 << 5, "broadcast"},
                                                                      {1U << 31, "accumulation"}};

// Where a pair is named, the counter for posted writes follows the one for acknowledged writes.
enum CounterIndex : unsigned {
    kWritesAcknowledged = 1,
    kReadsReceived = 2,
    kReadFlitsReceived = 3,
    kCommandsAccepted = 4,
    kReadsSent = 5,
    kWriteFlitsSentPair = 8,
    kWritesSentPair = 10,
    kWritesStartedPair = 12,
    kReadsStarted = 14,
    kOutstandingById = 16,
    kOutgoingById = 32,
};
constexpr uint32_t kL1Alignment = 16;
constexpr size_t kMostTransfers = 1 << 18;  // under way, or a program that never waits would fill the host's memory
constexpr uint32_t kMinusOne = ~0U;

struct RegisterPlace {
    explicit RegisterPlace(uint32_t address)
        : noc((address - NocInterface::kAddress) / NocInterface::kBytesPerNoc),
          initiator(address % NocInterface::kBytesPerNoc / kInitiatorBytes),
          word(address % kInitiatorBytes / 4),
          counter((address % NocInterface::kBytesPerNoc - kCountersOffset) / 4) {}

    unsigned noc;
    unsigned initiator;
    unsigned word;
    unsigned counter;
};

uint32_t flits(uint32_t bytes, const Timing& timing) { return cycles_for(bytes, timing.noc_bytes_per_cycle); }

}  // namespace

NocInterface::NocInterface(const sc_core::sc_module_name& name, Coordinate place, TensixState& state)
    : sc_module(name), Actor(state.scheduler, ActorId::Noc), place_(place), state_(state) {
    transaction_.route.from = place;
}

Reply NocInterface::load(const Access& access) {
    const RegisterPlace at(access.address);
    Unit& unit = units_[at.noc];
    if (at.counter < unit.counters.size()) {
        unit.counters_read |= uint64_t{1} << at.counter;
        return Reply::done(unit.counters[at.counter]);
    }
    if (access.address % kBytesPerNoc == kLogicalIdOffset) {  // nothing is translated, so it names the tile as it is
        const Coordinate self = as_seen_on(at.noc, place_);
        return Reply::done(self.x | self.y << 6);
    }
    if (at.initiator < unit.requests.size()) {
        if (at.word < std::tuple_size_v<Request>) {
            return Reply::done(unit.requests[at.initiator][at.word]);
        }
        if (at.word == kStart) {
            return poll_initiator(access, at.noc, at.initiator);
        }
        if (at.word == kNodeId) {
            const Coordinate self = as_seen_on(at.noc, place_);
            return Reply::done(self.x | self.y << 6 | state_.spec.grid_size.x << 12 | state_.spec.grid_size.y << 19);
        }
    }
    unmodelled_register(access);
}

Reply NocInterface::store(const Access& access, uint32_t value) {
    const RegisterPlace at(access.address);
    Unit& unit = units_[at.noc];
    if (at.initiator >= unit.requests.size() || (at.word >= std::tuple_size_v<Request> && at.word != kStart)) {
        unmodelled_register(access);
    }
    if (at.word != kStart) {
        unit.requests[at.initiator][at.word] = value;
        state_.write_watch.written(access.address, 4, access.cycle);
    } else if ((value & 1) != 0) {
        start(access, at.noc, at.initiator);
    }
    return Reply::done();
}

std::string NocInterface::describe(uint32_t address) const {
    const RegisterPlace at(address);
    switch (at.counter) {
        case kWritesAcknowledged: return fmt::format("NoC {}'s count of acknowledged writes", at.noc);
        case kReadsReceived: return fmt::format("NoC {}'s count of finished reads", at.noc);
        default: return fmt::format("NoC {} register {:#x}", at.noc, address % kBytesPerNoc);
    }
}

Reply NocInterface::poll_initiator(const Access& access, unsigned noc, unsigned initiator) {
    const std::pair change{units_[noc].taken_at[initiator], access.address};
    const bool is_busy = access.cycle < change.first;
    if (is_busy && std::ranges::count(polled_, change) == 0) {
        polled_.insert(std::ranges::upper_bound(polled_, change), change);
        wake(change.first);
    }
    return Reply::done(is_busy ? 1 : 0);
}

void NocInterface::start(const Access& access, unsigned noc, unsigned initiator) {
    const Cycle now = access.cycle;
    Unit& unit = units_[noc];
    const Request& request = unit.requests[initiator];
    Transfer transfer = decode(access, noc, request);
    const bool write = transfer.step == Transfer::Step::WriteLeaves;
    // A read request that may choose its virtual channel slips past the writes.
    const bool queues = write || (request[kControl] & kFixedChannel) != 0;
    const Cycle departure = std::max(now + state_.timing.noc_command_cycles, queues ? unit.outbound_free_at : 0);
    unit.taken_at[initiator] = departure;
    state_.write_watch.written(access.address, 4, now);
    book(transfer, departure, now);
    count(noc, kCommandsAccepted, 1, now);
    count(noc, kOutstandingById + transfer.id, transfer.acknowledged ? 1 : 0, now);
    if (write) {
        count(noc, kWritesStartedPair + (transfer.acknowledged ? 0 : 1), 1, now);
        count(noc, kOutgoingById + transfer.id, 1, now);
        transfer.due = stream(transfer, departure, unit.outbound_free_at);
    } else {
        count(noc, kReadsStarted, 1, now);
        count(noc, kReadsSent, 1, now);
        transfer.due = transfer.answered - flits(transfer.bytes, state_.timing);
    }
    schedule(transfer);
}

// Passes a transfer's data between L1 and a link, no earlier than `first`. Returns when the last flit has passed.
Cycle NocInterface::stream(const Transfer& transfer, Cycle first, Cycle& link_free_at) {
    const Timing& timing = state_.timing;
    const bool is_local = transfer.remote == place_;
    const Cycle from = std::max(first, link_free_at);
    const Cycle until = from + flits(transfer.bytes, timing);
    link_free_at = std::max(until + timing.noc_packet_gap,
                            is_local ? 0 : from + transfer.bytes / timing.noc_stream_bytes_per_cycle);
    state_.l1_traffic.add(from, until);
    Cycle& occupied_until = units_[transfer.noc].occupied_until;
    if (until > occupied_until) {
        const Engine engine = transfer.noc == 0 ? Engine::Noc0 : Engine::Noc1;
        state_.events.emit(EngineOccupied{transfer.origin, engine, std::max(from, occupied_until), until});
        occupied_until = until;
    }
    return until;
}

NocInterface::Transfer NocInterface::decode(const Access& access, unsigned noc, const Request& request) const {
    const uint32_t control = request[kControl];
    const auto missing = [&access](std::string_view feature) {
        return Unmodelled(fmt::format("a NoC {} is not modelled", feature), access.cause.origin);
    };
    for (const auto& [bit, feature] : kMissingFeatures) {
        if ((control & bit) != 0) {
            throw missing(feature);
        }
    }
    const auto place_in = [&](unsigned first) {
        const uint32_t bits = request[first + 2];
        return as_seen_on(noc, {static_cast<uint8_t>(bits & 63), static_cast<uint8_t>(bits >> 6 & 63)});
    };
    const bool write = (control & kWrite) != 0;
    const unsigned remote = write ? kDestination : kSource;
    const unsigned local = write ? kSource : kDestination;
    const bool acknowledged = !write || (control & kAcknowledged) != 0;
    if (acknowledged && place_in(local) != place_) {
        throw missing("response to another tile");
    }
    if (request[kLength] > state_.spec.noc_max_transfer_bytes) {
        throw missing("transfer that needs splitting into packets");
    }
    if (transfers_.size() >= kMostTransfers) {
        throw missing(fmt::format("backlog of {} transfers", kMostTransfers));
    }
    return {.origin = access.cause.origin,
            .step = write ? Transfer::Step::WriteLeaves : Transfer::Step::ReadReturns,
            .acknowledged = acknowledged,
            .noc = noc,
            .id = request[kTag] >> 10 & 15,
            .remote = place_in(remote),
            .remote_address = uint64_t{request[remote + 1]} << 32 | request[remote],
            .local_address = request[local],
            .bytes = request[kLength]};
}

// Finds when the transfer is answered, and whether it is legal.
void NocInterface::book(Transfer& transfer, Cycle departure, Cycle now) {
    const bool write = transfer.step == Transfer::Step::WriteLeaves;
    transfer.answered = departure + flits(transfer.bytes, state_.timing);
    transfer.legal = transfer.bytes != 0 && state_.l1.holds(transfer.local_address, transfer.bytes);
    if (transfer.legal) {
        transaction_.route.writes = write;
        transfer.answered = std::max(transfer.answered, transport(tlm::TLM_IGNORE_COMMAND, transfer, departure));
        if (transaction_.payload.get_response_status() == tlm::TLM_INCOMPLETE_RESPONSE) {
            throw Unmodelled(fmt::format("address {:#x} of the tile at ({}, {}) is not modelled",
                                         transfer.remote_address, transfer.remote.x, transfer.remote.y),
                             transfer.origin);
        }
        transfer.legal = transaction_.payload.is_response_ok();
    }
    const bool from_dram = !write && transaction_.route.is_dram;
    const uint32_t alignment = from_dram ? state_.spec.dram_read_alignment : kL1Alignment;
    if (!transfer.legal || (transfer.remote_address - transfer.local_address) % alignment != 0) {
        state_.events.report(
            now, transfer.origin, transfer.legal ? Rule::NocMisaligned : Rule::NocBadRequest,
            fmt::format("It has {} bytes, between L1 {:#x} and {:#x} at ({}, {}).", transfer.bytes,
                        transfer.local_address, transfer.remote_address, transfer.remote.x, transfer.remote.y));
    }
}

Cycle NocInterface::act(Cycle now) {
    while (!transfers_.empty() && transfers_.front().due <= now) {
        const Transfer transfer = transfers_.front();
        transfers_.pop_front();
        advance(transfer, now);
    }
    while (!polled_.empty() && polled_.front().first <= now) {
        state_.write_watch.written(polled_.front().second, 4, now);
        polled_.erase(polled_.begin());
    }
    return std::min(transfers_.empty() ? kNever : transfers_.front().due,
                    polled_.empty() ? kNever : polled_.front().first);
}

void NocInterface::advance(Transfer transfer, Cycle now) {
    const unsigned noc = transfer.noc;
    if (transfer.step == Transfer::Step::WriteAcknowledged) {
        count(noc, kWritesAcknowledged, 1, now);
        count(noc, kOutstandingById + transfer.id, kMinusOne, now);
        return;
    }
    if (transfer.step == Transfer::Step::ReadReturns) {
        transfer.step = Transfer::Step::ReadLands;
        transfer.due = stream(transfer, now, units_[noc].inbound_free_at);
        schedule(transfer);
        return;
    }
    const bool write = transfer.step == Transfer::Step::WriteLeaves;
    if (transfer.legal) {
        OpenStep step;
        if (state_.events.wants(interest::kNocFlow)) {
            const Region local = l1_bytes(transfer.local_address, transfer.bytes);
            const Region remote = transfer.remote == place_ ? l1_bytes(transfer.remote_address, transfer.bytes)
                                                            : Region{Space::Remote, remote_bank(transfer.remote),
                                                                     transfer.remote_address, transfer.bytes};
            step = open_copy(state_, now, transfer.origin, noc == 0 ? Engine::Noc0 : Engine::Noc1,
                             write ? local : remote, write ? remote : local);
        }
        transport(write ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND, transfer, now);
        state_.events.emit(NocTransferred{now, transfer.origin, write, transfer.remote, transfer.remote_address,
                                          transfer.local_address, transfer.bytes});
    }
    if (!write) {
        state_.write_watch.written(transfer.local_address, transfer.bytes, now);
        count(noc, kReadsReceived, 1, now);
        count(noc, kReadFlitsReceived, flits(transfer.bytes, state_.timing), now);
        count(noc, kOutstandingById + transfer.id, kMinusOne, now);
        return;
    }
    const unsigned posted = transfer.acknowledged ? 0 : 1;
    count(noc, kWritesSentPair + posted, 1, now);
    count(noc, kWriteFlitsSentPair + posted, flits(transfer.bytes, state_.timing), now);
    count(noc, kOutgoingById + transfer.id, kMinusOne, now);
    if (transfer.acknowledged) {
        transfer.step = Transfer::Step::WriteAcknowledged;
        transfer.due = transfer.answered;
        schedule(transfer);
    }
}

void NocInterface::schedule(const Transfer& transfer) {
    transfers_.insert(std::ranges::upper_bound(transfers_, transfer.due, {}, &Transfer::due), transfer);
    wake(transfer.due);
}

// Returns the cycle of the answer.
Cycle NocInterface::transport(tlm::tlm_command command, const Transfer& transfer, Cycle now) {
    sc_core::sc_time delay = as_time(now - kernel_cycle());
    socket->b_transport(transaction_.prepare(command, transfer.remote, transfer.remote_address,
                                             {state_.l1.data() + transfer.local_address, transfer.bytes}),
                        delay);
    return kernel_cycle() + delay.value();
}

void NocInterface::count(unsigned noc, unsigned counter, uint32_t by, Cycle now) {
    uint32_t& value = units_[noc].counters[counter];
    value = (value + by) & (counter >= kOutstandingById ? 0xff : ~0U);
    if ((units_[noc].counters_read >> counter & 1) != 0) {
        state_.write_watch.written(kAddress + noc * kBytesPerNoc + kCountersOffset + 4 * counter, 4, now);
    }
}

// NoC 1 counts from the opposite corner. The mapping is its own inverse.
Coordinate NocInterface::as_seen_on(unsigned noc, Coordinate place) const {
    const Coordinate size = state_.spec.grid_size;
    return noc == 0
               ? place
               : Coordinate{static_cast<uint8_t>(size.x - 1 - place.x), static_cast<uint8_t>(size.y - 1 - place.y)};
}

}  // namespace tilesim
