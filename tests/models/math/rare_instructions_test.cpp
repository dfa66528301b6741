#include "tests/models/math/matrix_bench.h"

namespace tilesim::test {
namespace {

class RareInstructions : public MatrixBench {
protected:
    static void number_columns(WideRow& row) {
        for (unsigned column = 0; column < kColumns; ++column) {
            put_datum(row, column, bits_of(1025.0F + column));
        }
    }
    static float at(const WideRow& row, unsigned column) { return value_of(float_bits(row, column)); }
};

TEST_F(RareInstructions, Fp16MovesBothWaysWithAllItsBits) {
    a().tag = DataFormat::Bfp8;
    b().tag = DataFormat::Int8;
    fill(a(), 0, 1, fp16_in_src(0xd6b5));
    issue(op::Mova2d{.dst_row = 2});
    EXPECT_EQ(state.dst.rows[2][7], fp16_cell(0xd6b5));
    issue(op::Movd2b{.src_row = 9, .dst_row = 2});
    EXPECT_EQ(float_bits(b().rows[9], 7), fp16_in_src(0xd6b5));
    EXPECT_THAT(findings, IsEmpty());
}

TEST_F(RareInstructions, ForcingFp16AlsoNarrowsDst) {
    set(cfg::ALU_ACC_CTRL_INT8_math_enabled, 1);
    set(cfg::FP16A_FORCE_Enable, 1);
    state.dst.rows[8].fill(fp16_cell(0x4005));
    issue(op::Movd2b{.dst_row = 8});
    EXPECT_EQ(float_bits(b().rows[0], 0), fp16_in_src(0x4005));
}

// The vendor's sequence: the high halves go back through SrcB, and the low ones through SrcA.
TEST_F(RareInstructions, AFaceOf32BitDatumsTransposesWithFp32Enabled) {
    use_fp32();
    set(cfg::ALU_ACC_CTRL_Zero_Flag_disabled_src, 1);
    const auto datum = [](unsigned row, unsigned column) { return 0x9e3779b9 * (row * 16 + column); };
    for (unsigned index = 0; index < 256; ++index) {
        state.dst.rows[high_row(index / 16)][index % 16] = high_cell(datum(index / 16, index % 16));
        state.dst.rows[high_row(index / 16) + 8][index % 16] = datum(index / 16, index % 16) & 0xffff;
    }
    for (const uint32_t low_half : {1, 0}) {
        for (uint32_t row = 0; row < 16; row += 4) {
            issue(op::Movd2b{.low_half = low_half, .src_row = 16 + row, .mode = kBlock, .dst_row = row});
        }
        issue(op::Trnspsrcb{});
        for (uint32_t row = 0; row < 16; row += 4) {
            low_half != 0 ? issue(op::Movb2a{.src_a_row = row, .mode = kBlock, .src_b_row = 16 + row})
                          : issue(op::Movb2d{.src_row = 16 + row, .mode = kFourRowsOfB, .dst_row = row});
        }
    }
    issue(op::Mova2d{.low_half = 1, .mode = kBlock});
    issue(op::Mova2d{.low_half = 1, .src_row = 8, .mode = kBlock, .dst_row = 8});
    for (unsigned index = 0; index < 256; ++index) {
        ASSERT_EQ(wide(index / 16, index % 16), datum(index % 16, index / 16));
    }
    EXPECT_THAT(findings, IsEmpty());
}

TEST_F(RareInstructions, MovesLeaveBlockedColumnsAlone) {
    state.blocked_move_columns = 0b10;
    fill(a(), 2);
    fill(b(), 3);
    put_narrow(0, 5);
    issue(op::Mova2d{});
    issue(op::Movd2b{});
    issue(op::Movb2a{.src_b_row = 1});
    EXPECT_THAT((std::array{value_of(narrow(0, 0)), value_of(narrow(0, 1)), at(b().rows[0], 0), at(b().rows[0], 1),
                            at(a().rows[0], 0), at(a().rows[0], 1)}),
                ElementsAre(2, 5, 2, 3, 3, 2));
}

TEST_F(RareInstructions, DebugMovesDoNotWaitForTheirBanks) {
    fill(a(), 2);
    fill(b(), 3);
    a().owner = b().owner = BankOwner::Unpacker;
    issue(op::Movdbga2d{.mode = kBlock});
    issue(op::Movdbgb2d{.dst_row = 8});
    EXPECT_EQ(value_of(narrow(7)), 2);
    EXPECT_EQ(value_of(narrow(8)), 3);
    EXPECT_THAT(findings, ElementsAre(Rule::MoveIntoUnownedBank, Rule::MoveIntoUnownedBank));
}

TEST_F(RareInstructions, ShiftxbRotatesOrShiftsARowInTwoCycles) {
    number_columns(b().rows[5]);
    issue(op::Shiftxb{.src_row = 5});
    issue(op::Shiftxb{.shift_in_zero = 1, .src_row = 5});
    EXPECT_EQ(now, 3U);
    EXPECT_THAT((std::array{at(b().rows[5], 0), at(b().rows[5], 14), at(b().rows[5], 15)}), ElementsAre(1027, 1025, 0));
}

TEST_F(RareInstructions, ShiftxaShiftsTheFirstFace) {
    number_columns(a().rows[3]);
    issue(op::Mova2d{.src_row = 40});
    issue(op::Shiftxa{.direction = 2});
    EXPECT_THAT((std::array{at(a().rows[3], 0), at(a().rows[3], 15)}), ElementsAre(0, 1039));
    issue(op::Shiftxa{.direction = 3});
    EXPECT_THAT((std::array{at(a().rows[3], 0), at(a().rows[3], 15)}), ElementsAre(1025, 0));
    EXPECT_THAT(findings, IsEmpty());
}

TEST_F(RareInstructions, LegacyInstructionsSeeZerosInSrcA) {
    fill(a(), 2);
    fill(b(), 1);
    put_narrow(0, -5);
    issue(op::Mfconv3s1{});
    issue(op::Apool3s2{});
    EXPECT_EQ(value_of(narrow(0)), -5);
    issue(op::Mpool3s1{.release = 1});
    EXPECT_EQ(narrow(0), 0U);
    EXPECT_EQ(state.src_a().banks[0].owner, BankOwner::Unpacker);
    EXPECT_THAT(findings, testing::AllOf(testing::SizeIs(3), testing::Each(Rule::LegacyMatrixInstruction)));
}

// As blackhole-py probed on a card.
TEST_F(RareInstructions, APoolGivesTheMaximumButNoIndex) {
    use_fp32();
    fill(b(), 1);
    fill(a(), 3, 1, bits_of(7));
    issue(op::Gmpool{.with_index = 1});
    EXPECT_EQ(wide(0), bits_of(7));
    EXPECT_THAT(findings, ElementsAre(Rule::PoolIndexMissing));
}

TEST_F(RareInstructions, UncertainCasesAreReported) {
    fill(b(), 3);
    issue(op::Movb2a{.src_a_row = 2, .mode = kBlock});
    EXPECT_THAT((std::array{at(a().rows[1], 0), at(a().rows[5], 0)}), ElementsAre(0, 3));
    set(cfg::ALU_ROUNDING_MODE_Fpu_srnd_en, 1);
    issue(op::Elwadd{});
    set(cfg::ALU_ACC_CTRL_INT8_math_enabled, 1);
    issue(op::Elwadd{});
    EXPECT_THAT(findings,
                ElementsAre(Rule::UnalignedMoveToSrcA, Rule::StochasticMatrixRounding, Rule::MisformedInteger));
}

}  // namespace
}  // namespace tilesim::test
