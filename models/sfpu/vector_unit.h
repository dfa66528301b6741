#pragma once

#include <memory>
#include <systemc>

#include "models/state/tensix_state.h"

namespace tilesim {

namespace sfpu {
class Pipeline;
struct VectorState;
}  // namespace sfpu

// The SFPU. It takes one instruction a cycle from any thread, and acts by itself while macros are under way.
class VectorUnit : public BackendUnit, public sc_core::sc_module, private Actor {
public:
    VectorUnit(const sc_core::sc_module_name& name, TensixState& state);
    ~VectorUnit() override;

    Dispatch present(const Issue& issue) override;

    sfpu::VectorState& registers();

private:
    void accept(const Issue& issue, bool two_cycles, bool exclusive);
    Cycle act(Cycle now) override;

    TensixState& state_;
    std::unique_ptr<sfpu::Pipeline> pipeline_;

    // The first cycle at which each of these can issue.
    Cycle nop_from_ = 0;
    Cycle others_from_ = 0;
};

}  // namespace tilesim
