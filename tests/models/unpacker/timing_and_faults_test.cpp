#include <random>

#include "models/spec/timing.h"
#include "tests/models/unpacker/unpack_bench.h"

namespace tilesim::test {
namespace {

using testing::ElementsAre;

class UnpackTiming : public Unpack {
protected:
    // The cycles that one more round of instructions adds to a long run of them.
    Cycle period_of(const std::vector<op::Unpacr>& round) {
        const auto time = [&](unsigned rounds) {
            const Cycle start = now;
            for (unsigned index = 0; index < rounds * round.size(); ++index) {
                issue(round[index % round.size()]);
            }
            return finish() - start;
        };
        const Cycle shorter = time(20);
        return (time(40) - shorter + 19) / 20;
    }
};

// The figures are those of blackhole-py's sims/probes/UNPACK.md, measured on a p150.
TEST_F(UnpackTiming, RatesMatchSilicon) {
    unpack_at_once(1024);
    EXPECT_EQ(period_of({move(Src::A)}), 33U);
    use_formats(DataFormat::Float16_b, DataFormat::Float16_b);
    EXPECT_EQ(period_of({move(Src::A)}), 16U);
    EXPECT_EQ(period_of({move(Src::A), move(Src::B)}), 16U);
    unpack_at_once(256);
    EXPECT_EQ(period_of({move(Src::B)}), 4U);
    unpack_at_once(16);
    EXPECT_EQ(period_of({move(Src::A)}), 2U);
    EXPECT_EQ(period_of({move(Src::A), move(Src::B)}), 4U);
}

TEST_F(UnpackTiming, DatumsOfAByteTakeBothUnpackersPorts) {
    use_formats(DataFormat::Lf8, DataFormat::Lf8);
    unpack_at_once(1024);
    EXPECT_EQ(period_of({move(Src::B)}), 8U);
    EXPECT_EQ(period_of({move(Src::A), move(Src::B)}), 16U);
}

TEST_F(UnpackTiming, NocTrafficSlowsOnlyAFasterStream) {
    use_formats(DataFormat::Float16_b, DataFormat::Float16_b);
    unpack_at_once(1024);
    state.l1_traffic.add(0, 10'000);
    EXPECT_NEAR(period_of({move(Src::A)}), 30, 1);
    set(cfg::THCON_SEC_REG1_ovrd_default_throttle_mode[0], 1);
    set(cfg::THCON_SEC_REG2_Throttle_mode[0], 1);
    EXPECT_EQ(period_of({move(Src::A)}), 64U);
}

TEST_F(UnpackTiming, ThrottledRatesMatchSilicon) {
    use_formats(DataFormat::Float16_b, DataFormat::Float16_b);
    unpack_at_once(1024);
    set(cfg::THCON_SEC_REG1_ovrd_default_throttle_mode[0], 1);
    for (const auto& [mode, cycles] : {std::pair{0, 128U}, {1, 64U}, {2, 16U}}) {
        set(cfg::THCON_SEC_REG2_Throttle_mode[0], mode);
        EXPECT_EQ(period_of({move(Src::A)}), cycles);
    }
}

TEST_F(UnpackTiming, SettingsAreSampledAtIssueAndL1Later) {
    issue(move(Src::A, 0, true));
    EXPECT_EQ(now, 2U);
    set(cfg::THCON_SEC_REG3_Base_address[0], 0);
    set(cfg::THCON_SEC_REG2_Haloize_mode[0], 1);
    put<float>(kTile, {-7});
    EXPECT_EQ(bank(Src::A).owner, BankOwner::Unpacker);
    const Cycle idle = finish();
    EXPECT_EQ(state.src_a().usable_from(BankOwner::Matrix), idle);
    EXPECT_EQ(at(bank(Src::A), 0, 0), -7);
    EXPECT_EQ(at(bank(Src::A), 0, 1), 1);
}

TEST_F(UnpackTiming, AThirdFaceWaitsForTheMatrixUnit) {
    for (int face = 0; face < 3; ++face) {
        issue(move(Src::A, kNextFaceIn, true));
    }
    EXPECT_EQ(finish(), kNever);
    EXPECT_EQ(at(bank(Src::A), 0, 0), 0);
    std::vector<Wait> waits;
    unit.add_waits(waits);
    EXPECT_THAT(waits, ElementsAre(testing::Field(&Wait::what, testing::HasSubstr("SrcA"))));

    release(state.src_a());
    const Cycle released = now + state.timing.src_release_latency;
    EXPECT_EQ(finish(), released + 9 + state.timing.unpack_write_latency);
    EXPECT_EQ(at(bank(Src::A), 0, 0), 512);
}

// Dst.md: a PACR can read old rows with ten instructions between the two, and not with twelve.
TEST_F(UnpackTiming, AnUnpackHoldsItsHalfOfDstOnceItStartsToWrite) {
    aim_at_dst(0);
    issue(move(Src::A));
    advance(10);
    EXPECT_EQ(state.dst_halves.free_for(DstClient::Packer, 0), 0U);
    advance(2);
    const Cycle held_until = state.dst_halves.free_for(DstClient::Packer, 0);
    EXPECT_EQ(held_until, finish());

    state.dst_halves.hold(DstClient::Vector, 0, 500);
    EXPECT_GT(run(move(Src::A)), 500U);
}

TEST_F(UnpackTiming, AFullQueueStallsTheThreadForWantOfABank) {
    run(move(Src::B, 0, true));
    run(move(Src::B, 0, true));
    for (unsigned entry = 0; entry < state.timing.unpack_queue_entries; ++entry) {
        issue(move(Src::B));
    }
    EXPECT_EQ(unit.present({.cycle = now, .word = move(Src::B).encode()}).stall, Stall::SrcBSpace);
}

TEST_F(UnpackTiming, AClearWaitsForTheMatrixUnitsBankUnlessToldOtherwise) {
    run(clear(Src::B, true));
    EXPECT_EQ(run(clear(Src::B, true)), kNever);
    release(state.src_b());
    const Cycle released = now;
    // Two MOVA2D and a SETRWC later, a copy releases this bank without waiting for it.
    EXPECT_THAT(finish(), testing::AllOf(testing::Gt(released), testing::Le(released + 3)));
    EXPECT_EQ(bank(Src::B, 1).owner, BankOwner::Matrix);
    EXPECT_NE(run(op::UnpacrNop{.unpacker = 1, .wait_mode = 1, .mode = 1}), kNever);
}

TEST_F(UnpackTiming, AClearStaysAheadOfTheNextReleaseHoweverSlowReleasesAre) {
    constexpr Cycle kSlow = 20;
    SrcFile& src = state.src_b();
    for (int face = 0; face < 6; ++face) {
        issue(clear(Src::B, true));
    }
    advance(10);
    for (int face = 0; face < 6; ++face) {
        ASSERT_EQ(src.matrix_bank().owner, BankOwner::Matrix) << face;
        src.give(src.matrix_index, BankOwner::Unpacker, now + kSlow, now, Origin{});
        src.matrix_index ^= 1;
        advance(3);
    }
    EXPECT_NE(finish(), kNever);
    EXPECT_EQ(src.usable_from(BankOwner::Matrix), kNever);
}

using UnpackFaults = Unpack;

TEST_F(UnpackFaults, AReadPastL1GivesZeros) {
    run(move(Src::A));
    set(cfg::THCON_SEC_REG3_Base_address[0], (state.l1.size() - 1024) / 16 - 1);
    put(state.l1.size() - 1024, std::vector<float>(256, 5));
    run(move(Src::A));
    EXPECT_EQ(at(bank(Src::A), 0, 0), 5);
    set(cfg::THCON_SEC_REG7_Offset_address[0], 1);
    put<float>(state.l1.size() - 1008, {6});
    run(move(Src::A));
    EXPECT_EQ(at(bank(Src::A), 0, 0), 6);
    EXPECT_EQ(at(bank(Src::A), 15, 15), 0);
    EXPECT_THAT(findings, ElementsAre(Rule::UnpackOutsideL1));
}

TEST_F(UnpackFaults, BadRangesUnpackOnlyWhatFits) {
    unpack_at_once(1040);
    run(move(Src::B));
    state.adc[0][0][0].x.set(2000);
    run(move(Src::A));
    EXPECT_THAT(findings, ElementsAre(Rule::UnpackRange, Rule::UnpackRange));
    EXPECT_EQ(at(bank(Src::B), 0, 1), 1);
    EXPECT_EQ(at(bank(Src::A), 0, 1), 0);
}

TEST_F(UnpackFaults, UndefinedSettingsAreReported) {
    use_formats(DataFormat::Float32, DataFormat::Float32);
    run(move(Src::A));
    use_formats(DataFormat::Tf32, DataFormat::Tf32);
    run(move(Src::A));
    use_formats(DataFormat::Float16_b, DataFormat::Float16_b);
    set(cfg::THCON_SEC_REG5_Dest_cntx_address[0][0], (4 + 2) * 16);
    run(move(Src::A));
    aim_at_dst(0);
    run(move(Src::A, 0, true));
    bank(Src::B, 1).owner = BankOwner::Matrix;
    state.src_b().unpacker_index = 1;
    run(clear(Src::B));
    EXPECT_THAT(findings, ElementsAre(Rule::UnpackConversion, Rule::UnpackTf32Input, Rule::UnpackBurstCrossesFace,
                                      Rule::HandOverAfterUnpackToDst, Rule::ClearOfMatrixBank));
}

// The vendor's LLK ends each unpack to Dst on Wormhole with one of these.
TEST_F(UnpackFaults, WritingZerosNeedsNoConversion) {
    use_formats(DataFormat::Float32, DataFormat::Float32);
    op::Unpacr zeros = move(Src::A);
    zeros.zero_write = 1;
    run(zeros);
    EXPECT_THAT(findings, testing::IsEmpty());
}

TEST_F(UnpackFaults, ZerosMayMissTheBankButNeedARangeOfInput) {
    op::Unpacr zeros = move(Src::B);
    zeros.zero_write = 1;
    unpack_at_once(1040);
    run(zeros);
    EXPECT_THAT(findings, testing::IsEmpty());
    state.adc[0][1][0].x.set(2000);
    run(zeros);
    EXPECT_THAT(findings, ElementsAre(Rule::UnpackRange));
}

TEST_F(UnpackFaults, AMissingFeatureIsNamed) {
    EXPECT_THAT([&] { issue(op::UnpacrNop{.mode = 0}); },
                testing::ThrowsMessage<Unmodelled>(testing::HasSubstr("overlay")));
}

TEST_F(UnpackFaults, WildCountersAndAddressesStayInBounds) {
    std::mt19937 random(533);
    const auto wild = [&] { return random() >> random() % 32; };
    for (int trial = 0; trial < 2000; ++trial) {
        const unsigned unpacker = random() % 2;
        const DataFormat format = static_cast<DataFormat>((14 + random() % 14) % 16);
        use_formats(format, format);
        set(cfg::THCON_SEC_REG3_Base_address[unpacker], wild());
        set(cfg::THCON_SEC_REG5_Tile_x_dim_cntx[0][0], wild());
        set(cfg::THCON_SEC_REG5_Dest_cntx_address[0][0], (4 + wild() % 4000) * 16);
        set(cfg::THCON_SEC_REG2_Haloize_mode[0], random() % 2);
        set(cfg::THCON_SEC_REG2_Unpack_if_sel_cntx[0][0], random() % 2);
        set(cfg::THCON_SEC_REG2_Tileize_mode[unpacker], random() % 2);
        set(cfg::THCON_SEC_REG2_Shift_amount_cntx[unpacker][random() % 3], random() % 16);
        set(cfg::THCON_SEC_REG2_Disable_zero_compress_cntx[unpacker][0], random() % 8 != 0);
        set(cfg::THCON_SEC_REG2_Unpack_fifo_size[unpacker], random() % 8 == 0 ? wild() % 0x20000 : 0);
        for (AddressChannel& channel : state.adc[0][unpacker]) {
            channel.x.set(wild() % 1200);
            channel.y.set(wild());
            channel.z.set(wild());
        }
        ASSERT_NE(run(move(static_cast<Src>(unpacker))), kNever);
    }
    EXPECT_THAT(findings, testing::Contains(Rule::UnpackOutsideL1));
    EXPECT_THAT(bank(Src::A, 1).rows, testing::Each(WideRow{}));
    EXPECT_THAT(bank(Src::B, 1).rows, testing::Each(WideRow{}));
}

}  // namespace
}  // namespace tilesim::test
