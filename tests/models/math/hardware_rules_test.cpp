// The sixteen rules behind the row-reduce fault.
#include "tests/models/math/matrix_bench.h"

namespace tilesim::test {
namespace {

using HardwareRule = MatrixBench;

constexpr uint32_t kDatum = 0x40a5b6c7;  // every part of it differs from the others
constexpr uint32_t kTf32Part = 0x40a5a000;
constexpr uint32_t kBf16Part = 0x40a50000;
constexpr uint32_t kStale = 0xc1234567;

TEST_F(HardwareRule, Rule01WideRowsAreTwoCellRowsEightApart) {
    use_fp32();
    fill(a(), 0, 1, bits_of(5.0F) | 0x6000);
    issue(op::Mova2d{.dst_row = 21});
    EXPECT_EQ(state.dst.rows[37][3], 0x2081);
    EXPECT_EQ(state.dst.rows[45][3], 0x6000);
    EXPECT_EQ(std::count(state.dst.rows.begin(), state.dst.rows.end(), Row{}), 1022);
}

TEST_F(HardwareRule, Rule02ZeroaccDropsTheHighRowsFlagAndKeepsTheData) {
    use_fp32();
    put_wide(9, kDatum);
    issue(op::Zeroacc{.wide = 1, .where = 9});
    EXPECT_THAT(rows_with_flag(false), ElementsAre(17));
    EXPECT_EQ(wide(9), kDatum);

    state.dst.valid[17] = true;
    state.dst.valid[25] = false;
    issue(op::Movd2b{.dst_row = 9});
    EXPECT_EQ(float_bits(b().rows[0], 0), kBf16Part) << "the low row's flag does not count";
}

TEST_F(HardwareRule, Rule03InvalidRowsReadAsZeroButAsMinusInfinityToGmpool) {
    fill(a(), -3);
    fill(b(), 1);
    for (unsigned row = 0; row < 32; ++row) {
        put_narrow(row, 100);
    }
    issue(kInvalidateAll);
    issue(op::Elwmul{});
    issue(op::Gmpool{.mode = kWholeFace, .dst_row = 8});
    issue(op::Movd2b{.dst_row = 16});
    EXPECT_EQ(narrow(0), bits_of(-3));
    EXPECT_EQ(narrow(8), bits_of(-3));
    EXPECT_EQ(b().rows[0], WideRow{});
}

TEST_F(HardwareRule, Rule04TheBanksTagOverridesTheConfiguredFormatUnlessDisabled) {
    set(cfg::ALU_FORMAT_SPEC_REG0_SrcA, DataFormat::Float16_b);
    a().tag = DataFormat::Tf32;
    fill(a(), 0, 16, kTf32Part);
    fill(b(), 1);
    use_fp32();
    issue(op::Gmpool{.mode = kWholeFace});
    EXPECT_EQ(wide(0), kTf32Part);

    set(cfg::DISABLE_IMPLIED_SRCA_FMT_Base, 1);
    issue(op::Gmpool{.mode = kWholeFace, .dst_row = 4});
    EXPECT_EQ(wide(4), kBf16Part);
}

TEST_F(HardwareRule, Rule05SrcBMovesFollowTheSrcASettingButTheSrcBTag) {
    use_fp32();
    put_wide(0, kDatum);
    const auto moved = [&] {
        issue(op::Movd2b{});
        return float_bits(b().rows[0], 0);
    };
    a().tag = DataFormat::Tf32;
    EXPECT_EQ(moved(), kBf16Part);
    a().tag = DataFormat::Float16_b;
    b().tag = DataFormat::Tf32;
    EXPECT_EQ(moved(), kTf32Part);
    set(cfg::DISABLE_IMPLIED_SRCB_FMT_Base, 1);
    EXPECT_EQ(moved(), kTf32Part);

    set(cfg::DISABLE_IMPLIED_SRCA_FMT_Base, 1);
    set(cfg::ALU_FORMAT_SPEC_REG0_SrcA, DataFormat::Float16_b);
    set(cfg::ALU_FORMAT_SPEC_REG1_SrcB, DataFormat::Tf32);
    EXPECT_EQ(moved(), kBf16Part);
    set(cfg::ALU_FORMAT_SPEC_REG_SrcA_val, DataFormat::Tf32);
    set(cfg::ALU_FORMAT_SPEC_REG_SrcA_override, 1);
    EXPECT_EQ(moved(), kTf32Part);
}

TEST_F(HardwareRule, Rule06Float32MovesLikeBf16AndOnlyTf32IsWide) {
    fill(b(), 0, 1, kTf32Part);
    b().tag = DataFormat::Float32;
    issue(op::Movb2d{.dst_row = 9});
    EXPECT_EQ(narrow(9), kBf16Part);
    EXPECT_EQ(wide(9), 0);
    b().tag = DataFormat::Tf32;
    issue(op::Movb2d{.dst_row = 9});
    EXPECT_EQ(wide(9), kTf32Part);
}

TEST_F(HardwareRule, Rule07Tf32StyleWritesAll32BitsAndBf16StyleOneHalf) {
    fill(b(), 0, 1, kTf32Part);
    put_wide(0, kStale);
    put_wide(1, kStale);
    put_wide(2, kStale);
    issue(op::Movb2d{.dst_row = 0});
    issue(op::Movb2d{.low_half = 1, .dst_row = 1});
    b().tag = DataFormat::Tf32;
    issue(op::Movb2d{.dst_row = 2});
    EXPECT_EQ(wide(0), kBf16Part | (kStale & 0xffff));
    EXPECT_EQ(wide(1), (kStale & 0xffff0000) | high_cell(kTf32Part));
    EXPECT_EQ(wide(2), kTf32Part);
}

TEST_F(HardwareRule, Rule08Fp32EnabledForcesTf32StyleAndClearingItKeepsATf32Tag) {
    fill(b(), 0, 1, kTf32Part);
    use_fp32();
    issue(op::Movb2d{.dst_row = 8});
    EXPECT_EQ(wide(8), kTf32Part);
    use_fp32(false);
    b().tag = DataFormat::Tf32;
    issue(op::Movb2d{.dst_row = 9});
    EXPECT_EQ(wide(9), kTf32Part);
}

TEST_F(HardwareRule, Rule09LowHalfMoveInTf32StyleOverwritesTheHighHalf) {
    use_bit_11();
    fill(b(), 0, 4, kBf16Part);
    put_wide(2, kStale);
    b().tag = DataFormat::Tf32;
    issue(op::Movb2d{.low_half = 1, .mode = kFourRowsOfB});
    EXPECT_EQ(wide(2), kBf16Part | high_cell(kBf16Part));
    EXPECT_THAT(findings, ElementsAre(Rule::LowHalfWriteClobbersHighHalf));
    EXPECT_THAT(last_detail, HasSubstr("SrcB bank"));
    EXPECT_EQ(rule_info(findings[0]).id, "TEN-4245");
    EXPECT_EQ(rule_info(findings[0]).severity, Severity::Error);

    b().tag = DataFormat::Float16_b;
    use_fp32();
    issue(op::Movb2d{.low_half = 1});
    EXPECT_THAT(last_detail, HasSubstr("Fp32_enabled is set"));
}

TEST_F(HardwareRule, Rule10LowHalfReadGives16BitsInBf16StyleAnd13InTf32Style) {
    put_wide(8, 0x40a5fedc);
    for (const ConfigField wide_dst : {cfg::ALU_ACC_CTRL_Fp32_enabled, cfg::ALU_ACC_CTRL_INT8_math_enabled}) {
        set(wide_dst, 1);
        b().tag = DataFormat::Float16_b;
        issue(op::Movd2b{.low_half = 1, .dst_row = 8});
        EXPECT_EQ(b().rows[0].high[0], 0xfedc);
        EXPECT_EQ(b().rows[0].low[0], 0);

        b().tag = DataFormat::Tf32;
        issue(op::Movd2b{.low_half = 1, .dst_row = 8});
        // The 19-bit datum 0x1edc has the mantissa 0x1e and the exponent 0xdc.
        EXPECT_EQ(float_bits(b().rows[0], 0), 0xdcU << 23 | 0x1e << 13);
        set(wide_dst, 0);
    }
    EXPECT_THAT(findings, IsEmpty());
}

TEST_F(HardwareRule, Rule11Bit11RedirectsToTheHighHalfAndWarnsIfTheLowHalfIsUsed) {
    use_bit_11();
    fill(b(), 0, 1, kBf16Part);
    put_wide(9, kStale);
    issue(op::Movb2d{.dst_row = 9});
    issue(op::Movd2b{.src_row = 1, .dst_row = 9});
    EXPECT_EQ(wide(9), kBf16Part | (kStale & 0xffff));
    EXPECT_EQ(narrow(9), 0);
    EXPECT_EQ(float_bits(b().rows[1], 0), kBf16Part);
    EXPECT_THAT(findings, IsEmpty());

    use_fp32();
    issue(op::Movd2b{.low_half = 1, .dst_row = 9});
    EXPECT_THAT(findings, ElementsAre(Rule::UnspecifiedLowHalf));
    EXPECT_EQ(rule_info(findings[0]).severity, Severity::Warning);

    use_fp32(false);
    issue(op::Movb2d{.low_half = 1, .dst_row = 9});
    use_fp32();
    issue(op::Movd2b{.low_half = 1, .dst_row = 9});
    EXPECT_EQ(findings.size(), 1) << "the low half has been written since";
}

TEST_F(HardwareRule, Rule12Bit11AllowsWideReadsWithoutFp32Enabled) {
    put_wide(8, kDatum);
    issue(op::Movd2b{.low_half = 1, .dst_row = 8});
    use_bit_11();
    issue(op::Movd2b{.low_half = 1, .dst_row = 8});
    EXPECT_EQ(b().rows[0].high[0], kDatum & 0xffff);
    b().tag = DataFormat::Tf32;
    issue(op::Movd2b{.dst_row = 8});
    EXPECT_EQ(float_bits(b().rows[0], 0), kTf32Part);
    EXPECT_THAT(findings,
                ElementsAre(Rule::WideReadOfNarrowDst, Rule::WideReadThroughDebugBit, Rule::WideReadThroughDebugBit));
    EXPECT_EQ(rule_info(findings[1]).severity, Severity::Warning);
}

TEST_F(HardwareRule, AnFp16MoveFromAFloat32DstIsReported) {
    use_fp32();
    put_wide(8, kDatum);
    issue(op::Movd2b{.dst_row = 8});
    EXPECT_THAT(findings, ElementsAre());
    b().tag = DataFormat::Float16;
    issue(op::Movd2b{.dst_row = 8});
    EXPECT_THAT(findings, ElementsAre(Rule::Fp16ReadOfFp32Dst));
}

TEST_F(HardwareRule, Rule13TheValidFlagFollowsTheConfiguredWidthUnlessBit11IsSet) {
    issue(kInvalidateAll);
    issue(op::Movb2d{.low_half = 1, .dst_row = 9});
    EXPECT_THAT(rows_with_flag(true), ElementsAre(9));
    EXPECT_THAT(findings, ElementsAre(Rule::MoveValidatesWrongRow));

    issue(kInvalidateAll);
    use_bit_11();
    issue(op::Movb2d{.low_half = 1, .dst_row = 9});
    EXPECT_THAT(rows_with_flag(true), ElementsAre(17));
    EXPECT_EQ(findings.size(), 1);
}

TEST_F(HardwareRule, Rule14AZeroExponentZeroesTheDatumUnlessTheZeroFlagIsDisabled) {
    constexpr uint32_t kDenormal = 0x80550000;
    fill(b(), 0, 1, kDenormal);
    put_narrow(0, 1);
    issue(op::Movb2d{});
    EXPECT_EQ(narrow(0), 0);
    set(cfg::ALU_ACC_CTRL_Zero_Flag_disabled_src, 1);
    issue(op::Movb2d{});
    EXPECT_EQ(narrow(0), kDenormal);
}

TEST_F(HardwareRule, Rule15GmpoolKeepsTf32PrecisionAndGapoolAll32Bits) {
    use_fp32();
    fill(a(), 1);
    fill(b(), 1);
    issue(kInvalidateAll);
    for (unsigned row = 0; row < 8; ++row) {
        put_wide(row, bits_of(64) + 0x2001);
    }
    state.dst.valid[0] = state.dst.valid[7] = true;
    issue(op::Gmpool{.mode = kWholeFace});
    issue(op::Gapool{.mode = kWholeFace, .dst_row = 4});
    EXPECT_EQ(wide(0), bits_of(64) + 0x2000);
    EXPECT_EQ(wide(1) | wide(2) | wide(3), 0);
    EXPECT_EQ(wide(4), bits_of(16));
    EXPECT_EQ(wide(7), bits_of(80) + 0x2001);
    EXPECT_THAT(rows_with_flag(true), ElementsAre(0, 1, 2, 3, 4, 5, 6, 7));
}

TEST_F(HardwareRule, Rule16ConfigurationIsSampledAtIssue) {
    use_fp32();
    fill(a(), 1);
    fill(b(), 1);
    put_wide(8, bits_of(16) + 2);
    issue(op::Gapool{.mode = kWholeFace, .dst_row = 8});
    ASSERT_GT(state.busy.matrix.idle_at(0, ActorId::Thread0), now);
    use_fp32(false);
    issue(op::Gapool{.mode = kWholeFace, .dst_row = 40});
    wait_for(state.busy.matrix);
    EXPECT_EQ(wide(8), bits_of(32) + 1);
    EXPECT_EQ(narrow(40), bits_of(16));
}

}  // namespace
}  // namespace tilesim::test
