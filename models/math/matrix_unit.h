#pragma once

#include <array>
#include <systemc>

#include "models/math/math_context.h"
#include "models/sched/backend_unit.h"
#include "models/state/thread_turns.h"

namespace tilesim {

// The matrix unit's pipeline. It takes one instruction a cycle from any thread, once its Src banks are there.
// An instruction that meets a hazard waits in the unit's entry, while its thread goes on to other units. It samples its
// configuration and has its effects when it issues; the hazards keep others from seeing a result early.
class MatrixUnit : public BackendUnit, public sc_core::sc_module {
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
    template <Class Kind, typename Op>
    Cycle claim_dst(const Op& op, const MathContext& math, Cycle earliest);
    template <Class Kind>
    void occupy(const Issue& issue, Cycle start);

    TensixState& state_;
    CachedSettings<MathSettings> settings_;
    CachedSettings<AddressModifiers> modifiers_;

    unsigned addressed_src_a_row_ = 0;  // by the latest instruction that touched data
    bool ignores_dst_flags_ = false;    // as the latest move or arithmetic instruction found the setting

    OperandCopies copies_{};

    ThreadTurns turns_;
    Stall entry_stall_ = Stall::MatrixBusy;  // what keeps the latest instruction in the entry

    // The first cycle at which each of these can happen.
    Cycle entry_free_from_ = 0;
    Cycle after_src_a_move_ = 0;  // any instruction but a move to SrcA
    Cycle after_src_b_move_ = 0;  // any instruction but MOVD2B
    Cycle after_dst_move_ = 0;    // a product, a pool or a move from Dst
    Cycle after_arithmetic_ = 0;  // MOVA2D
    std::array<Cycle, Dst::kRows / DstSpan::kMaxRows> block_readable_from_{};

    // The latest eight-row MOVA2D into an even block, and into an odd one.
    struct BlockMove {
        unsigned block = 0;
        Cycle others_from = 0;
    };
    std::array<BlockMove, 2> block_moves_{};
};

}  // namespace tilesim
