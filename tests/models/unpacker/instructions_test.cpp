#include <cmath>

#include "tests/models/unpacker/unpack_bench.h"

namespace tilesim::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

TEST_F(Unpack, FacesGoToAlternateBanks) {
    for (const Src src : {Src::A, Src::B}) {
        issue(move(src, kNextFaceIn, true));
        run(move(src, kNextFaceIn, true));
        for (unsigned index = 0; index < 512; ++index) {
            ASSERT_EQ(at(bank(src, index / 256), index / 16 % 16, index % 16), index);
        }
        EXPECT_EQ(bank(src, 0).owner, BankOwner::Matrix);
        EXPECT_EQ(bank(src, 1).owner, BankOwner::Matrix);
        EXPECT_EQ(at(bank(src), 16, 1), 0);
    }
    EXPECT_THAT(findings, IsEmpty());
}

TEST_F(Unpack, HardwareRule4TagsEachBankWithTheOutputFormat) {
    run(move(Src::A, 0, true));
    use_formats(DataFormat::Float32, DataFormat::Float16_b);
    run(move(Src::A));
    EXPECT_EQ(bank(Src::A, 1).tag, DataFormat::Float32) << "only a hand-over writes the tag";
    run(move(Src::A, 0, true));
    run(move(Src::B, 0, true));
    use_formats(DataFormat::Bfp8_b, DataFormat::Bfp8_b);
    run(op::UnpacrNop{.unpacker = 1, .hand_over = 1, .wait_mode = 1, .mode = 1});
    EXPECT_EQ(bank(Src::A, 0).tag, DataFormat::Tf32);
    EXPECT_EQ(bank(Src::A, 1).tag, DataFormat::Float16_b);
    EXPECT_EQ(bank(Src::B, 0).tag, DataFormat::Float16_b);
    EXPECT_EQ(bank(Src::B, 1).tag, DataFormat::Bfp8_b);
}

TEST_F(Unpack, Float32NarrowsByTruncation) {
    put<uint32_t>(kTile, {0x3fffffff});
    run(move(Src::A));
    EXPECT_EQ(float_bits(bank(Src::A).rows[0], 0), 0x3fffe000U);
    use_formats(DataFormat::Float32, DataFormat::Float16_b);
    run(move(Src::A));
    EXPECT_EQ(float_bits(bank(Src::A).rows[0], 0), 0x3fff0000U);
}

TEST_F(Unpack, Bfp8FindsEachRowsExponentInTheSectionBeforeTheDatums) {
    use_formats(DataFormat::Bfp8_b, DataFormat::Bfp8_b);
    std::vector<uint8_t> tile(64 + 1024, 0x60);  // one and a half
    std::generate_n(tile.begin(), 64, [next = 127]() mutable { return next++; });
    put(kTile, tile);
    for (int face = 0; face < 4; ++face) {
        run(move(Src::B, kNextFaceInAndOut));
    }
    for (int row = 0; row < 64; ++row) {
        ASSERT_EQ(at(bank(Src::B), row, 0), std::ldexp(1.5, row));
    }
}

TEST_F(Unpack, HaloizeTransposesEachFaceOfSrcAOnly) {
    set(cfg::THCON_SEC_REG2_Haloize_mode[0], 1);
    set(cfg::THCON_SEC_REG2_Haloize_mode[1], 1);
    unpack_at_once(1024);
    issue(move(Src::A));
    run(move(Src::B));
    for (unsigned index = 0; index < 1024; ++index) {
        ASSERT_EQ(at(bank(Src::A), index / 256 * 16 + index % 16, index / 16 % 16), index);
        ASSERT_EQ(at(bank(Src::B), index / 16, index % 16), index);
    }
}

TEST_F(Unpack, AShortRunLeavesTheOtherDatumsAlone) {
    run(move(Src::A, kNextFaceIn));
    unpack_at_once(18);
    run(move(Src::A, kNextFaceIn));
    EXPECT_EQ(at(bank(Src::A), 1, 1), 256 + 17);
    EXPECT_EQ(at(bank(Src::A), 1, 2), 18);
    set(cfg::THCON_SEC_REG2_Haloize_mode[0], 1);
    run(move(Src::A));
    EXPECT_EQ(at(bank(Src::A), 15, 0), 512 + 15);
    EXPECT_EQ(at(bank(Src::A), 0, 1), 512 + 16);
    EXPECT_EQ(at(bank(Src::A), 2, 1), 33);
}

TEST_F(Unpack, RowsWrapAroundSrcA) {
    set(cfg::THCON_SEC_REG5_Dest_cntx_address[0][0], (4 + 56) * 16);
    run(move(Src::A));
    EXPECT_EQ(at(bank(Src::A), 63, 15), 127);
    EXPECT_EQ(at(bank(Src::A), 0, 0), 128);
}

TEST_F(Unpack, EachContextHasItsOwnAddresses) {
    set(cfg::THCON_SEC_REG3_Base_cntx1_address[0], kTile / 16 - 1 + 256);
    set(cfg::THCON_SEC_REG7_Offset_cntx1_address[0], 4);
    set(cfg::THCON_SEC_REG5_Dest_cntx_address[0][1], (4 + 32) * 16);
    set(cfg::UNPACK_MISC_CFG_CfgContextOffset_0, 1);
    issue(move(Src::A));
    run(move(Src::B));
    EXPECT_EQ(at(bank(Src::A), 32, 0), 1024 + 16);
    EXPECT_EQ(at(bank(Src::B), 0, 1), 1);
}

TEST_F(Unpack, IncrementsStepFourCountersAfterTheAddressIsTaken) {
    run(move(Src::B, 0b11'10'01'11));
    const AddressCounters& counters = state.adc[0][1];
    EXPECT_THAT((std::array{counters[1].y.value, counters[1].z.value, counters[0].y.value, counters[0].z.value}),
                ElementsAre(3, 2, 1, 3));
    run(move(Src::B));
    EXPECT_EQ(at(bank(Src::B), 32, 0), 4 * 256);
}

TEST_F(Unpack, TheRowPointerAdvancesUntilAHandOver) {
    set(cfg::THCON_SEC_REG2_Unpack_Src_Reg_Set_Upd[1], 1);
    issue(move(Src::B, kNextFaceIn));
    issue(move(Src::B, kNextFaceIn, true));
    run(move(Src::B));
    EXPECT_EQ(at(bank(Src::B, 0), 16, 0), 256);
    EXPECT_EQ(at(bank(Src::B, 1), 0, 0), 512);
}

TEST_F(Unpack, ToDstKeepsAllBitsAndValidatesTheRows) {
    use_formats(DataFormat::Float32, DataFormat::Float32);
    put<uint32_t>(kTile + 9 * 64, {0xc0123457});
    state.dst.valid.fill(false);
    aim_at_dst(64);
    run(move(Src::A));
    EXPECT_EQ(float_bits(state.dst.rows[145][0], state.dst.rows[153][0]), 0xc0123457);  // 32-bit row 73
    EXPECT_TRUE(state.dst.valid[145]);
    EXPECT_EQ(std::ranges::count(state.dst.valid, true), 16);
    EXPECT_EQ(at(bank(Src::A), 0, 1), 0);
    EXPECT_THAT(findings, IsEmpty());
}

TEST_F(Unpack, Bf16ToDstFollowsDebugBit11) {
    use_formats(DataFormat::Float32, DataFormat::Float16_b);
    aim_at_dst(0);
    run(move(Src::A));
    EXPECT_EQ(value_of(float_bits(state.dst.rows[8][0], 0)), 128);
    state.debug_features = TensixState::kNarrowDstIsHighHalf;
    run(move(Src::A));
    EXPECT_EQ(value_of(float_bits(state.dst.rows[16][0], 0)), 128);
    EXPECT_TRUE(state.dst.low_half_unspecified[16]);
}

TEST_F(Unpack, ZeroWritesAndClearsReplaceEarlierData) {
    unpack_at_once(1024);
    for (int round = 0; round < 2; ++round) {
        run(move(Src::A));
        run(clear(Src::A));
        EXPECT_THAT(bank(Src::A).rows, testing::Each(WideRow{}));
    }
    run(op::UnpacrNop{.clear_value = 1, .mode = 1});
    EXPECT_EQ(float_bits(bank(Src::A).rows[63], 15), 0xffffe000);
    unpack_at_once(16);
    run(op::Unpacr{.multi_context = 1, .zero_write = 1});
    EXPECT_EQ(bank(Src::A).rows[0], WideRow{});
    EXPECT_EQ(float_bits(bank(Src::A).rows[1], 0), 0xffffe000);
    EXPECT_EQ(bank(Src::A).owner, BankOwner::Unpacker);
}

}  // namespace
}  // namespace tilesim::test
