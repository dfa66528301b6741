// Timing, the hazards that nothing interlocks, and macros.
#include "models/math/matrix_unit.h"
#include "models/spec/timing.h"
#include "tests/models/sfpu/vector_bench.h"

namespace tilesim::test {
namespace {

constexpr op::Sfpnop kNop;
constexpr op::Sfpmuli kDoubleL0{.immediate = 0x4000, .vd = 0};
constexpr uint32_t kBf16 = mode_of(sfpu::DstFormat::Bf16);

class VectorPipeline : public VectorBench, public testing::Test {
protected:
    // A byte of a sequence.
    static constexpr uint32_t kScheduleNop = 2;
    static constexpr uint32_t kStore = 3;
    static constexpr uint32_t kToL16 = 0x40;
    static constexpr uint32_t kReplaceVb = 0x80;
    static constexpr uint32_t use_template(uint32_t index) { return 4 + index; }
    static constexpr uint32_t after(uint32_t delay) { return delay << 3; }

    void define_macro(unsigned index, uint32_t simple, uint32_t mad, uint32_t round, uint32_t store) {
        configure(4 + index, simple | mad << 8 | round << 16 | store << 24);
    }
    static op::Sfploadmacro macro(uint32_t index, uint32_t lreg, uint32_t row = 0) {
        return {.vd = index * 4 + lreg % 4, .mode = kBf16, .dst_row = row + lreg / 4};
    }

    void fill_rows(unsigned first, float value) {
        for (unsigned row = first; row < first + 4; ++row) {
            state.dst.rows[row].fill(high_cell(bits_of(value)));
        }
    }
    float in_dst(unsigned row) const { return value_of(float_bits(state.dst.rows[row][0], 0)); }
    Cycle idle_at() { return state.busy.vector.idle_at(0, ActorId::Thread0); }

    // Has the matrix unit write a row of Dst, and gives the cycles until it has started.
    Cycle write_row(uint32_t row) {
        state.src_a().give(0, BankOwner::Matrix, 0, now, Origin{});
        const Cycle start = now;
        for (bool taken = false; !taken; idle(1)) {
            taken = matrix.present({.cycle = now, .word = op::Mova2d{.dst_row = row}.encode()}).stall == Stall::None;
        }
        return free_from - start;
    }
    MatrixUnit matrix{sc_core::sc_gen_unique_name("matrix"), state};

    void on(const DstWritten& event) override { dst_writes.emplace_back(event.cycle, event.row); }
    void on(const LregWritten& event) override { lreg_writes.emplace_back(event.cycle, event.index); }
    std::vector<std::pair<Cycle, uint32_t>> dst_writes;
    std::vector<std::pair<Cycle, uint32_t>> lreg_writes;
};

TEST_F(VectorPipeline, OnlyAReaderWaitsForAMultiplyAdd) {
    lregs[0] = all(3.0F);
    EXPECT_EQ(run(kDoubleL0, op::Sfpmov{.vc = 0, .vd = 1}), 3);
    EXPECT_EQ(lregs[1], all(6.0F));
    EXPECT_EQ(run(kDoubleL0, op::Sfpmov{.vc = 1, .vd = 2}, op::Sfpstore{.vd = 0}), 3);
    EXPECT_EQ(run(kDoubleL0, kDoubleL0), 3);
    EXPECT_EQ(idle_at(), free_from + 1 + state.timing.vector_idle_latency);
    // The stall takes an indirect result to land anywhere, and rounding to read VB.
    EXPECT_EQ(run(op::Sfpmuli{.vd = 1, .mode = 8}, op::Sfpnot{.vc = 5, .vd = 6}), 3);
    EXPECT_EQ(run(kDoubleL0, op::SfpStochRnd{.vb = 0, .vc = 1, .vd = 1}), 3);
    EXPECT_THAT(findings, IsEmpty());
}

TEST_F(VectorPipeline, SwapsAndLaneShufflesLetOnlyANopFollow) {
    EXPECT_EQ(run(op::Sfpswap{.vc = 1}, op::Sfploadi{.vd = 5}), 3);
    EXPECT_EQ(run(op::Sfpswap{.vc = 1}, kNop, op::Sfpnot{}), 3);
    EXPECT_EQ(run(op::Sfpshft2{.mode = 3}, op::Sfploadi{.vd = 5}), 3);
    EXPECT_EQ(run(op::Sfpshft2{.mode = 1}, op::Sfpnot{}), 2);
    EXPECT_THAT(findings, IsEmpty());
}

TEST_F(VectorPipeline, ThreadsTakeTurns) {
    EXPECT_EQ(unit.present({.word = kNop.encode(), .thread = 1}).stall, Stall::None);
    EXPECT_EQ(unit.present({.word = kNop.encode(), .thread = 2}).stall, Stall::VectorBusy);
}

TEST_F(VectorPipeline, ReadsThatTheStallMissesGetTheOldValue) {
    const auto result_of = [&](const auto& reader, unsigned lreg, bool with_gap) {
        lregs[0] = all(3.0F);
        lregs[1] = all(0U);
        findings.clear();
        EXPECT_EQ(with_gap ? run(kDoubleL0, kNop, reader) - 1 : run(kDoubleL0, reader), 2);
        EXPECT_EQ(findings, std::vector(with_gap ? 0 : 1, Rule::StaleVectorOperand));
        idle(2);
        return value_of(lregs[lreg][0]);
    };
    for (const bool gap : {false, true}) {
        const float expected = gap ? 6 : 3;
        EXPECT_EQ(result_of(op::Sfpiadd{.vc = 9, .vd = 0, .mode = 4}, 0, gap), expected);
        EXPECT_EQ(result_of(op::Sfpshft{.vc = 9, .vd = 0}, 0, gap), expected);
        EXPECT_EQ(result_of(op::Sfpor{.immediate = 0, .vc = 9, .vd = 1, .mode = 1}, 1, gap), expected);
        EXPECT_EQ(result_of(op::Sfpconfig{.vd = 12}, 12, gap), expected);
        EXPECT_EQ(result_of(op::Sfpshft2{.vc = 0, .vd = 1, .mode = 3}, 1, gap), expected);
        EXPECT_EQ(result_of(op::Sfpshft2{.immediate = 0, .vc = 9, .vd = 1, .mode = 5}, 1, gap), expected);
    }
}

TEST_F(VectorPipeline, AHurriedSwapComparesTheOldValueAndMovesTheNew) {
    lregs[0] = all(3.0F);
    lregs[1] = all(4.0F);
    run(kDoubleL0, op::Sfpswap{.vc = 0, .vd = 1, .mode = 1});
    EXPECT_EQ(lregs[1], all(6.0F));  // meant to be the minimum
    EXPECT_EQ(lregs[0], all(4.0F));
    EXPECT_THAT(findings, ElementsAre(Rule::StaleVectorOperand));
}

// The values and the cycles are a card's, from the hazard probes in blackhole-py's SFPU.md.
TEST_F(VectorPipeline, TheStallMissesASignAndAKeptHalf) {
    const auto minus_five = op::Sfpmad{.va = 1, .vb = 10, .vc = 9, .vd = 0};
    for (const bool gap : {false, true}) {
        lregs[0] = all(1.0F);
        lregs[1] = all(-5.0F);
        lregs[3] = all(3.0F);
        findings.clear();
        const op::Sfpsetsgn sign{.vc = 3, .vd = 0};
        EXPECT_EQ(gap ? run(minus_five, kNop, sign) - 1 : run(minus_five, sign), 2);
        idle(2);
        EXPECT_EQ(lregs[0], all(gap ? -3.0F : 3.0F));
        const op::Sfploadi low_half{.vd = 0, .mode = 10};
        EXPECT_EQ(gap ? run(minus_five, kNop, low_half) - 1 : run(minus_five, low_half), 2);
        idle(2);
        EXPECT_EQ(findings, std::vector(gap ? 0 : 2, Rule::StaleVectorOperand));
    }
}

TEST_F(VectorPipeline, APlainSwapNeedsNoStall) {
    lregs[0] = all(3.0F);
    lregs[1] = all(4.0F);
    EXPECT_EQ(run(kDoubleL0, op::Sfpswap{.vc = 1, .vd = 0}, kNop), 3);
    EXPECT_EQ(lregs[0], all(4.0F));
    EXPECT_EQ(lregs[1], all(6.0F));
    EXPECT_THAT(findings, IsEmpty());
}

TEST_F(VectorPipeline, AChickenBitTurnsTheStallOff) {
    set(cfg::CHICKEN_BITS_sfpu_scbd_disable, 1);
    lregs[0] = all(3.0F);
    EXPECT_EQ(run(kDoubleL0, kDoubleL0, kDoubleL0, kDoubleL0), 4);
    EXPECT_EQ(lregs[0], all(12.0F));
    EXPECT_EQ(findings, std::vector(3, Rule::StaleVectorOperand));
}

TEST_F(VectorPipeline, ALoadNeedsThreeCyclesAfterAMatrixWrite) {
    write_row(8);
    idle(1);
    run(op::Sfpload{.dst_row = 16}, op::Sfpload{.dst_row = 12}, op::Sfpload{.dst_row = 12});
    EXPECT_THAT(findings, ElementsAre(Rule::LoadBeforeMatrixWrite));
}

TEST_F(VectorPipeline, TheMatrixUnitWaitsForItsHalfOfDst) {
    run(op::Sfpload{.dst_row = 100});
    EXPECT_EQ(write_row(512), 1);
    EXPECT_EQ(write_row(0), 7);
    idle(10);
    run(op::Sfpstore{.mode = mode_of(sfpu::DstFormat::Fp32), .dst_row = 256});
    EXPECT_EQ(write_row(600), 8);
    EXPECT_THAT(findings, IsEmpty());
}

TEST_F(VectorPipeline, ALoadWaitsForItsHalfOfDstAndLetsMatrixInstructionsPass) {
    state.src_a().give(0, BankOwner::Matrix, 0, now, Origin{});
    state.src_b().give(0, BankOwner::Matrix, 0, now, Origin{});
    for (const uint32_t row : {0, 8}) {
        ASSERT_EQ(matrix.present({.cycle = now, .word = op::Mvmul{.dst_row = row}.encode()}).stall, Stall::None);
        EXPECT_EQ(free_from, now + 1);
        idle(1);
        run(op::Sfpload{.dst_row = 64});
    }
    EXPECT_EQ(free_from, 10) << "both loads follow the second product, which started in cycle 2";
}

TEST_F(VectorPipeline, AMatrixInstructionCanOvertakeAStore) {
    run(kDoubleL0, op::Sfpstore{}, kNop);
    write_row(0);
    idle(10);
    run(kDoubleL0, kNop, op::Sfpstore{});
    write_row(0);
    idle(10);
    EXPECT_THAT(findings, IsEmpty());
    run(kDoubleL0, op::Sfpstore{});
    write_row(0);
    EXPECT_THAT(findings, ElementsAre(Rule::MatrixOvertakesVectorStore));

    for (const uint32_t delay : {3, 7}) {
        idle(10);
        define_macro(0, 0, 0, 0, kStore + after(delay));
        run(macro(0, 0, 32));
        write_row(64);
        EXPECT_EQ(findings, std::vector(delay == 7 ? 2 : 1, Rule::MatrixOvertakesVectorStore));
    }
}

TEST_F(VectorPipeline, HighRegistersLoadTemplatesUnlessThatIsDisabled) {
    constexpr op::Sfpstore kStoreIndices{.vd = 15, .mode = mode_of(sfpu::DstFormat::UInt16)};
    run(kStoreIndices, op::Sfpmov{.vc = 3, .vd = 0, .mode = 8});
    EXPECT_EQ(lregs[0], all(kStoreIndices.encode()));
    EXPECT_THAT(dst_writes, IsEmpty());
    run(op::Sfpconfig{.immediate = 2, .vd = 15, .mode = 1}, kStoreIndices);
    EXPECT_EQ(state.dst.rows[3][14], 62);
    EXPECT_THAT(findings, ElementsAre(Rule::VectorConfigNotSettled));
}

TEST_F(VectorPipeline, MacrosKeepFiveSubUnitsBusy) {
    // Dst = round(|Dst| * 0.8373 + 1), at one group of rows a cycle.
    run(op::Sfpabs{.vd = 12, .mode = 1}, op::Sfpmad{.va = 8, .vc = 10, .vd = 13}, op::SfpStochRnd{.vd = 14, .mode = 1});
    define_macro(2, use_template(0), use_template(1) + after(1) + kReplaceVb, use_template(2) + after(3) + kToL16,
                 kStore + after(4) + kToL16);
    configure(8, 0x40);  // the store takes the load's format
    const Cycle start = now;
    for (uint32_t i = 0; i < 12; ++i) {
        fill_rows(4 * i, -static_cast<float>(i));
        EXPECT_EQ(run(macro(2, i % 8, 4 * i)), 1);
    }
    EXPECT_EQ(idle_at(), kNever);
    idle(20);
    EXPECT_EQ(idle_at(), start + 17 + state.timing.vector_idle_latency);
    for (unsigned i = 0; i < 12; ++i) {
        EXPECT_EQ(bits_of(in_dst(4 * i)), (bits_of(i * 0.8373F + 1) + 0x8000) & 0xffff0000) << i;
        EXPECT_EQ(dst_writes.at(4 * i + 3), std::pair(start + i + 5, 4 * i + 3));
    }
    EXPECT_THAT(lreg_writes, testing::Contains(std::pair(start + 4, 16U)));
    EXPECT_THAT(findings, IsEmpty());
}

TEST_F(VectorPipeline, NothingStallsForAScheduledMultiplyAdd) {
    run(op::Sfpmuli{.immediate = 0x4000, .vd = 12});
    configure(8, kBf16);
    for (const uint32_t delay : {0, 1, 2}) {
        define_macro(0, 0, use_template(0), 0, kStore + after(delay));
        fill_rows(0, 3);
        run(macro(0, 1));
        idle(8);
        EXPECT_EQ(in_dst(0), delay == 2 ? 6 : 3);
    }
    EXPECT_THAT(findings, ElementsAre(Rule::StaleMacroOperand));
}

TEST_F(VectorPipeline, FlagsChangeOnlyForTheNextCycle) {
    run(op::Sfpsetcc{.vd = 12, .mode = 8});
    define_macro(0, use_template(0), 0, 0, 0);
    run(macro(0, 0), op::Sfploadi{1, 2, 7}, op::Sfploadi{1, 2, 8});
    EXPECT_EQ(lregs[1], all(7U));
}

TEST_F(VectorPipeline, AScheduledInstructionDisplacesOthers) {
    run(op::Sfpnot{.vd = 12});
    define_macro(0, use_template(0) + after(2), 0, 0, 0);
    define_macro(1, after(1), 0, 0, 0);
    define_macro(2, kScheduleNop, 0, 0, 0);
    run(macro(0, 1), macro(1, 2), macro(0, 3), macro(2, 4), op::Sfpnot{.vc = 9, .vd = 5}, kNop);
    EXPECT_EQ(lregs[1], all(0U));
    EXPECT_EQ(lregs[3], all(~0U));
    EXPECT_EQ(lregs[5], all(0U));
    EXPECT_THAT(findings, ElementsAre(Rule::VectorInstructionDiscarded));
    EXPECT_EQ(idle_at(), now + state.timing.vector_idle_latency);
}

TEST_F(VectorPipeline, DelaysMayCountInstructions) {
    define_macro(0, 0, 0, 0, kStore + after(2));
    configure(8, 0x800 + kBf16);
    state.dst.valid[2] = false;
    run(macro(0, 1));
    EXPECT_TRUE(state.dst.valid[2]);
    idle(50);
    run(op::Sfploadi{1, 0, 0x4100});
    idle(50);
    EXPECT_EQ(idle_at(), kNever);
    run(kNop);
    EXPECT_EQ(in_dst(0), 0);
    idle(1);
    EXPECT_EQ(in_dst(0), 8);
    EXPECT_EQ(idle_at(), now + state.timing.vector_idle_latency);
}

TEST_F(VectorPipeline, AScheduledSwapLeavesTheMacrosRegisterTheValueForVc) {
    run(op::Sfpswap{.vd = 12, .mode = 1});
    configure(12, bits_of(2));
    define_macro(0, use_template(0), 0, 0, 0);
    for (const float value : {1, 3}) {
        fill_rows(0, value);
        run(macro(0, 1), kNop, kNop);
        EXPECT_EQ(lregs[1], all(std::max(value, 2.0F)));
    }
    EXPECT_THAT(findings, IsEmpty());
    run(macro(0, 1), kNop, op::Sfpnot{.vc = 9});
    EXPECT_THAT(findings, ElementsAre(Rule::MacroConflict));
}

TEST_F(VectorPipeline, UndefinedMacrosAreReported) {
    run(op::Sfpnot{.vd = 12}, op::SfpStochRnd{.vd = 13});
    define_macro(0, 1, use_template(0), 0, kScheduleNop);  // the multiply-add sub-unit takes SFPNOT as SFPNOP
    define_macro(1, use_template(0), 0, use_template(1), 0);
    run(macro(0, 1), kNop, macro(1, 2), kNop, op::Sfpconfig{.immediate = 8, .vd = 6, .mode = 1}, macro(2, 0));
    EXPECT_EQ(lregs[1], all(0U));
    EXPECT_THAT(findings, ElementsAre(Rule::UndefinedVectorMode, Rule::UndefinedVectorMode, Rule::MacroConflict,
                                      Rule::VectorConfigNotSettled));
    run(op::Sfpconfig{.immediate = 4, .vd = 6, .mode = 9}, kNop);
    EXPECT_THROW(run(macro(2, 0)), Unmodelled);
}

}  // namespace
}  // namespace tilesim::test
