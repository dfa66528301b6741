#include <cmath>

#include "tests/models/packer/pack_bench.h"

namespace tilesim::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using enum DataFormat;

TEST_F(Pack, ATileLandsAtItsAddressAndNowhereElse) {
    EXPECT_EQ(pack_tile(), whole_tile());
    EXPECT_TRUE(is_untouched(kTile - 1) && is_untouched(kTile + 4096));
    EXPECT_THAT(findings, testing::IsEmpty());
}

TEST_F(Pack, TheWCounterAndTheDstOffsetChooseTheTile) {
    counters()[0].w.set(1);
    set(cfg::DEST_TARGET_REG_CFG_PACK_SEC_Offset[0], 256);
    EXPECT_EQ(pack_tile()[5], (256 + 64) * 16 + 6);
}

TEST_F(Pack, HardwareRule3InvalidRowsPackAsZeros) {
    state.dst.valid[high_row(9)] = false;
    state.dst.valid[high_row(10) + 8] = false;  // a 32-bit read ignores the low half's flag
    EXPECT_EQ(pack_tile(), tile_where([](unsigned face, unsigned row, unsigned) { return face != 0 || row != 9; }));

    set(cfg::PCK_DEST_RD_CTRL_Read_32b_data, 0);
    use_formats(Float16_b, Float32);
    pack_tile();
    EXPECT_THAT(get<uint32_t>(kTile + high_row(9) * 64, 16), Each(0U));
    EXPECT_EQ(first_column(17).back(), 8 * 16 + 1);
}

TEST_F(Pack, DebugBit11SendsNarrowReadsToTheHighHalves) {
    set(cfg::PCK_DEST_RD_CTRL_Read_32b_data, 0);
    use_formats(Float16_b, Float32);
    state.debug_features = TensixState::kNarrowDstIsHighHalf;
    EXPECT_EQ(pack_tile()[9 * 16], 9 * 16 + 1);
}

TEST_F(Pack, AnUnspecifiedLowHalfIsReportedWhenItIsPacked) {
    state.dst.low_half_unspecified[high_row(9)] = true;
    state.dst.valid[high_row(9)] = false;
    pack_tile();
    EXPECT_THAT(findings, testing::IsEmpty());
    state.dst.valid[high_row(9)] = true;
    EXPECT_EQ(pack_tile(), whole_tile());
    EXPECT_THAT(findings, ElementsAre(Rule::UnspecifiedLowHalf));
}

TEST_F(Pack, TheFormatsChooseBetweenRoundingAndTruncation) {
    struct Case {
        DataFormat in;
        DataFormat out;
        bool raw;
        uint32_t expected;
    };
    set_wide(0, 0, 0x3f829001);
    for (const auto& [in, out, raw, expected] : {Case{Float32, Float32, false, 0x3f829001},
                                                 {Tf32, Tf32, false, 0x3f82a000},
                                                 {Float16_b, Float32, false, 0x3f830000},
                                                 {Float16_b, Float32, true, 0x3f820000},
                                                 {Bfp8_b, Float32, false, 0x3f820000},
                                                 {Float16_b, Float16_b, false, 0x3f83},
                                                 {Float32, Float16_b, false, 0x3f82}}) {
        use_formats(in, out);
        set(cfg::PCK_DEST_RD_CTRL_Read_int8, raw);
        pack_tile();
        EXPECT_EQ(out == Float16_b ? get<uint16_t>(kTile, 1)[0] : get<uint32_t>(kTile, 1)[0], expected)
            << name_of(in) << " to " << name_of(out);
    }
}

TEST_F(Pack, Bfp8PutsTheExponentsBeforeTheDatums) {
    use_formats(Bfp8_b, Bfp8_b);
    for (int index = 0; index < 1024; ++index) {
        set_wide(index / 16, index % 16, bits_of(std::ldexp(static_cast<float>(64 - 8 * (index % 16)), index / 16)));
    }
    pack_tile();
    for (int index = 0; index < 1024; ++index) {
        const int value = 64 - 8 * (index % 16);
        ASSERT_EQ(get<uint8_t>(kTile + index / 16, 1)[0], 133 + index / 16);
        ASSERT_EQ(get<uint8_t>(kTile + 64 + index, 1)[0], value < 0 ? 128 - value : value);
    }
    EXPECT_TRUE(is_untouched(kTile + 1088));
}

TEST_F(Pack, LastPadsAShortBlockTile) {
    use_formats(Float16_b, Bfp8_b);
    run({.interfaces = 1, .last = 1});
    EXPECT_EQ(get<uint8_t>(kTile, 1)[0], 127 + 4);
    EXPECT_THAT(get<uint8_t>(kTile + 1, 15), Each(0));
    EXPECT_THAT(get<uint8_t>(kTile + 64 + 16, 16), Each(0));
    EXPECT_TRUE(is_untouched(kTile + 16) && is_untouched(kTile + 64 + 32));
}

TEST_F(Pack, ReadInterfacesPickRowsThatLandWithoutGaps) {
    issue(op::Pacr{.interfaces = 0b0101});
    run({.interfaces = 0b1000, .last = 1});
    EXPECT_THAT(first_column(3), ElementsAre(1, 2 * 16 + 1, 7 * 16 + 1));
    EXPECT_TRUE(is_untouched(kTile + 3 * 64));
}

TEST_F(Pack, StridedReadsTakeRowsEightApart) {
    set(cfg::PCK_DEST_RD_CTRL_Read_32b_data, 0);
    use_formats(Float16_b, Float32);
    counters()[0].y.set(1);
    run({.strided = 1, .interfaces = 0b0101, .last = 1});
    EXPECT_THAT(first_column(2), ElementsAre(16 + 1, 9 * 16 + 1));
}

TEST_F(Pack, ZeroWritesIgnoreDstAndTheMasks) {
    set(cfg::PCK_EDGE_OFFSET_SEC_mask[0], 0);
    set(cfg::PCK_EDGE_MODE_mode, 1);
    issue(op::Pacr{.zero_write = 1, .interfaces = 0b0011});
    counters()[1].x.set(159);
    run({.zero_write = 1, .last = 1});
    EXPECT_THAT(get<uint32_t>(kTile, 32 + 160), Each(0U));
    EXPECT_TRUE(is_untouched(kTile + 4 * (32 + 160)));
}

TEST_F(Pack, OnlyTheFirstPacrOfATileTakesAnAddress) {
    set(cfg::PCK0_ADDR_CTRL_XY_REG_1_Ystride, 64);
    set(cfg::ADDR_MOD_PACK_SEC_YdstIncr[kNextRows], 3);
    issue(op::Pacr{.interfaces = 1});
    issue(op::Pacr{.interfaces = 1, .last = 1});
    run({.interfaces = 1, .last = 1});
    EXPECT_THAT(first_column(2), ElementsAre(1, 65));
    EXPECT_EQ(first_column(7).back(), 129);
}

TEST_F(Pack, ACarriageReturnStepsFromTheCheckpoint) {
    set(cfg::ADDR_MOD_PACK_SEC_YsrcIncr[kStay], 1);
    set(cfg::ADDR_MOD_PACK_SEC_YsrcCR[kStay], 1);
    issue(op::Pacr{.addr_mod = kNextRows, .interfaces = 1});
    issue(op::Pacr{.addr_mod = kStay, .interfaces = 1});
    run({.interfaces = 1, .last = 1});
    EXPECT_THAT(first_column(3), ElementsAre(1, 65, 17));
}

TEST_F(Pack, RowSetsGiveEachRowItsMask) {
    set(cfg::PCK_EDGE_TILE_ROW_SET_SELECT_select, 1);
    set(cfg::PCK_EDGE_OFFSET_SEC_mask[0], 0);
    set(cfg::PCK_EDGE_OFFSET_SEC_mask[1], 0x0001);
    set(cfg::PCK_EDGE_OFFSET_SEC_mask[3], 0xff00);
    set(cfg::TILE_ROW_SET_MAPPING_row_set_mapping[1][0], 1);
    set(cfg::TILE_ROW_SET_MAPPING_row_set_mapping[1][13], 3);
    const auto kept = [](unsigned, unsigned row, unsigned column) {
        return row == 0 ? column == 0 : row == 13 && column >= 8;
    };
    EXPECT_EQ(pack_tile(), tile_where(kept));
    set(cfg::PCK_EDGE_MODE_mode, 1);
    EXPECT_EQ(pack_tile(), tile_where(kept, -INFINITY));
}

TEST_F(Pack, FaceSetsGiveEachFaceItsRowSet) {
    set(cfg::PCK_EDGE_TILE_FACE_SET_SELECT_enable, 1);
    set(cfg::PCK_EDGE_TILE_FACE_SET_SELECT_select, 2);
    set(cfg::TILE_FACE_SET_MAPPING_face_set_mapping[2][3], 1);
    set(cfg::TILE_ROW_SET_MAPPING_row_set_mapping[1][5], 2);
    EXPECT_EQ(pack_tile(), tile_where([](unsigned face, unsigned row, unsigned) { return face != 3 || row != 5; }));
    set(cfg::DEST_TARGET_REG_CFG_PACK_SEC_ZOffset[0], 1);
    EXPECT_EQ(pack_tile(), tile_where([](unsigned face, unsigned row, unsigned) { return face != 2 || row != 5; }));
}

TEST_F(Pack, TheMaskRowStartsFromTheDstOffsetUnlessThatIsDisabled) {
    set(cfg::TILE_ROW_SET_MAPPING_row_set_mapping[0][4], 1);
    set(cfg::DEST_TARGET_REG_CFG_PACK_SEC_Offset[0], 1);
    run({.addr_mod = kStay, .interfaces = 1, .last = 1});
    EXPECT_THAT(first_column(1), ElementsAre(0));
    set(cfg::THCON_SEC_REG1_pack_dis_y_pos_start_offset[0], 1);
    run({.interfaces = 1, .last = 1});
    EXPECT_THAT(first_column(1), ElementsAre(17));
}

}  // namespace
}  // namespace tilesim::test
