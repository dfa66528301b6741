#include "models/tile/tensix_tile.h"

#include "models/noc/tile_memory.h"
#include "models/noc/transaction.h"
#include "models/spec/timing.h"

namespace tilesim {
namespace {

constexpr uint32_t kPage = 0x1000;

BackendUnits by_unit(std::initializer_list<std::pair<Unit, BackendUnit*>> entries) {
    BackendUnits units{};
    for (const auto& [unit, model] : entries) {
        units[static_cast<unsigned>(unit)] = model;
    }
    return units;
}

}  // namespace

TensixTile::TensixTile(const sc_core::sc_module_name& name, const ChipSpec& spec, Coordinate place, Noc& noc,
                       DecodedCode& decoder)
    : sc_module(name),
      state(spec),
      noc_interface("noc_interface", place, state, noc),
      units_(by_unit({{Unit::Sync, &sync_},
                      {Unit::Config, &config_},
                      {Unit::Scalar, &scalar_},
                      {Unit::Misc, &misc_},
                      {Unit::Mover, &mover_},
                      {Unit::Unpacker, &unpackers_},
                      {Unit::Matrix, &matrix_},
                      {Unit::Vector, &vector_},
                      {Unit::Packer, &packer_}})),
      // A module's name must die before the next is made, so each is built by a call of its own.
      threads_([this] {
          const auto make = [this](unsigned index) {
              return TensixThread((std::string(thread_name(index)) + "_thread").c_str(), index, state, sync_, units_);
          };
          return std::array{make(0), make(1), make(2)};
      }()),
      cores_([&] {
          const auto make = [&](Core core) {
              return RiscvCore(name_of(core).data(), core, state, threads_, sprint, decoder);
          };
          return std::array{make(Core::Brisc), make(Core::Trisc0), make(Core::Trisc1), make(Core::Trisc2),
                            make(Core::Ncrisc)};
      }()) {
    map_registers();
    config_.invalidate_instructions = [this](Core core) {
        cores_[static_cast<unsigned>(core)].invalidate_instructions();
    };
    mover_.write_instruction_ram = [this](uint32_t offset, std::span<const uint8_t> bytes, Cycle cycle, Cause cause) {
        cores_[static_cast<unsigned>(Core::Ncrisc)].write_instruction_ram(offset, bytes, cycle, cause);
    };
    // Only a program that uses automatic TTSync pays for it.
    config_.track_accesses = [this] { map_trackable(tracked_config_, tracked_gprs_, tracked_tdma_); };
    socket.register_b_transport(this, &TensixTile::transport);
    socket.register_get_direct_mem_ptr(this, &TensixTile::grant_l1);
}

void TensixTile::map_registers() {
    using enum Core;
    const auto triscs = {Trisc0, Trisc1, Trisc2};
    const auto tensix_cores = {Brisc, Trisc0, Trisc1, Trisc2};
    const auto everyone = {Brisc, Trisc0, Trisc1, Trisc2, Ncrisc, Host};
    const auto host = {Host};
    const Timing& timing = state.timing;
    RegisterBus& bus = state.bus;
    const TileTraits& traits = kTileTraits[state.spec.arch];
    map_trackable(config_, gprs_, mover_);
    if (!traits.tdma_is_backend) {
        bus.map(Mover::kAddress, kPage, mover_, everyone, timing.load_register);
    }
    bus.map(TileControl::kAddress, 2 * kPage, control_, everyone, timing.load_register);
    bus.map(NocInterface::kAddress, kNocs * NocInterface::kBytesPerNoc, noc_interface, everyone, timing.load_register);
    bus.map(StreamRegisters::kAddress, StreamRegisters::kStreams * StreamRegisters::kBytesEach, streams_, everyone,
            timing.load_register);
    bus.map(ThreadRegisters::kMopAddress, kPage, thread_registers_, triscs, timing.load_sync);
    bus.map(ThreadRegisters::kSyncAddress, kPage, thread_registers_, tensix_cores, timing.load_sync);
    bus.map(ThreadRegisters::kSyncAddress + kPage, kThreadCount * ThreadRegisters::kPcBufferBytes - kPage,
            thread_registers_, {Brisc}, timing.load_sync);
    if (traits.cores_see_dst) {
        bus.map(DstWindow::kAddress, DstWindow::kBytes, dst_window_, triscs, timing.load_tensix);
    }
    bus.map(Mailboxes::kAddress, Mailboxes::kCores * Mailboxes::kBytesEach, mailboxes_, tensix_cores, timing.load_sync);
    local_rams_.reserve(kCoreCount);
    for (unsigned core = 0; core < kCoreCount; ++core) {
        bus.map(state.spec.cores[core].local_ram_window, LocalRamWindow::kBytes,
                local_rams_.emplace_back(cores_[core].local_ram()), traits.cores_see_local_rams ? everyone : host,
                timing.load_local_window);
    }
}

void TensixTile::map_trackable(RegisterBlock& config, RegisterBlock& gprs, RegisterBlock& tdma) {
    using enum Core;
    for (const auto& [address, block] : {std::pair{ConfigUnit::kAddress, &config},
                                         std::pair{GprWindow::kAddress, &gprs}, std::pair{Mover::kAddress, &tdma}}) {
        state.bus.map(address, kPage, *block, {Brisc, Trisc0, Trisc1, Trisc2}, state.timing.load_tensix);
    }
}

void TensixTile::inject(DelaySource& delays) {
    std::ranges::for_each(cores_, [&](RiscvCore& core) { core.inject(delays); });
    std::ranges::for_each(threads_, [&](TensixThread& thread) { thread.inject(delays); });
}

void TensixTile::account_until(Cycle cycle) {
    for (RiscvCore& core : cores_) {
        core.account_until(cycle);
    }
}

// A core or thread may have run far beyond the cycle in which the scheduler last called it.
Cycle TensixTile::last_busy_cycle() const {
    Cycle end = state.scheduler.last_activity() + 1;
    for (const RiscvCore& core : cores_) {
        end = std::max(end, core.reached());
    }
    for (const TensixThread& thread : threads_) {
        end = std::max(end, thread.free_at());
    }
    return end - 1;
}

void TensixTile::transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    const uint64_t address = payload.get_address();
    const size_t size = payload.get_data_length();
    if (!state.l1.holds(address, size) && !are_registers(state, address, size)) {
        return payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
    }
    const Cycle cycle = kernel_cycle() + delay.value();
    if (payload.is_write()) {
        write_tile(state, address, {payload.get_data_ptr(), size}, cycle);
    } else if (payload.is_read()) {
        read_tile(state, address, {payload.get_data_ptr(), size}, cycle);
    }
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
}

// For reading alone, since a write must wake the cores that poll.
bool TensixTile::grant_l1(tlm::tlm_generic_payload& /*payload*/, tlm::tlm_dmi& grant) {
    grant.set_dmi_ptr(state.l1.data());
    grant.set_end_address(state.l1.size() - 1);
    grant.allow_read();
    return true;
}

SyncState TensixTile::sync_state() const {
    SyncState sync{.only_cores_are_awake = true};
    for (unsigned index = 0; index < SyncUnit::kSemaphores; ++index) {
        sync.semaphores[index] = static_cast<const SyncState::Semaphore&>(sync_.semaphore(index));
        sync.mutexes[index] = sync_.mutex(index);
    }
    for (const SrcFile& file : state.src) {
        sync.banks[static_cast<unsigned>(file.which)] = {{file.banks[0].owner, file.banks[1].owner},
                                                         file.unpacker_index,
                                                         file.matrix_index,
                                                         file.hand_overs,
                                                         file.releases};
    }
    for (unsigned sender = 0; sender < Mailboxes::kCores; ++sender) {
        for (unsigned receiver = 0; receiver < Mailboxes::kCores; ++receiver) {
            sync.unread[sender][receiver] = mailboxes_.unread(sender, receiver);
        }
    }
    for (ActorId id{}; id != ActorId::Brisc; id = id + 1) {
        sync.only_cores_are_awake &= state.scheduler.is_asleep(id);
    }
    return sync;
}

std::vector<Wait> TensixTile::waits() {
    std::vector<Wait> waits;
    const auto add = [&waits](const auto& parts) {
        for (const auto& part : parts) {
            if (const std::optional<Wait> wait = part.wait()) {
                waits.push_back(*wait);
            }
        }
    };
    add(cores_);
    add(threads_);
    unpackers_.add_waits(waits);
    packer_.add_waits(waits);
    return waits;
}

}  // namespace tilesim
