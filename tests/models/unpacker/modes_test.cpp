#include <cmath>
#include <random>

#include "models/control/config_unit.h"
#include "models/control/misc_unit.h"
#include "tests/models/unpacker/unpack_bench.h"

namespace tilesim::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class UnpackModes : public Unpack {
protected:
    std::vector<float> row_of(Src src, unsigned row, unsigned columns, unsigned index = 0) {
        std::vector<float> values;
        for (unsigned column = 0; column < columns; ++column) {
            values.push_back(at(bank(src, index), row, column));
        }
        return values;
    }

    void tilize_lines_of(uint32_t bytes) {
        set(cfg::THCON_SEC_REG2_Tileize_mode[0], 1);
        for (unsigned nibble = 0; nibble < 3; ++nibble) {
            set(cfg::THCON_SEC_REG2_Shift_amount_cntx[0][nibble], bytes / 16 >> 4 * nibble & 15);
        }
    }

    void describe(unsigned unpacker, unsigned word, uint32_t bits) {
        state.config.write(0, cfg::THCON_SEC_REG0_TileDescriptor[unpacker].on(Arch::Blackhole).word + word, bits, now,
                           Origin{});
    }
};

TEST_F(UnpackModes, TilizingTakes32WideDatumsOr16BytesFromEachLine) {
    tilize_lines_of(68 * sizeof(float));
    unpack_at_once(512);
    run(move(Src::A));
    for (unsigned index = 0; index < 512; ++index) {
        ASSERT_EQ(at(bank(Src::A), index / 16, index % 16), index / 32 * 68 + index % 32);
    }
    use_formats(DataFormat::Int8, DataFormat::Int8);
    put<uint8_t>(kTile + 31 * 272 + 15, {0x85});
    run(move(Src::A));
    EXPECT_EQ(fp16_bits(float_bits(bank(Src::A).rows[31], 15)), 0xc005);
    EXPECT_THAT(findings, IsEmpty());
}

TEST_F(UnpackModes, UntilizingGathersOneRowFromEachFace) {
    set(cfg::THCON_SEC_REG5_Tile_x_dim_cntx[0][0], 16);
    describe(0, 1, 4 << 16 | 16);
    set(cfg::UNP_ADDR_CTRL_XY_REG_1_Ystride[0], 16 * sizeof(float));
    unpack_at_once(16);
    state.adc[0][0][0].y.set(3);
    issue(move(Src::A, 0b01'00'00'01));
    run(move(Src::A, 0b01'00'00'01));
    EXPECT_THAT(row_of(Src::A, 0, 2), ElementsAre(48, 49));
    EXPECT_THAT(row_of(Src::A, 1, 2), ElementsAre(304, 305));
    EXPECT_THAT(findings, IsEmpty());
}

TEST_F(UnpackModes, DstHoldsEachFormatInItsOwnLayout) {
    aim_at_dst(0);
    put<uint32_t>(kTile, {0xc0123456});
    const auto cell = [&](DataFormat in, DataFormat out) {
        use_formats(in, out);
        run(move(Src::A));
        return state.dst.rows[0][0];
    };
    EXPECT_EQ(cell(DataFormat::UInt16, DataFormat::UInt16), 0x3456);
    EXPECT_EQ(cell(DataFormat::Float16, DataFormat::Float16), fp16_cell(0x3456));
    EXPECT_EQ(cell(DataFormat::Float32, DataFormat::Float16), fp16_cell(0xc091));
    EXPECT_EQ(cell(DataFormat::Lf8, DataFormat::Lf8), fp16_cell(0x5600));
    EXPECT_EQ(cell(DataFormat::Int8, DataFormat::Int8), fp16_cell(0x4056));
    EXPECT_EQ(cell(DataFormat::Int32, DataFormat::Int32), high_cell(0xc0123456));
    EXPECT_EQ(state.dst.rows[8][0], 0x3456);
    EXPECT_THAT(findings, IsEmpty());
}

TEST_F(UnpackModes, AForcedExponentTakesThePlaceOfTheSection) {
    use_formats(DataFormat::Bfp4_b, DataFormat::Bfp4_b);
    set(cfg::THCON_SEC_REG2_Force_shared_exp[1], 1);
    set(cfg::UNP_FORCED_SHARED_EXP_shared_exp[1], 129);
    put(kTile, std::vector<uint8_t>(256, 0xd3));
    run(move(Src::B));
    EXPECT_THAT(row_of(Src::B, 15, 2), ElementsAre(3, -5));
    state.adc[0][1][0].x.set(1);
    run(move(Src::B));
    EXPECT_THAT(row_of(Src::B, 0, 2), ElementsAre(-5, 3));
    EXPECT_THAT(findings, IsEmpty());
}

// A wrap that no address reaches changes nothing but the path through the model.
TEST_F(UnpackModes, GoingDatumByDatumAgreesWithGoingRowByRow) {
    std::mt19937 random(533);
    std::vector<uint32_t> noise(1 << 14);
    std::ranges::generate(noise, std::ref(random));
    put(kTile, noise);
    set(cfg::THCON_SEC_REG2_Unpack_limit_address[0], 0x1ffff);
    for (int trial = 0; trial < 300; ++trial) {
        const auto format = static_cast<DataFormat>((14 + trial % 14) % 16);
        use_formats(format, format);
        tilize_lines_of(random() % 40 * 16);
        const bool tilize = random() % 2 == 0;
        set(cfg::THCON_SEC_REG2_Tileize_mode[0], tilize);
        set(cfg::THCON_SEC_REG2_Shift_amount_cntx[0][0], tilize ? random() % 16 : 0);
        set(cfg::THCON_SEC_REG2_Haloize_mode[0], random() % 2);
        set(cfg::THCON_SEC_REG2_Unpack_if_sel_cntx[0][0], random() % 2);
        unpack_at_once(random() % 2 == 0 ? 512 : 1 + random() % 1024);
        const auto result = [&](uint32_t fifo_size) {
            bank(Src::A).rows = {};
            state.dst.rows = {};
            set(cfg::THCON_SEC_REG2_Unpack_fifo_size[0], fifo_size);
            run(move(Src::A));
            return std::pair{bank(Src::A).rows, state.dst.rows};
        };
        ASSERT_TRUE(result(0) == result(1)) << "trial " << trial;
    }
}

TEST_F(UnpackModes, InputWrapsAtTheEndOfAFifo) {
    set(cfg::THCON_SEC_REG2_Unpack_limit_address[1], kTile / 16 + 23);
    set(cfg::THCON_SEC_REG2_Unpack_fifo_size[1], 24);
    run(move(Src::B));
    for (unsigned row = 0; row < 16; ++row) {
        ASSERT_EQ(at(bank(Src::B), row, 1), row % 6 * 16 + 1);
    }
}

TEST_F(UnpackModes, UpsamplingSpreadsDatumsAndAShiftDropsColumns) {
    state.adc[0][0][0].x.set(1);
    unpack_at_once(17);
    set(cfg::THCON_SEC_REG2_Shift_amount_cntx[0][0], 13);
    run(move(Src::A));
    EXPECT_THAT(row_of(Src::A, 0, 4), ElementsAre(14, 15, 16, 0));
    set(cfg::THCON_SEC_REG2_Shift_amount_cntx[0][0], 0);
    set(cfg::THCON_SEC_REG2_Upsample_rate[0], 1);
    set(cfg::THCON_SEC_REG2_Upsample_and_interleave[0], 1);
    run(move(Src::A));
    EXPECT_THAT(row_of(Src::A, 0, 4), ElementsAre(1, 15, 2, 0));
    set(cfg::THCON_SEC_REG2_Upsample_rate[0], 2);
    set(cfg::THCON_SEC_REG2_Upsample_and_interleave[0], 0);
    run(move(Src::A));
    EXPECT_THAT(row_of(Src::A, 1, 5), ElementsAre(5, 0, 0, 0, 6));
}

TEST_F(UnpackModes, DecompressionPutsTheZerosBack) {
    set(cfg::THCON_SEC_REG2_Disable_zero_compress_cntx[1][0], 0);
    describe(1, 0, 8 << 16);
    describe(1, 1, 3);
    // Row 1 is 7 0 0 8 9 0 0 0, and its datums straddle two blocks. Row 2 is 5 and seven zeros.
    put<uint16_t>(kTile, {0, 30, 33, 34});
    put<float>(kTile + 16 + 30 * 4, {7, 8});
    put<uint8_t>(kTile + 16 + 128 + 15, {0x02});
    put<float>(kTile + 16 + 144, {9, 5});
    put<uint8_t>(kTile + 16 + 144 + 128, {0x73});
    AddressChannel& input = state.adc[0][1][0];
    input.y.set(1);
    unpack_at_once(8);
    run(move(Src::B));
    EXPECT_THAT(row_of(Src::B, 0, 9), ElementsAre(7, 0, 0, 8, 9, 0, 0, 0, 0));
    input.x.set(2);
    unpack_at_once(5);
    run(move(Src::B));
    EXPECT_THAT(row_of(Src::B, 0, 5), ElementsAre(0, 8, 9, 8, 9));
    run(op::Unpacr{.unpacker = 1, .multi_context = 1, .row_search = 1});
    EXPECT_THAT(row_of(Src::B, 0, 10), ElementsAre(7, 0, 0, 8, 9, 0, 0, 0, 5, 0));
    EXPECT_THAT(findings, IsEmpty());
}

TEST_F(UnpackModes, RowSearchSelectsBlobs) {
    describe(1, 0, 256 << 16 | 3 << 8);
    describe(1, 2, 0x730 << 16);
    state.adc[0][1][0].y.set(1);
    state.adc[0][1][0].x.set(1);
    run(op::Unpacr{.unpacker = 1, .multi_context = 1, .row_search = 1});
    EXPECT_EQ(at(bank(Src::B), 0, 0), 48);
    EXPECT_EQ(at(bank(Src::B), 3, 15), 111);
    EXPECT_EQ(at(bank(Src::B), 4, 0), 0);
}

TEST_F(UnpackModes, TheContextCounterGoesRoundAllContexts) {
    set(cfg::THCON_SEC_REG2_Context_count[0], 3);
    for (unsigned index = 0; index < 8; ++index) {
        set(cfg::THCON_SEC_REG2_Disable_zero_compress_cntx[0][index], 1);
        set(cfg::THCON_SEC_REG5_Dest_cntx_address[0][index % 4], (4 + index % 4 * 16) * 16);
        state.config.write(0, cfg::THCON_SEC_REG3_Base_address[0].on(Arch::Blackhole).word + index,
                           kTile / 16 - 1 + index, now, Origin{});
    }
    run(op::Unpacr{.increment_context = 1});
    for (unsigned index = 1; index < 10; ++index) {
        run(op::Unpacr{.multi_context = 1, .use_context_counter = 1});
        ASSERT_EQ(at(bank(Src::A), index % 4 * 16, 0), index % 8 * 4);
    }
    ConfigUnit("config", state).present({.cycle = now, .word = op::Setc16{.index = 41, .value = 0x1010}.encode()});
    run(op::Unpacr{.multi_context = 1, .use_context_counter = 1});
    EXPECT_EQ(at(bank(Src::A), 2 * 16, 0), 6 * 4) << "the reset keeps context 2 from its turn";
    EXPECT_THAT(findings, IsEmpty());
}

TEST_F(UnpackModes, WithoutContextsTheDescriptorAndTheBaseAddressServe) {
    describe(0, 0, 32 << 16 | 1 << 4);
    set(cfg::UNP_ADDR_BASE_REG_1_Base[0], 62 * sizeof(float));
    state.adc[0][0][0].z.set(1);
    unpack_at_once(16);
    run(op::Unpacr{});
    EXPECT_THAT(row_of(Src::A, 0, 2), ElementsAre(34, 35)) << "two datums fall before the first row";
    EXPECT_THAT(findings, IsEmpty());
}

TEST_F(UnpackModes, AClearCanWriteOnesToBothBanks) {
    run(op::UnpacrNop{.unpacker = 1, .one_format = 1, .both_banks = 1, .clear_value = 2, .mode = 1});
    EXPECT_EQ(at(bank(Src::B, 1), 63, 15), 1);
    run(op::UnpacrNop{.unpacker = 1, .one_format = 0, .clear_value = 2, .mode = 1});
    EXPECT_EQ(fp16_bits(float_bits(bank(Src::B).rows[0], 0)), 0x3c00);
    run(op::UnpacrNop{.unpacker = 1, .one_format = 2, .clear_value = 2, .mode = 1});
    EXPECT_EQ(fp16_bits(float_bits(bank(Src::B).rows[0], 0)), 0x4001);
}

TEST_F(UnpackModes, SetdvalidRewindsTheRowPointerAndKeepsTheLatestFormat) {
    set(cfg::THCON_SEC_REG2_Unpack_Src_Reg_Set_Upd[1], 1);
    run(move(Src::B));
    set(cfg::SRCB_SET_Base, 2);
    MiscUnit("misc", state).present({.cycle = now, .word = op::Setdvalid{.sources = 2}.encode()});
    run(move(Src::B));
    EXPECT_EQ(bank(Src::B, 0).owner, BankOwner::Matrix);
    EXPECT_EQ(bank(Src::B, 0).tag, DataFormat::Tf32);
    EXPECT_EQ(at(bank(Src::B, 1), 32, 1), 1);
    EXPECT_THAT(findings, ElementsAre(Rule::SetdvalidFormat));
}

TEST_F(UnpackModes, AHandOverAfterAnUnpackToDstPartsTheBanksUntilTheNext) {
    const auto hand_over_after_dst = [&](const op::UnpacrNop& hand_over) {
        aim_at_dst(0);
        run(move(Src::A));
        run(hand_over);
        release(state.src_a());
        set(cfg::THCON_SEC_REG2_Unpack_if_sel_cntx[0][0], 0);
        state.src_a().banks[0].rows = state.src_a().banks[1].rows = {};
        run(move(Src::A, 0, true));
        const float seen = at(state.src_a().matrix_bank(), 0, 1);
        release(state.src_a());
        return seen;
    };
    const op::UnpacrNop bare{.one_format = 3, .clear_value = 2, .mode = 1};
    EXPECT_EQ(hand_over_after_dst(clear(Src::A, true)), 1);
    EXPECT_THAT(findings, IsEmpty());
    EXPECT_EQ(hand_over_after_dst(bare), 0);
    EXPECT_EQ(hand_over_after_dst(bare), 1);
    EXPECT_THAT(findings, ElementsAre(Rule::HandOverAfterUnpackToDst, Rule::HandOverAfterUnpackToDst));
}

}  // namespace
}  // namespace tilesim::test
