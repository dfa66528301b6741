#include "models/chip/chip.h"

#include <fmt/core.h>

#include "models/chip/grid.h"
#include "models/spec/grid.h"
#include "models/tile/tensix_tile.h"

namespace tilesim {
namespace {

// A SystemC kernel elaborates only once, so each chip gets a kernel of its own.
class Kernel {
public:
    Kernel() { sc_core::sc_curr_simcontext = sc_core::sc_default_global_context = new sc_core::sc_simcontext; }
    Kernel(const Kernel&) = delete;
    Kernel& operator=(const Kernel&) = delete;
    ~Kernel() {
        delete sc_core::sc_curr_simcontext;
        sc_core::sc_curr_simcontext = sc_core::sc_default_global_context = nullptr;
    }
};

[[noreturn]] void refuse(Coordinate tile, uint64_t address, size_t bytes) {
    throw std::out_of_range(
        fmt::format("nothing answers for {} bytes at {:#x} of ({}, {})", bytes, address, tile.x, tile.y));
}

}  // namespace

class Chip::Parts {
public:
    Parts(const ChipSpec& spec, std::span<const Coordinate> live)
        : spec(spec),
          translations{firmware_translation(spec, 0), firmware_translation(spec, 1)},
          grid("chip", spec, live) {}

    const ChipSpec& spec;
    std::array<Translation, kNocs> translations;
    Kernel kernel;
    Grid grid;
};

Chip::Chip(const ChipSpec& spec, std::span<const Coordinate> live) : parts_(std::make_unique<Parts>(spec, live)) {
    sc_core::sc_get_curr_simcontext()->initialize(/*no_crunch=*/true);  // binds the sockets
}

Chip::~Chip() = default;

const ChipSpec& Chip::spec() const { return parts_->spec; }

std::span<const Coordinate> Chip::live() const { return parts_->grid.live(); }

void Chip::attach(Coordinate worker, Observer& observer) { tile(worker).state.events.attach(observer); }

void Chip::inject(Coordinate worker, DelaySource& delays) { tile(worker).inject(delays); }

void Chip::plug(Coordinate place, Endpoint& endpoint) { parts_->grid.noc.places.plug(place, endpoint); }

void Chip::write(Coordinate tile, uint64_t address, std::span<const uint8_t> bytes) {
    if (!parts_->grid.noc.places.write(tile, address, bytes)) {
        refuse(tile, address, bytes.size());
    }
}

void Chip::read(Coordinate tile, uint64_t address, std::span<uint8_t> bytes) {
    if (!parts_->grid.noc.places.read(tile, address, bytes)) {
        refuse(tile, address, bytes.size());
    }
}

Coordinate Chip::place_of(Coordinate address, unsigned noc) const {
    return as_seen_on(spec(), noc, spec().translates_coordinates ? parts_->translations.at(noc)(address) : address);
}

std::vector<Coordinate> Chip::receivers(Coordinate start, Coordinate end, unsigned noc) const {
    const Torus torus = parts_->grid.noc.torus(noc);
    const Rectangle area{place_of(start, noc), place_of(end, noc)};
    std::vector<Coordinate> places;
    if (torus.holds(area.start) && torus.holds(area.end)) {
        std::ranges::copy_if(spec().workers, std::back_inserter(places),
                             [&](Coordinate place) { return torus.covers(area, place); });
    }
    return places;
}

void Chip::stop_on_write(Coordinate worker, uint32_t address) { tile(worker).state.write_watch.stop_on_write(address); }

std::span<const Chip::WatchedWrite> Chip::watched_writes() const { return parts_->grid.watched_writes; }

bool Chip::run(Cycle cycles) {
    Grid& grid = parts_->grid;
    if (grid.resume(now() + std::min(cycles, kNever / 2) - 1)) {
        sc_core::sc_start();
    }
    if (grid.failure) {
        std::rethrow_exception(grid.failure);
    }
    return !grid.asleep();
}

Coordinate Chip::failed_worker() const { return parts_->grid.failed_worker; }

Cycle Chip::now() const { return kernel_cycle(); }

std::vector<Wait> Chip::waits(Coordinate worker) { return tile(worker).waits(); }

SyncState Chip::sync_state(Coordinate worker) const {
    SyncState sync = parts_->grid.tile(worker).sync_state();
    sync.only_cores_are_awake &= parts_->grid.noc.next_due() == kNever;
    return sync;
}

bool Chip::is_asleep(Coordinate worker) const { return parts_->grid.tile(worker).asleep(); }

bool Chip::has_packets_in_flight() const {
    const Grid& grid = parts_->grid;
    return grid.noc.next_due() != kNever ||
           std::ranges::any_of(live(), [&](Coordinate place) { return grid.tile(place).noc_interface.has_packets(); });
}

TensixTile& Chip::tile(Coordinate worker) { return parts_->grid.tile(worker); }

}  // namespace tilesim
