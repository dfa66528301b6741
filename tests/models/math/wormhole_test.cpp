// Where Wormhole's matrix unit differs. Expected values are worked out by hand from the ISA documentation.
#include "models/state/flow_step.h"
#include "tests/models/math/matrix_bench.h"

namespace tilesim::test {
namespace {

// Keeps the description of the latest step.
struct LastStep : Observer {
    Interests interests() const override { return interest::kFlow; }
    using Observer::on;
    void on(const DataFlow& step) override {
        settings.clear();
        std::ranges::transform(step.settings(), std::back_inserter(settings), &Setting::name);
        derive = step.derive();
    }

    std::vector<std::string_view> settings;
    Derive derive;
};

class WormholeMatrix : public MatrixBench {
protected:
    WormholeMatrix() : MatrixBench(wormhole()) { use_formats(DataFormat::Float16_b, DataFormat::Float16_b); }

    void use_formats(DataFormat src_a, DataFormat src_b) {
        set(cfg::ALU_FORMAT_SPEC_REG0_SrcA, src_a);
        set(cfg::ALU_FORMAT_SPEC_REG1_SrcB, src_b);
    }
};

TEST_F(WormholeMatrix, EachSourceIsTruncatedToItsOwnFormat) {
    use_fp32();
    fill(a(), 1 + 0x1p-10F);
    fill(b(), 1 + 0x1p-9F);
    use_formats(DataFormat::Tf32, DataFormat::Tf32);
    issue(op::Elwadd{});
    EXPECT_EQ(value_of(wide(0)), 2 + 0x1p-9F + 0x1p-10F);
    EXPECT_THAT(findings, IsEmpty());
    use_formats(DataFormat::Tf32, DataFormat::Float32);
    issue(op::Elwadd{});
    EXPECT_EQ(value_of(wide(0)), 2 + 0x1p-10F);
    EXPECT_THAT(findings, ElementsAre(Rule::SrcTruncated));
    EXPECT_THAT(last_detail, HasSubstr("SrcB"));
}

TEST_F(WormholeMatrix, ASumOfMinusOneUnitComesOutAsMinusSixteen) {
    use_fp32();
    put_wide(0, bits_of(-1 - 0x1p-23F));
    put_wide(1, bits_of(-1 - 0x1p-22F));
    fill(a(), 1);
    issue(op::Elwadd{.accumulate = 1});
    EXPECT_EQ(value_of(wide(0)), -16);
    EXPECT_EQ(value_of(wide(1)), -0x1p-22F);
    EXPECT_THAT(findings, ElementsAre(Rule::SumOfMinusOneUnit));
}

TEST_F(WormholeMatrix, Fp32EnabledDoesNotWidenAMove) {
    use_fp32();
    fill(b(), 3);
    issue(op::Movb2d{.dst_row = 8});
    EXPECT_EQ(value_of(narrow(8)), 3);
    EXPECT_EQ(wide(8), 0U);
}

TEST_F(WormholeMatrix, AFourRowMoveToSrcAIsAligned) {
    fill(b(), 3);
    issue(op::Movb2a{.src_a_row = 6, .mode = kBlock});
    EXPECT_EQ(a().rows[4].high, b().rows[0].high);
    EXPECT_EQ(a().rows[8].high, Row{});
    EXPECT_THAT(findings, IsEmpty());
}

TEST_F(WormholeMatrix, ShiftxaTakesTheFaceThatWasAddressedLast) {
    fill(a(), 35, 1, bits_of(2));
    issue(op::Mova2d{.src_row = 40});
    issue(op::Shiftxa{.direction = 2});
    EXPECT_THAT((std::array{a().rows[3].high[0], a().rows[3].high[1]}), ElementsAre(0, a().rows[35].high[0]));
    EXPECT_THAT(findings, ElementsAre(Rule::ShiftOfUnnamedRows));
}

TEST_F(WormholeMatrix, AOneRowZeroaccFollowsTheConfiguredWidth) {
    use_fp32();
    issue(op::Zeroacc{.where = 9});
    EXPECT_THAT(rows_with_flag(false), ElementsAre(17));
    issue(op::Zeroacc{.where = 132});
    EXPECT_THAT(rows_with_flag(false), ElementsAre(17, 132, 260));
    EXPECT_THAT(findings, ElementsAre(Rule::ZeroaccClearsSecondRow));
}

TEST_F(WormholeMatrix, FacesAreAbsoluteAndEndWithDst) {
    set(cfg::DEST_TARGET_REG_CFG_MATH_Offset, 512);
    issue(op::Zeroacc{.mode = kWholeFace, .where = 64});
    issue(op::Zeroacc{.mode = kWholeFace, .wide = 1, .where = 32});
    EXPECT_THAT(rows_with_flag(false), IsEmpty());
    issue(op::Zeroacc{.mode = kWholeFace, .where = 1});
    EXPECT_EQ(rows_with_flag(false).front(), 16U);
}

TEST_F(WormholeMatrix, DebugBit11WidensAFace) {
    use_fp32();
    use_bit_11();
    issue(op::Zeroacc{.mode = kWholeFace, .where = 1});
    EXPECT_THAT(rows_with_flag(false), ElementsAre(32, 33, 34, 35, 36, 37, 38, 39, 48, 49, 50, 51, 52, 53, 54, 55));
    EXPECT_THAT(findings, ElementsAre(Rule::ZeroaccWidenedByDebugBit));
}

TEST_F(WormholeMatrix, StepsNameWhatSteersThemOnThisChip) {
    LastStep step;
    state.events.attach(step);
    const auto settings_of = [&](const auto& op) {
        issue(op);
        return step.settings;
    };
    EXPECT_THAT(settings_of(op::Elwadd{}), Contains("ALU_FORMAT_SPEC_REG1_SrcB"));
    EXPECT_THAT(settings_of(op::Movb2d{}), Contains("ALU_FORMAT_SPEC_REG1_SrcB"));
    EXPECT_THAT(settings_of(op::Movb2a{}), Contains("ALU_FORMAT_SPEC_REG1_SrcB"));
    EXPECT_THAT(settings_of(op::Zeroacc{}), Contains("ALU_ACC_CTRL_Fp32_enabled"));
    EXPECT_THAT(settings_of(op::Zeroacc{.mode = kWholeFace}), ElementsAre("debug feature bit 11"));
}

TEST_F(WormholeMatrix, APoolsIndexIsNotDescribedAsPartOfItsMaximum) {
    LastStep step;
    state.events.attach(step);
    use_fp32();
    issue(op::Gmpool{.mode = 1, .with_index = 1});
    const Cell high = cell_at(Space::Dst, 0, 0, 3);
    const Cell low = cell_at(Space::Dst, 0, DstLayout::kLowHalfOffset, 3);
    EXPECT_THAT(step.derive(high).result.cells, ElementsAre(high));
    EXPECT_EQ(step.derive(high).kind, Derivation::Kind::Maximum);
    EXPECT_THAT(step.derive(low).result.cells, ElementsAre(low));
    EXPECT_EQ(step.derive(low).kind, Derivation::Kind::Function);
}

TEST_F(WormholeMatrix, APoolGivesTheIndexOfTheMaximumOfEightRows) {
    use_fp32();
    fill(b(), 1);
    fill(a(), 1);
    put_datum(a().rows[5], 0, bits_of(7));
    put_datum(a().rows[12], 0, bits_of(9));
    issue(kInvalidateAll);
    issue(op::Gmpool{.mode = 1, .with_index = 1});
    EXPECT_EQ(wide(0, 0), bits_of(9) | 7);  // row 5 is coded as 7
    EXPECT_EQ(wide(0, 1), bits_of(1) | 1);  // of equals, row 3 comes last
    put_datum(a().rows[2], 0, bits_of(10));
    issue(op::Gmpool{.mode = 1, .with_index = 1});
    EXPECT_EQ(wide(0, 0), bits_of(10) | 0x116);
    EXPECT_EQ(wide(1, 0), 0x100U);
    EXPECT_THAT(findings, IsEmpty());
}

}  // namespace
}  // namespace tilesim::test
