#include "models/chip/chip.h"

#include <fmt/core.h>

#include <deque>

#include "models/noc/dram.h"
#include "models/noc/idle_workers.h"
#include "models/noc/noc.h"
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
    explicit Parts(const ChipSpec& spec) : grid("chip", spec) {}

    Kernel kernel;
    Grid grid;
};

Chip::Chip(const ChipSpec& spec) : parts_(std::make_unique<Parts>(spec)) {
    sc_core::sc_get_curr_simcontext()->initialize(/*no_crunch=*/true);  // binds the sockets
}

Chip::~Chip() = default;

void Chip::attach(Observer& observer) { parts_->grid.worker.state.events.attach(observer); }

void Chip::inject(DelaySource& delays) { parts_->grid.worker.inject(delays); }

void Chip::write(Coordinate tile, uint64_t address, std::span<const uint8_t> bytes) {
    // TLM has one pointer for both directions.
    parts_->grid.access(tlm::TLM_WRITE_COMMAND, tile, address, {const_cast<uint8_t*>(bytes.data()), bytes.size()});
}

void Chip::read(Coordinate tile, uint64_t address, std::span<uint8_t> bytes) {
    parts_->grid.access(tlm::TLM_READ_COMMAND, tile, address, bytes);
}

void Chip::stop_on_write(uint32_t address) { parts_->grid.worker.state.write_watch.stop_on_write(address); }

bool Chip::run(Cycle cycles) {
    TensixTile& worker = parts_->grid.worker;
    if (cycles != 0 && !worker.asleep() && !worker.failure()) {
        worker.resume(now() + std::min(cycles, kNever / 2) - 1);
        sc_core::sc_start();
    }
    if (worker.failure()) {
        std::rethrow_exception(worker.failure());
    }
    return !worker.asleep();
}

TensixTile& Chip::worker_tile() { return parts_->grid.worker; }

Cycle Chip::now() const { return kernel_cycle(); }

SyncState Chip::sync_state() const { return parts_->grid.worker.sync_state(); }

std::vector<Wait> Chip::waits() { return parts_->grid.worker.waits(); }

}  // namespace tilesim
