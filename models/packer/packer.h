#pragma once

#include <optional>
#include <systemc>
#include <vector>

#include "models/events/wait.h"
#include "models/packer/pack_pipeline.h"

namespace tilesim {

// The packer, or all four. A PACR samples its addresses as it issues, Dst and the other settings a few cycles on, and
// reaches L1 later still.
//
// To save activations, each later stage runs when it is due for the newest PACR and catches up with the older ones.
// Only a program that fails to wait for the packer can tell, and that program races on the card too.
class Packer final : public BackendUnit, public sc_core::sc_module, private Actor {
public:
    Packer(const sc_core::sc_module_name& name, TensixState& state);

    Dispatch present(const Issue& issue) override;

    // Adds a line to a hang report if the packer cannot go idle.
    void add_waits(std::vector<Wait>& waits) const;

private:
    friend class TileState;

    Cycle act(Cycle now) override;
    Dispatch present_runs(const Issue& issue);
    Dispatch present_rows(const Issue& issue);
    Cycle act_on_rows(Cycle now);
    Cycle act_on_runs(Cycle now);
    void hold_dst();
    Cycle cycles_lost_to_noc(const PackJob::TileEnd& end, Cycle now) const;

    TensixState& state_;
    const bool takes_runs_;
    PackPipeline pipeline_;
    PackQueue in_flight_;
    uint32_t converted_ = 0;  // how many of those have read Dst
    Cycle free_at_ = 0;
    Cycle last_write_at_ = 0;
    Cycle runs_read_at_ = 0;
    std::optional<Issue> held_;  // keeps its thread's packer wait from ending
    std::optional<Issue> hung_;  // the same for good
};

}  // namespace tilesim
