#pragma once

#include <array>
#include <systemc>

#include "models/math/math_context.h"
#include "models/sched/backend_unit.h"

namespace tilesim {

// The matrix unit's pipeline. It takes one instruction a cycle from any thread, once the operands are there.
// An instruction samples its configuration and has its effects when it issues; the hazards keep others from
// seeing a result early.
class MatrixUnit : public sc_core::sc_module, public BackendUnit {
public:
    MatrixUnit(const sc_core::sc_module_name& name, TensixState& state);

    Dispatch present(const Issue& issue) override;

private:
    // Instructions of a class wait for the same things, and hold up the same others.
    enum class Class : uint8_t {
        Control,
        Transpose,
        ShiftA,
        ShiftB,
        Add,
        Accumulate,  // the products and the pools
        SrcAToDst,
        SrcBToDst,
        DebugToDst,  // waits for no bank
        DstToSrcA,
        DstToSrcB,
        SrcBToSrcA,
    };

    template <typename Op, Class Kind>
    Dispatch run(const Issue& issue);
    template <Class Kind>
    Cycle occupy(Cycle now);

    TensixState& state_;
    CachedSettings<MathSettings> settings_;
    CachedSettings<AddressModifiers> modifiers_;

    unsigned addressed_src_a_row_ = 0;  // by the latest instruction that touched data
    bool ignores_dst_flags_ = false;    // as the latest move or arithmetic instruction found the setting

    // The first cycle at which each of these can happen.
    Cycle issue_from_ = 0;
    Cycle after_src_a_move_ = 0;  // any instruction but a move to SrcA
    Cycle after_src_b_move_ = 0;  // any instruction but MOVD2B
    Cycle after_dst_move_ = 0;    // a product, a pool or a move from Dst
};

}  // namespace tilesim
