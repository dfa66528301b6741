// The figures are those of MatrixUnit.md, Dst.md and the moves' own pages.
#include "tests/models/math/matrix_bench.h"

namespace tilesim::test {
namespace {

class MatrixTiming : public MatrixBench {
protected:
    // Cycles from the first instruction's issue to the second's, in an idle unit.
    Cycle gap(auto first, auto second) {
        advance(10);
        issue(first);
        const Cycle start = now;
        issue(second);
        return now - start;
    }
    Cycle latency(auto op) {
        advance(10);
        const Cycle start = now;
        issue(op);
        return wait_for(state.busy.matrix) - start;
    }
};

TEST_F(MatrixTiming, LatenciesAreAsDocumented) {
    EXPECT_EQ(latency(op::Mvmul{}), 5);
    EXPECT_EQ(latency(op::Elwadd{}), 5);
    EXPECT_EQ(latency(op::Gmpool{.mode = kWholeFace}), 5);
    EXPECT_EQ(latency(op::Mova2d{}), 4);
    EXPECT_EQ(latency(op::Movb2d{}), 4);
    EXPECT_EQ(latency(op::Movb2a{}), 4);
    EXPECT_EQ(latency(op::Movd2a{}), 2);
    EXPECT_EQ(latency(op::Trnspsrcb{}), 1);
    EXPECT_EQ(latency(op::Setrwc{}), 1);
}

TEST_F(MatrixTiming, AccumulationNeedsSixBlocksToRunAtFullRate) {
    const auto cycles_over = [&](unsigned blocks) {
        advance(10);
        const Cycle start = now;
        for (unsigned i = 0; i <= 30; ++i) {
            issue(op::Mvmul{.dst_row = i % blocks * 8});
        }
        return now - start - 1;
    };
    EXPECT_EQ(cycles_over(6), 30);
    EXPECT_EQ(cycles_over(5), 36);
    EXPECT_EQ(cycles_over(1), 180);
    EXPECT_EQ(last_stall, Stall::DstHazard);
}

TEST_F(MatrixTiming, OnlyReadersWaitForAWrittenBlock) {
    EXPECT_EQ(gap(op::Elwadd{}, op::Elwadd{}), 1);
    EXPECT_EQ(gap(op::Elwadd{}, op::Mova2d{}), 1);
    EXPECT_EQ(gap(op::Elwadd{}, op::Elwadd{.accumulate = 1}), 6);
    EXPECT_EQ(gap(op::Gapool{.mode = kWholeFace, .dst_row = 4}, op::Movd2b{}), 6);
}

TEST_F(MatrixTiming, MovesHoldUpTheInstructionsThatTheirPagesList) {
    EXPECT_EQ(gap(op::Mova2d{}, op::Mvmul{.dst_row = 64}), 4);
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
