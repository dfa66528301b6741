#pragma once

#include <memory>
#include <systemc>

#include "models/state/tensix_state.h"
#include "models/state/thread_turns.h"

namespace tilesim {

namespace sfpu {
class Pipeline;
struct Operation;
struct VectorState;
}  // namespace sfpu

// The SFPU. It takes one instruction a cycle from any thread, and acts by itself while macros are under way.
// Outside macros, an instruction that cannot start waits in the unit's entry, while its thread goes on to other units.
class VectorUnit : public BackendUnit, public sc_core::sc_module, private Actor {
public:
    VectorUnit(const sc_core::sc_module_name& name, TensixState& state);
    ~VectorUnit() override;

    Dispatch present(const Issue& issue) override;

    sfpu::VectorState& registers();

private:
    Dispatch run_alone(const Issue& issue, const sfpu::Operation& op, Cycle start);
    Dispatch present_unusual(const Issue& issue, const sfpu::Operation& op, Cycle start);
    void occupy(const Issue& issue, Cycle start, bool two_cycles, bool exclusive);
    Cycle act(Cycle now) override;

    TensixState& state_;
    std::unique_ptr<sfpu::Pipeline> pipeline_;

    ThreadTurns turns_;
    Cycle dst_wait_over_at_ = 0;  // when a load or store that found its half of Dst taken leaves the entry

    // The first cycle at which each of these can start.
    Cycle nop_from_ = 0;
    Cycle others_from_ = 0;
};

}  // namespace tilesim
