// The figures are those of Dst.md, the moves' own pages and blackhole-py's sims/probes/FPU.md.
#include "tests/models/math/matrix_bench.h"

namespace tilesim::test {
namespace {

class MatrixTiming : public MatrixBench {
protected:
    // Cycles from the first instruction's start to the second's, in an idle unit.
    Cycle gap(auto first, auto second) {
        advance(10);
        issue(first);
        issue(second);
        return starts.back() - starts.end()[-2];
    }
    Cycle latency(auto op) {
        advance(10);
        const Cycle start = now;
        issue(op);
        return wait_for(state.busy.matrix) - start;
    }

    void on(const EngineOccupied& event) override { starts.push_back(event.from); }
    std::vector<Cycle> starts;
};

TEST_F(MatrixTiming, AWaitSeesTheUnitIdleWellAfterTheResult) {
    EXPECT_EQ(latency(op::Mvmul{}), 7);
    EXPECT_EQ(latency(op::Elwmul{}), 7);
    EXPECT_EQ(latency(op::Setrwc{}), 6);
}

TEST_F(MatrixTiming, OneInstructionWaitsInTheEntryWhileItsThreadGoesOn) {
    issue(op::Mvmul{});
    issue(op::Mvmul{.release = 1});
    EXPECT_EQ(now, 2);
    EXPECT_GT(state.src_a().usable_from(BankOwner::Unpacker), 6) << "it has yet to read the bank";
    issue(op::Setrwc{});
    EXPECT_EQ(now, 8);
    EXPECT_EQ(last_stall, Stall::DstHazard);
    EXPECT_THAT(starts, ElementsAre(0, 6, 7));
}

TEST_F(MatrixTiming, EightRowMovesFromSrcAAlternateBetweenEvenAndOddBlocks) {
    for (const unsigned row : {0, 8, 16, 24, 32, 48}) {
        issue(op::Mova2d{.mode = kBlock, .dst_row = row});
    }
    EXPECT_THAT(starts, ElementsAre(0, 1, 3, 4, 6, 9));
}

TEST_F(MatrixTiming, AccumulationNeedsSixBlocksToRunAtFullRate) {
    const auto cycles_over = [&](unsigned blocks) {
        advance(10);
        const Cycle start = now;
        for (unsigned i = 0; i <= 30; ++i) {
            issue(op::Mvmul{.dst_row = i % blocks * 8});
        }
        return starts.back() - start;
    };
    EXPECT_EQ(cycles_over(6), 30);
    EXPECT_EQ(cycles_over(5), 36);
    EXPECT_EQ(cycles_over(1), 180);
    EXPECT_EQ(last_stall, Stall::DstHazard);
}

TEST_F(MatrixTiming, ArithmeticAndReadsWaitForAWrittenBlock) {
    EXPECT_EQ(gap(op::Elwadd{}, op::Elwadd{}), 6);
    EXPECT_EQ(gap(op::Elwadd{}, op::Elwadd{.dst_row = 8}), 1);
    EXPECT_EQ(gap(op::Elwadd{}, op::Movb2d{}), 1);
    EXPECT_EQ(gap(op::Elwadd{}, op::Elwadd{.accumulate = 1}), 6);
    EXPECT_EQ(gap(op::Gapool{.mode = kWholeFace, .dst_row = 4}, op::Movd2b{}), 6);
}

TEST_F(MatrixTiming, MovesHoldUpTheInstructionsThatTheirPagesList) {
    EXPECT_EQ(gap(op::Mova2d{}, op::Mvmul{.dst_row = 64}), 4);
    EXPECT_EQ(gap(op::Mova2d{}, op::Mvmul{}), 4);
    EXPECT_EQ(gap(op::Mvmul{.dst_row = 64}, op::Mova2d{}), 6);
    EXPECT_EQ(gap(op::Movb2d{}, op::Movd2a{.dst_row = 64}), 4);
    EXPECT_EQ(gap(op::Movb2d{}, op::Elwadd{.accumulate = 1, .dst_row = 64}), 1);
    EXPECT_EQ(gap(op::Movd2a{}, op::Movb2a{}), 1);
    EXPECT_EQ(gap(op::Movb2a{}, op::Movd2a{}), 1);
    EXPECT_EQ(gap(op::Movd2a{}, op::Setrwc{}), 2);
    EXPECT_EQ(gap(op::Movb2a{}, op::Mvmul{}), 3);
    EXPECT_EQ(gap(op::Movd2b{}, op::Movd2b{}), 1);
    EXPECT_EQ(gap(op::Movd2b{}, op::Trnspsrcb{}), 4);
}

TEST_F(MatrixTiming, ThreadsShareOneIssueACycle) {
    const uint32_t word = op::Incrwc{.dst = 1}.encode();
    EXPECT_EQ(unit.present({.cycle = 7, .word = word, .thread = 1}).stall, Stall::None);
    const Dispatch second = unit.present({.cycle = 7, .word = word, .thread = 2});
    EXPECT_EQ(second.stall, Stall::MatrixBusy);
    EXPECT_EQ(second.next, 8);
    EXPECT_EQ(state.rwc[1].dst.value, 1);
    EXPECT_EQ(state.rwc[2].dst.value, 0);
    EXPECT_EQ(unit.present({.cycle = 8, .word = word, .thread = 1}).next, 9);
    EXPECT_EQ(state.rwc[1].dst.value, 1) << "the other thread has waited longer";
    EXPECT_EQ(unit.present({.cycle = 8, .word = word, .thread = 2}).stall, Stall::None);
}

TEST_F(MatrixTiming, AnInstructionSleepsUntilItsBankIsHandedOver) {
    issue(op::Elwadd{.release = 2});
    EXPECT_GT(state.src_b().usable_from(BankOwner::Unpacker), now) << "the pipeline reads the bank first";
    EXPECT_LE(state.src_b().usable_from(BankOwner::Unpacker), state.busy.matrix.idle_at(0, ActorId::Thread0));
    issue(op::Mova2d{});

    const Issue waiting{.cycle = now, .word = op::Elwadd{}.encode()};
    EXPECT_EQ(unit.present(waiting).stall, Stall::SrcBData);
    EXPECT_EQ(unit.present(waiting).next, kNever);
    state.src_b().give(1, BankOwner::Matrix, 40, now, Origin{});
    EXPECT_EQ(state.scheduler.next_due(), 40);
    EXPECT_EQ(unit.present(waiting).next, 40);
}

}  // namespace
}  // namespace tilesim::test
