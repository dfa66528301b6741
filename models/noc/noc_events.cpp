// What a NocInterface tells observers.
#include <cstring>

#include "models/noc/atomics.h"
#include "models/noc/noc_interface.h"
#include "models/spec/grid.h"
#include "models/state/memory_flow.h"

namespace tilesim {
namespace {

using Kind = Request::Kind;

constexpr uint32_t kLongestSignal = 16;

Engine engine_of(const Request& request) { return request.noc == 0 ? Engine::Noc0 : Engine::Noc1; }

// Registers count as remote even in the tile itself.
Region bytes_at(Coordinate place, Coordinate self, uint64_t address, uint32_t bytes) {
    return place == self && address < RegisterBus::kFirstAddress
               ? l1_bytes(address, bytes)
               : Region{Space::Remote, remote_bank(place), address, bytes};
}

// One step that writes a request's bytes at each of `places`.
OpenStep open_write(const TensixState& state, const Request& request, Cycle now, Cause cause, Coordinate self,
                    std::span<const Coordinate> places) {
    auto step = std::make_unique<FlowStep>(state, interest::kNocFlow, now, cause, engine_of(request));
    const auto with_data = [&](const Region& region) {
        return region.space == Space::L1 ? step->l1(region.first, region.count) : region;
    };
    const Region from = bytes_at(request.initiator, self, request.local_address, request.bytes);
    if (request.kind == Kind::Write) {
        step->read(with_data(from));
    }
    for (const Coordinate place : places) {
        for_each_run(request, [&](uint32_t offset, uint32_t bytes) {
            step->write(with_data(bytes_at(place, self, request.address + offset, bytes)));
        });
    }
    step->begin([](Sampler&) {},
                [from, copies = request.kind == Kind::Write, first = request.address](Cell cell) {
                    return copies ? copy_of({from.space, from.bank, from.first + cell.index - first}, cell)
                                  : constant_in({{cell}});
                });
    return step;
}

}  // namespace

OpenStep NocInterface::open_sending(const Request& request, Cycle now) const {
    return open_write(state_, request, now, request.origin, place_, receivers(request));
}

OpenStep NocInterface::open_landing(const Request& request, Cycle now) const {
    return open_write(state_, request, now, Origin{}, place_, {&place_, 1});
}

OpenStep NocInterface::open_serving(const Request& request, Cycle now) const {
    return open_copy(state_, now, Origin{}, engine_of(request),
                     bytes_at(place_, place_, request.address, request.bytes),
                     {Space::Remote, remote_bank(request.reply_to), request.local_address, request.bytes});
}

OpenStep NocInterface::open_response(const Request& request, Cycle now) const {
    const Region from =
        request.kind == Kind::Read ? bytes_at(request.target, place_, request.address, request.bytes) : Region{};
    return open_copy(state_, now, request.initiator == place_ ? request.origin : Origin{}, engine_of(request), from,
                     bytes_at(place_, place_, request.local_address, request.bytes));
}

void NocInterface::announce(const Request& request, Cycle now) const {
    const bool writes = request.kind != Kind::Read;
    const bool is_atomic = request.kind == Kind::Atomic;
    if (request.initiator != place_) {
        return state_.events.emit(NocArrived{now, request.initiator, request.origin, request.started,
                                             request.local_address, request.bytes, request.noc, false});
    }
    state_.events.emit(NocTransferred{now, request.origin, writes, request.target, request.address,
                                      request.local_address, request.bytes, request.started, request.noc,
                                      request.broadcast ? request.broadcast->end : request.target, is_atomic});
    if (!state_.events.wants(interest::kSignals) || !writes || request.bytes > kLongestSignal ||
        !(request.broadcast || is_worker(state_.spec, request.target))) {
        return;
    }
    const uint32_t skipped = std::countr_zero(request.enables) & -4U;
    uint32_t value = 0;
    std::memcpy(&value, &request.data[skipped], std::min(request.bytes - skipped, 4U));
    for (const Coordinate place : receivers(request)) {
        state_.events.emit(NocSignalled{now, request.origin, place, static_cast<uint32_t>(request.address + skipped),
                                        value, is_atomic});
    }
}

}  // namespace tilesim
