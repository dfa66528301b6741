#include "models/chip/chip.h"

#include <fmt/core.h>

#include <deque>

#include "models/noc/dram.h"
#include "models/noc/idle_workers.h"
#include "models/noc/noc.h"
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

class Grid : public sc_core::sc_module {
public:
    Grid(const sc_core::sc_module_name& name, const ChipSpec& spec)
        : sc_module(name), worker("worker", spec, spec.worker), noc_("noc", spec), idle_("idle_workers", spec) {
        host_.bind(noc_.requests);
        worker.noc_interface.socket.bind(noc_.requests);
        noc_.connect(idle_.socket, idle_.places());
        noc_.connect(worker.socket, {&spec.worker, 1});
        for (const auto& ports : spec.dram_ports) {
            Dram& channel = drams_.emplace_back(fmt::format("dram{}", drams_.size()).c_str(), spec, drams_.size());
            noc_.connect(channel.socket, ports);
        }
    }

    void access(tlm::tlm_command command, Coordinate tile, uint64_t address, std::span<uint8_t> bytes) {
        sc_core::sc_time delay;
        if (bytes.size() <= UINT32_MAX) {
            host_->b_transport(transaction_.prepare(command, tile, address, bytes), delay);
        }
        if (bytes.size() > UINT32_MAX || !transaction_.payload.is_response_ok()) {
            throw std::out_of_range(fmt::format("nothing answers for {} bytes at {:#x} of ({}, {})", bytes.size(),
                                                address, tile.x, tile.y));
        }
    }

    TensixTile worker;

private:
    Noc noc_;
    IdleWorkers idle_;
    std::deque<Dram> drams_;
    tlm_utils::simple_initiator_socket<Grid> host_{"host"};
    NocTransaction transaction_;
};

}  // namespace

class Chip::Parts {
public:
    explicit Parts(const ChipSpec& spec) : spec(spec), grid("chip", spec) {}

    const ChipSpec& spec;
    Kernel kernel;
    Grid grid;
    std::vector<WatchedWrite> watched;
};

Chip::Chip(const ChipSpec& spec, std::span<const Coordinate> live) : parts_(std::make_unique<Parts>(spec)) {
    if (!std::ranges::equal(live, this->live())) {
        throw std::out_of_range("only the chip's first worker can be live");
    }
    sc_core::sc_get_curr_simcontext()->initialize(/*no_crunch=*/true);  // binds the sockets
}

Chip::~Chip() = default;

void Chip::attach(Coordinate worker, Observer& observer) { tile(worker).state.events.attach(observer); }

void Chip::inject(Coordinate worker, DelaySource& delays) { tile(worker).inject(delays); }

void Chip::write(Coordinate tile, uint64_t address, std::span<const uint8_t> bytes) {
    // TLM has one pointer for both directions.
    parts_->grid.access(tlm::TLM_WRITE_COMMAND, tile, address, {const_cast<uint8_t*>(bytes.data()), bytes.size()});
}

void Chip::read(Coordinate tile, uint64_t address, std::span<uint8_t> bytes) {
    parts_->grid.access(tlm::TLM_READ_COMMAND, tile, address, bytes);
}

void Chip::stop_on_write(Coordinate worker, uint32_t address) { tile(worker).state.write_watch.stop_on_write(address); }

bool Chip::run(Cycle cycles) {
    TensixTile& worker = parts_->grid.worker;
    parts_->watched.clear();
    worker.state.write_watch.take_stop();
    if (cycles != 0 && !worker.asleep() && !worker.failure()) {
        worker.resume(now() + std::min(cycles, kNever / 2) - 1);
        sc_core::sc_start();
    }
    if (worker.failure()) {
        std::rethrow_exception(worker.failure());
    }
    if (const Cycle stop = worker.state.write_watch.take_stop(); stop != kNever) {
        parts_->watched.push_back({spec().worker, stop});
    }
    return !worker.asleep();
}

const ChipSpec& Chip::spec() const { return parts_->spec; }

std::span<const Coordinate> Chip::live() const { return {&spec().worker, 1}; }

std::span<const Chip::WatchedWrite> Chip::watched_writes() const { return parts_->watched; }

void Chip::plug(Coordinate place, Endpoint& /*endpoint*/) {
    throw std::out_of_range(fmt::format("nothing can be plugged in at ({}, {})", place.x, place.y));
}

Coordinate Chip::place_of(Coordinate address, unsigned noc) const {
    return as_seen_on(spec(), noc,
                      spec().translates_coordinates ? firmware_translation(spec(), noc)(address) : address);
}

std::vector<Coordinate> Chip::receivers(Coordinate start, Coordinate end, unsigned noc) const {
    const Coordinate first = place_of(noc == 0 ? start : end, noc);
    const Coordinate last = place_of(noc == 0 ? end : start, noc);
    const auto spans = [](uint8_t from, uint8_t to, uint8_t line) {
        return from <= to ? from <= line && line <= to : from <= line || line <= to;
    };
    std::vector<Coordinate> places = spec().workers;
    std::erase_if(places, [&](Coordinate at) { return !spans(first.x, last.x, at.x) || !spans(first.y, last.y, at.y); });
    return places;
}

TensixTile& Chip::tile(Coordinate worker) {
    if (worker != spec().worker) {
        throw std::out_of_range(fmt::format("({}, {}) is not a live worker", worker.x, worker.y));
    }
    return parts_->grid.worker;
}

Coordinate Chip::failed_worker() const { return spec().worker; }

Cycle Chip::now() const { return kernel_cycle(); }

SyncState Chip::sync_state(Coordinate /*worker*/) const { return parts_->grid.worker.sync_state(); }

bool Chip::is_asleep(Coordinate /*worker*/) const { return parts_->grid.worker.asleep(); }

bool Chip::has_packets_in_flight() const { return !parts_->grid.worker.state.scheduler.is_asleep(ActorId::Noc); }

std::vector<Wait> Chip::waits(Coordinate worker) { return tile(worker).waits(); }

}  // namespace tilesim
