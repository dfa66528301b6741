// How a NocInterface turns an initiator's words into requests, and which of those it finds fault with.
#include <fmt/core.h>

#include "models/events/unmodelled.h"
#include "models/noc/atomics.h"
#include "models/noc/noc.h"
#include "models/noc/noc_interface.h"
#include "models/noc/tile_memory.h"
#include "models/spec/grid.h"
#include "models/spec/timing.h"

namespace tilesim {
namespace {

using namespace niu;
using Kind = Request::Kind;
using Range = Places::Range;

constexpr uint32_t kL1Alignment = 16;
constexpr size_t kMostQueued = 1 << 18;  // or a program that never waits would fill the host's memory
constexpr uint32_t kToOverlay = 1 << 6;
constexpr uint32_t kStoresHeader = 1 << 9;
constexpr unsigned kNarrowAddressBits = 4;  // in the word that holds coordinates as well
constexpr unsigned kPlaceBits = 12;

Unmodelled missing(std::string_view feature, Origin origin) {
    return {fmt::format("a NoC {} is not modelled", feature), origin};
}

bool bit(uint32_t word, unsigned index) { return (word >> index & 1) != 0; }

}  // namespace

void NocInterface::start(const Access& access, unsigned noc, unsigned initiator) {
    Unit& unit = units_[noc];
    const uint32_t control = unit.registers.initiators[initiator][kControl];
    RequestPtr request = decode(access, noc, unit.registers.initiators[initiator]);
    check(*request, control);
    const bool reserves = !follows_link(*request, control) && request->broadcast && (control & kReservesPath) != 0;
    const Timing& timing = state_.timing;
    Cycle reservation = !reserves || !request->is_legal
                            ? 0
                            : timing.noc_reserve_cycles +
                                  Cycle{timing.noc_reserve_hop} * noc_.torus(noc).depth(place_, *request->broadcast);
    const uint32_t most = state_.spec.noc_max_transfer_bytes;
    while (request->is_legal && request->bytes > most) {
        const RequestPtr part = new Request(*request);
        part->bytes = most;
        launch(part, reservation);
        request->header_address.reset();
        request->address += most;
        request->local_address += most;
        request->bytes -= most;
        reservation = (control & kLinked) != 0 ? 0 : reservation;
    }
    unit.taken_at[initiator] = launch(std::move(request), reservation);
    if (uses_fifos(noc)) {
        unit.waiting.emplace_back(unit.taken_at[initiator] - timing.noc_command_cycles, initiator);
    }
}

RequestPtr NocInterface::decode(const Access& access, unsigned noc, Registers::Initiator& words) {
    const uint32_t control = words[kControl];
    const Origin origin = access.cause.origin;
    if ((control & kAccumulates) != 0) {
        throw missing("accumulation", origin);
    }
    if (queue_.size() + noc_.backlog() >= kMostQueued) {
        throw missing(fmt::format("backlog of {} transfers", kMostQueued), origin);
    }
    RequestPtr made = new Request(noc_.spare_buffers);
    Request& request = *made;
    request.origin = origin;
    request.started = access.cycle;
    request.noc = noc;
    request.id = words[kTag] >> 10 & 15;
    request.initiator = place_;
    request.kind = (control & kAtomic) != 0   ? Kind::Atomic
                   : (control & kWrite) == 0  ? Kind::Read
                   : (control & kInline) != 0 ? Kind::InlineWrite
                                              : Kind::Write;
    request.is_acknowledged = request.kind == Kind::Read || (control & kAcknowledged) != 0;
    // A read request that may choose its virtual channel slips past the writes.
    request.keeps_order = request.kind != Kind::Read || (control & kFixedChannel) != 0;

    const unsigned remote = request.kind == Kind::Write ? kReturnAddress : kTargetAddress;
    const unsigned local = request.kind == Kind::Write ? kTargetAddress : kReturnAddress;
    const bool is_wide = layout_.has_wide_addresses;
    const auto places_of = [&](unsigned first) {
        return is_wide ? words[first + 2] : words[first + 1] >> kNarrowAddressBits;
    };
    const uint32_t high_mask = is_wide ? ~0U : (1U << kNarrowAddressBits) - 1;
    request.address = uint64_t{words[remote + 1] & high_mask} << 32 | words[remote];
    request.local_address = words[local];
    request.target = place_in(noc, places_of(remote));
    const bool names_reply = request.is_acknowledged && request.kind != Kind::InlineWrite;
    request.reply_to = names_reply ? place_in(noc, places_of(local)) : place_;
    request.loops_back = request.target == place_;
    if ((control & kBroadcast) != 0) {
        const Coordinate start = place_in(noc, places_of(remote) >> kPlaceBits);
        Rectangle area{start, std::exchange(request.target, start), (control & kMajorY) != 0 ? kY : kX};
        if (const uint32_t exclusion = words[kExclusion]; bit(exclusion, 22)) {
            area.exclusion = {place_in(noc, exclusion >> 8), bit(exclusion, 20), bit(exclusion, 21)};
        }
        request.broadcast = area;
        request.loops_back = (control & kLoopback) != 0 && noc_.torus(noc).covers(area, place_);
    }
    if (const Registers& registers = units_[noc].registers; !is_wide) {
        for (const unsigned first : {kTargetAddress, kReturnAddress}) {
            const auto translated = [&](uint32_t bits) { return encode(registers.translate(layout_, bits)); };
            const uint32_t places = translated(places_of(first)) | translated(places_of(first) >> kPlaceBits)
                                                                       << kPlaceBits;
            words[first + 1] = (words[first + 1] & high_mask) | places << kNarrowAddressBits;
        }
    }
    decode_length(request, words);
    return made;
}

void NocInterface::decode_length(Request& request, const Registers::Initiator& words) const {
    const uint64_t length = words[kLength] | (layout_.has_wide_addresses ? uint64_t{words[kLengthHigh]} << 32 : 0);
    request.operand = words[layout_.data_word];
    request.bytes = words[kLength];
    if (request.kind == Kind::Atomic) {
        request.operation = std::exchange(request.bytes, 4);
    }
    if (request.kind == Kind::Atomic || request.kind == Kind::Read) {
        return;
    }
    if ((words[kTag] & kToOverlay) != 0) {
        throw missing("write to the overlay's streams", request.origin);
    }
    if ((words[kTag] & kStoresHeader) != 0 && !request.is_acknowledged) {
        request.header_address = request.operand << 4;
    }
    if (request.kind == Kind::Write && (words[kControl] & kByteEnables) == 0) {
        return;
    }
    if (request.address >= RegisterBus::kFirstAddress && request.address <= UINT32_MAX &&
        (request.broadcast || is_worker(state_.spec, request.target))) {
        request.bytes = 4;
        return;
    }
    request.enables = length & Request::kAllBytes >> (64 - layout_.byte_enables);
    if (request.kind == Kind::InlineWrite) {  // each 16 bits of the mask name the same line
        const uint32_t mask = words[kLength];
        request.enables = mask == 0 ? 0xfU << (request.address & 12) : (mask | mask >> 16) & 0xffff;
    }
    request.bytes = std::bit_width(request.enables);
    request.address &= -uint64_t{kL1Alignment};
    request.local_address &= -kL1Alignment;
}

Coordinate NocInterface::place_in(unsigned noc, uint32_t bits) const {
    return as_seen_on(state_.spec, noc, units_[noc].registers.translate(layout_, bits));
}

void NocInterface::check(Request& request, uint32_t control) {
    const Kind kind = request.kind;
    const Torus torus = noc_.torus(request.noc);
    const Coordinate reply_to = request.reply_to;
    if (reply_to != place_ && (!torus.holds(reply_to) || noc_.places[reply_to].tile == nullptr)) {
        throw missing(fmt::format("response to ({}, {}), where no core runs,", reply_to.x, reply_to.y), request.origin);
    }
    const bool uses_local = kind == Kind::Write || (kind != Kind::InlineWrite && request.is_acknowledged);
    const bool is_local_l1 = state_.l1.holds(request.local_address, request.bytes);
    request.is_legal =
        request.bytes != 0 && (control & (kAtomic | kWrite)) != (kAtomic | kWrite) &&
        (!uses_local || is_local_l1 ||
         (kind != Kind::Atomic && request.bytes == 4 && are_registers(state_, request.local_address, 4))) &&
        (!request.header_address || state_.l1.holds(*request.header_address, kL1Alignment));
    if (request.broadcast) {
        request.is_legal &= kind != Kind::Read && torus.holds(request.target) && torus.holds(request.broadcast->end);
    }
    // All workers are alike, so this one stands for a broadcast's.
    const Coordinate target = request.broadcast ? place_ : request.target;
    const Range range = request.is_legal ? noc_.places.range(target, request.address, request.bytes) : Range::Outside;
    if (range == Range::NotModelled) {
        throw Unmodelled(
            fmt::format("address {:#x} of the tile at ({}, {}) is not modelled", request.address, target.x, target.y),
            request.origin);
    }
    request.is_to_register = range == Range::Registers;
    request.is_legal = range != Range::Outside &&
                       (kind != Kind::InlineWrite || range == Range::L1 || range == Range::Registers) &&
                       (kind != Kind::Atomic ||
                        (range == Range::L1 && is_atomic_operation(request.operation, state_.spec.noc_version)));
    if (!request.is_legal) {
        return report(request, Rule::NocBadRequest, request.started);
    }
    const bool is_far_read = kind == Kind::Read && (range == Range::Dram || range == Range::Other);
    const uint32_t alignment = is_far_read ? state_.spec.dram_read_alignment : kL1Alignment;
    if ((kind == Kind::Read || kind == Kind::Write) && (request.address - request.local_address) % alignment != 0) {
        report(request, Rule::NocMisaligned, request.started);
    }
    if (kind == Kind::InlineWrite && range == Range::L1 && layout_.inline_writes_can_hang) {
        report(request, Rule::NocInlineToL1, request.started);
    }
    const unsigned channel_class = (control & kChannel) >> 14;
    if ((control & kFixedChannel) != 0 && (request.broadcast ? channel_class != 2 : channel_class > 1)) {
        report(request, Rule::NocBadChannel, request.started);
    }
    if (request.broadcast) {
        check_receivers(request);
    }
}

void NocInterface::check_receivers(Request& request) {
    const std::vector<Coordinate> places = receivers(request);
    if (places.empty()) {
        report(request, Rule::NocNoReceiver, request.started);
    }
    const auto is_idle = [this](Coordinate place) { return noc_.places[place].tile == nullptr; };
    if (request.is_to_register && std::ranges::any_of(places, is_idle)) {
        throw missing("broadcast to the registers of a tile where no core runs", request.origin);
    }
}

// Says whether the request continues a linked transaction.
bool NocInterface::follows_link(const Request& request, uint32_t control) {
    std::optional<Transaction>& open = units_[request.noc].open;
    const bool follows = open.has_value();
    const uint32_t shared = kBroadcast | (request.broadcast ? uint32_t{kMajorY} : 0) |
                            ((control & kFixedChannel) != 0 ? kFixedChannel | kChannel : 0);
    const Transaction own{request.target, request.broadcast ? request.broadcast->end : request.target,
                          control & shared};
    if (follows && open != own) {
        report(request, Rule::NocLinkedElsewhere, request.started);
    }
    open = (control & kLinked) != 0 ? std::optional(own) : std::nullopt;
    return follows;
}

std::vector<Coordinate> NocInterface::receivers(const Request& request) const {
    if (!request.broadcast) {
        return {request.target};
    }
    std::vector<Coordinate> places;
    const Torus torus = noc_.torus(request.noc);
    std::ranges::copy_if(state_.spec.workers, std::back_inserter(places), [&](Coordinate place) {
        return place == place_ ? request.loops_back : torus.covers(*request.broadcast, place);
    });
    return places;
}

void NocInterface::report(const Request& request, Rule rule, Cycle now) const {
    std::string target = fmt::format("{:#x} at ({}, {})", request.address, request.target.x, request.target.y);
    if (request.broadcast) {
        target += fmt::format(" to ({}, {})", request.broadcast->end.x, request.broadcast->end.y);
    }
    state_.events.report(
        now, request.origin, rule,
        request.kind == Kind::Atomic ? fmt::format("It is atomic operation {:#x} on {}.", request.operation, target)
        : request.kind == Kind::InlineWrite
            ? fmt::format("It writes {:#x} to {}.", request.operand, target)
            : fmt::format("It has {} bytes, between L1 {:#x} and {}.", request.bytes, request.local_address, target));
}

}  // namespace tilesim
