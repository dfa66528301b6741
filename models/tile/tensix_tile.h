#pragma once

#include <tlm_utils/passthrough_target_socket.h>

#include <vector>

#include "models/control/config_unit.h"
#include "models/control/gprs.h"
#include "models/control/misc_unit.h"
#include "models/control/mover.h"
#include "models/control/scalar_unit.h"
#include "models/frontend/thread_registers.h"
#include "models/frontend/tracked_registers.h"
#include "models/math/matrix_unit.h"
#include "models/noc/noc_interface.h"
#include "models/packer/packer.h"
#include "models/sfpu/vector_unit.h"
#include "models/tile/dst_window.h"
#include "models/tile/mailboxes.h"
#include "models/tile/stream_registers.h"
#include "models/tile/tile_control.h"
#include "models/unpacker/unpackers.h"

namespace tilesim {

// Wires one Tensix tile. The grid steps its actors through its scheduler.
class TensixTile : public sc_core::sc_module {
public:
    TensixTile(const sc_core::sc_module_name& name, const ChipSpec& spec, Coordinate place, Noc& noc,
               DecodedCode& decoder);

    bool asleep() const { return state.scheduler.next_due() == kNever; }
    void inject(DelaySource& delays);

    Cycle last_busy_cycle() const;
    void account_until(Cycle cycle);  // tells observers what sleeping cores have been waiting for
    std::vector<Wait> waits();
    SyncState sync_state() const;

    // For a debugger.
    RiscvCore& core(Core which) { return cores_[static_cast<unsigned>(which)]; }
    TensixThread& thread(unsigned index) { return threads_[index]; }
    const SyncUnit& sync_unit() const { return sync_; }
    const sfpu::VectorState& vector_state() { return vector_.registers(); }

    TensixState state;
    NocInterface noc_interface;
    Sprint sprint{state, cores_};
    tlm_utils::passthrough_target_socket<TensixTile> socket{"socket"};

private:
    friend class TileState;

    void map_registers();
    void map_trackable(RegisterBlock& config, RegisterBlock& gprs, RegisterBlock& tdma);
    void transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
    bool grant_l1(tlm::tlm_generic_payload& payload, tlm::tlm_dmi& grant);

    SyncUnit sync_{"sync", state};
    ConfigUnit config_{"config", state};
    ScalarUnit scalar_{"scalar", state};
    MiscUnit misc_{"misc", state};
    Mover mover_{"mover", state, config_};
    Unpackers unpackers_{"unpackers", state};
    MatrixUnit matrix_{"matrix", state};
    VectorUnit vector_{"vector", state};
    Packer packer_{"packer", state};
    BackendUnits units_;
    std::array<TensixThread, kThreadCount> threads_;
    std::array<RiscvCore, kCoreCount> cores_;

    TileControl control_{state, cores_, threads_};
    ThreadRegisters thread_registers_{state.scheduler, threads_, sync_};
    GprWindow gprs_{state};
    DstWindow dst_window_{state};
    Mailboxes mailboxes_{state};
    StreamRegisters streams_{state, sync_.stream_written()};
    TrackedRegisters tracked_config_{TrackedRegisters::Kind::Config, config_, state, threads_};
    TrackedRegisters tracked_gprs_{TrackedRegisters::Kind::Gprs, gprs_, state, threads_};
    TrackedRegisters tracked_tdma_{TrackedRegisters::Kind::Tdma, mover_, state, threads_};
    std::vector<LocalRamWindow> local_rams_;
};

}  // namespace tilesim
