#include <random>
#include <set>

#include "tests/models/math/matrix_bench.h"

namespace tilesim::test {
namespace {

using MatrixControl = MatrixBench;
using testing::ThrowsMessage;

std::vector<unsigned> blocks_at(std::initializer_list<unsigned> starts) {
    std::vector<unsigned> rows;
    for (const unsigned start : starts) {
        for (unsigned row = start; row < start + 8; ++row) {
            rows.push_back(row);
        }
    }
    return rows;
}

TEST(DstLayoutTest, RemapAndSwizzleMoveRowsAsDocumented) {
    const DstLayout remap{.remap = true};
    const DstLayout swizzle{.swizzle = true};
    EXPECT_EQ(remap.narrow_row(64 + 9), 64 + 33);
    EXPECT_EQ(remap.narrow_row(16), 8);
    EXPECT_EQ(remap.narrow_row(32), 16);
    EXPECT_EQ(remap.wide_row(8), 64);
    EXPECT_EQ(swizzle.wide_row(5), 17);
    EXPECT_EQ(swizzle.wide_row(8), 4);
    EXPECT_EQ(swizzle.wide_row(16), 48);
    EXPECT_EQ(swizzle.wide_flag_row(5), 5);

    std::set<unsigned> cell_rows;
    for (unsigned row = 0; row < 512; ++row) {
        const unsigned high = DstLayout{true, true}.wide_row(row);
        cell_rows.insert({high, high + DstLayout::kLowHalfOffset});
    }
    EXPECT_EQ(cell_rows.size(), Dst::kRows);
}

TEST_F(MatrixControl, ASwizzlePartsABlocksDataButNotItsFlags) {
    use_fp32();
    set(cfg::DEST_ACCESS_CFG_swizzle_32b, 1);
    fill(a(), 3);
    issue(kInvalidateAll);
    issue(op::Elwadd{});
    EXPECT_EQ(narrow(3), bits_of(3));
    EXPECT_EQ(narrow(4), 0);
    EXPECT_EQ(narrow(16), bits_of(3));
    EXPECT_EQ(rows_with_flag(true), blocks_at({0}));
}

TEST_F(MatrixControl, TheDstRowSumsOperandOffsetCounterAndBase) {
    set(cfg::DEST_TARGET_REG_CFG_MATH_Offset, 512);
    set(cfg::DEST_REGW_BASE_Base, 520);
    issue(op::Incrwc{.dst = 2});
    issue(op::Zeroacc{.where = 1});
    EXPECT_THAT(rows_with_flag(false), ElementsAre(11));
}

TEST_F(MatrixControl, ZeroaccCountsFacesFromTheCurrentHalf) {
    const auto cleared = [&](op::Zeroacc op) {
        state.dst.valid.fill(true);
        issue(op);
        return rows_with_flag(false);
    };
    EXPECT_EQ(cleared({.mode = 1, .where = 2}), blocks_at({32, 40}));
    EXPECT_EQ(cleared({.mode = 1, .wide = 1, .where = 2}), blocks_at({64, 80}));
    set(cfg::DEST_TARGET_REG_CFG_MATH_Offset, 496);
    EXPECT_EQ(cleared({.mode = 1, .where = 2}), blocks_at({32, 40}));
    EXPECT_EQ(cleared({.mode = 1, .where = 20}), blocks_at({832, 840}));
    EXPECT_EQ(cleared({.mode = 1, .wide = 1, .where = 2}), blocks_at({576, 592}));
    EXPECT_EQ(cleared({.mode = 1, .where = 33}), blocks_at({16, 24})) << "a face past the end wraps";
    set(cfg::DEST_ACCESS_CFG_zeroacc_absolute_tile_mode, 1);
    EXPECT_EQ(cleared({.mode = 1, .where = 20}), blocks_at({320, 328}));
    set(cfg::DEST_ACCESS_CFG_remap_addrs, 1);
    EXPECT_EQ(cleared({.mode = 1, .where = 0}), blocks_at({0, 32}));
}

TEST_F(MatrixControl, ZeroaccClearsAHalfOrRevertsAndOnlyItsSmallModesAdvance) {
    set(cfg::ADDR_MOD_AB_SEC_SrcAIncr[0], 1);
    issue(op::Zeroacc{.mode = 2, .where = 1});
    EXPECT_EQ(rows_with_flag(false).size(), 512);
    EXPECT_EQ(rows_with_flag(false).front(), 512);
    issue(op::Zeroacc{.mode = 7});
    EXPECT_THAT(findings, ElementsAre(Rule::UndefinedZeroaccMode));
    EXPECT_EQ(state.rwc[0].src_a.value, 0);
    issue(op::Zeroacc{.mode = 1, .revert = 1});
    EXPECT_EQ(rows_with_flag(true), blocks_at({0, 8}));
    EXPECT_EQ(state.rwc[0].src_a.value, 1);
}

TEST_F(MatrixControl, ZerosrcClearsTheChosenBanks) {
    auto& banks = state.src_a().banks;
    state.src_a().unpacker_index = 1;
    fill(banks[0], 1);
    fill(banks[1], 1);
    fill(b(), 1);
    issue(op::Zerosrc{.sources = 1});
    EXPECT_EQ(float_bits(banks[0].rows[63], 15), bits_of(1));
    EXPECT_EQ(float_bits(banks[1].rows[63], 15), 0);
    EXPECT_EQ(float_bits(b().rows[0], 0), bits_of(1));
    issue(op::Zerosrc{.negative_infinity = 1, .matrix_bank = 1, .sources = 3});
    EXPECT_EQ(float_bits(banks[0].rows[63], 15), 0xffffe000);
    EXPECT_EQ(float_bits(banks[1].rows[63], 15), 0);
    EXPECT_EQ(float_bits(b().rows[0], 0), 0);
    issue(op::Zerosrc{.both_banks = 1, .sources = 1});
    EXPECT_EQ(float_bits(banks[0].rows[63], 15), 0);
}

TEST_F(MatrixControl, AddressModifiersAddReturnAndClear) {
    const RowCounters& rwc = state.rwc[0];
    const auto after = [&](uint32_t addr_mod) {
        issue(op::Mova2d{.addr_mod = addr_mod});
        return std::array{rwc.src_a.value, rwc.src_b.value, rwc.dst.value, rwc.dst.checkpoint, rwc.fidelity_phase};
    };
    for (const unsigned i : {1, 2, 3, 7}) {
        set(cfg::ADDR_MOD_AB_SEC_SrcAIncr[i], 40);
        set(cfg::ADDR_MOD_AB_SEC_SrcBIncr[i], 8);
        set(cfg::ADDR_MOD_DST_SEC_DestIncr[i], 16);
        set(cfg::ADDR_MOD_DST_SEC_FidelityIncr[i], 3);
    }
    set(cfg::ADDR_MOD_AB_SEC_SrcBCR[2], 1);
    set(cfg::ADDR_MOD_DST_SEC_DestCR[2], 1);
    set(cfg::ADDR_MOD_DST_SEC_DestCToCR[3], 1);
    set(cfg::ADDR_MOD_AB_SEC_SrcAClear[7], 1);
    set(cfg::ADDR_MOD_DST_SEC_DestClear[7], 1);
    set(cfg::ADDR_MOD_DST_SEC_FidelityClear[7], 1);
    EXPECT_THAT(after(1), ElementsAre(40, 8, 16, 0, 3));
    EXPECT_THAT(after(2), ElementsAre(16, 8, 16, 16, 2));
    EXPECT_THAT(after(1), ElementsAre(56, 16, 32, 16, 1));
    EXPECT_THAT(after(3), ElementsAre(32, 24, 48, 48, 0));
    EXPECT_THAT(after(7), ElementsAre(0, 32, 0, 0, 0));
}

TEST_F(MatrixControl, SetrwcAndIncrwcUseTheCheckpoints) {
    RowCounters& rwc = state.rwc[0];
    const auto counters = [&] {
        return std::array{rwc.src_a.value, rwc.src_b.value, rwc.dst.value, rwc.fidelity_phase};
    };
    rwc.fidelity_phase = 2;
    issue(op::Setrwc{.dst = 3, .src_b = 2, .src_a = 1, .select = 7});
    issue(op::Incrwc{.dst = 10, .src_b = 10, .src_a = 10});
    EXPECT_THAT(counters(), ElementsAre(11, 12, 13, 2));
    issue(op::Incrwc{.carry = 1, .dst = 1, .src_b = 1, .src_a = 1});
    EXPECT_THAT(counters(), ElementsAre(2, 13, 14, 2));
    issue(op::Setrwc{.carry = 8 | 2, .dst = 4, .src_b = 4, .src_a = 4, .select = 8 | 2});
    EXPECT_THAT(counters(), ElementsAre(2, 6, 18, 0));
}

TEST_F(MatrixControl, AFlipCanKeepItsBankAndAReleaseItsPlace) {
    set(cfg::CLR_DVALID_SrcB_Disable, 1);
    issue(op::Setrwc{.release = 3});
    EXPECT_EQ(state.src_a().banks[0].owner, BankOwner::Unpacker);
    EXPECT_EQ(state.src_b().banks[0].owner, BankOwner::Matrix);
    EXPECT_EQ(state.src_a().matrix_index + state.src_b().matrix_index, 2);

    issue(op::Setrwc{.release = 2});
    issue(op::Cleardvalid{.release = 2, .mode = 2});
    EXPECT_EQ(state.src_b().banks[0].owner, BankOwner::Unpacker);
    EXPECT_EQ(state.src_b().matrix_index, 0);

    a().owner = BankOwner::Matrix;
    issue(op::Cleardvalid{.mode = 1});
    EXPECT_EQ(state.src_a().banks[1].owner, BankOwner::Unpacker);
    EXPECT_EQ(state.src_a().matrix_index, 0);
    EXPECT_THAT(findings, ElementsAre(Rule::SrcBankReset));
}

// Rebuilds Dst from events alone, as a trace does.
struct DstMirror : Observer {
    void on(const DstWritten& event) override {
        dst.rows[event.row] = event.cells;
        dst.valid[event.row] = event.valid;
    }
    void on(const DstFlagsWritten& event) override {
        std::fill_n(&dst.valid[event.first_row], event.rows, event.valid);
    }

    Dst dst;
};

TEST_F(MatrixControl, EventsTellEveryChangeToDst) {
    DstMirror mirror;
    state.events.attach(mirror);
    std::mt19937 random(533);
    const auto below = [&](uint32_t limit) -> uint32_t { return random() % limit; };
    for (unsigned round = 0; round < 300; ++round) {
        use_fp32(below(2) != 0);
        set(cfg::DEST_ACCESS_CFG_swizzle_32b, below(2));
        set(cfg::DEST_ACCESS_CFG_remap_addrs, below(2));
        state.debug_features = below(2) << 11;
        fill(b(), static_cast<float>(round) / 7);
        issue(op::Zeroacc{.mode = below(4), .wide = below(2), .where = below(64)});
        issue(op::Movb2d{.low_half = below(2), .mode = below(6), .dst_row = below(Dst::kRows)});
        issue(op::Elwadd{.dst_row = below(Dst::kRows)});
        issue(op::Gmpool{.mode = kWholeFace, .dst_row = below(Dst::kRows)});
        ASSERT_TRUE(mirror.dst.rows == state.dst.rows && mirror.dst.valid == state.dst.valid) << "round " << round;
    }
}

TEST_F(MatrixControl, UncertainCasesGiveWarnings) {
    fill(a(), 64);
    set(cfg::FIDELITY_BASE_Phase, 1);
    issue(op::Elwadd{});
    EXPECT_EQ(narrow(0), bits_of(2));

    use_fp32();
    issue(op::Elwmul{});
    use_fp32(false);
    issue(op::Elwmul{});
    issue(op::Elwmul{});

    set(cfg::ALU_ACC_CTRL_Zero_Flag_disabled_src, 1);
    issue(op::Mvmul{});
    put_datum(a().rows[15], 15, 0x2000);
    issue(kInvalidateAll);
    issue(op::Mvmul{.dst_row = 4});

    a().owner = BankOwner::Unpacker;
    issue(op::Movd2a{});
    issue(op::Setrwc{.release = 3});
    EXPECT_THAT(findings,
                ElementsAre(Rule::AddInLaterFidelityPhase, Rule::NarrowAccumulationAfterWide, Rule::UnknownValidFlags,
                            Rule::UnflushedDenormalOperand, Rule::MoveIntoUnownedBank, Rule::ReleaseOfUnownedBank));
}

TEST_F(MatrixControl, WhatIsNotModelledIsNamed) {
    const auto refuses = [&](auto op, const char* feature) {
        EXPECT_THAT([&] { issue(op); }, ThrowsMessage<Unmodelled>(HasSubstr(feature)));
    };
    refuses(op::Trnspsrca{}, "TRNSPSRCA");
    b().tag = static_cast<DataFormat>(12);
    refuses(op::Movb2d{}, "format12 data");
    set(cfg::ALU_ROUNDING_MODE_GS_LF, 1);
    refuses(op::Mvmul{}, "GS_LF");
    set(cfg::SRC_ACCESS_CFG_math_view_srca_as_one_bank, 1);
    refuses(op::Mova2d{}, "one bank");
}

TEST_F(MatrixControl, DisabledFlagsExposeInvalidRowsOneInstructionLate) {
    fill(a(), 1.0F);
    fill(b(), 2.0F);
    const auto add_to_invalid_row = [&] {
        put_narrow(0, 10.0F);
        issue(kInvalidateAll);
        issue(op::Elwadd{.accumulate = 1});
        return narrow(0);
    };
    set(cfg::ALU_ACC_CTRL_Zero_Flag_disabled_dst, 1);
    EXPECT_EQ(add_to_invalid_row(), bits_of(3.0F)) << "ZEROACC does not take up the setting";
    EXPECT_EQ(add_to_invalid_row(), bits_of(13.0F));
    set(cfg::ALU_ACC_CTRL_Zero_Flag_disabled_dst, 0);
    EXPECT_EQ(add_to_invalid_row(), bits_of(13.0F));
    EXPECT_EQ(add_to_invalid_row(), bits_of(3.0F));

    set(cfg::ALU_ACC_CTRL_Zero_Flag_disabled_dst, 1);
    put_narrow(0, 10.0F);
    issue(kInvalidateAll);
    issue(op::Movd2b{});
    EXPECT_EQ(b().rows[0].high[0], 0);
    issue(op::Movd2b{});
    EXPECT_EQ(b().rows[0].high[0], high_cell(bits_of(10.0F)));
    EXPECT_THAT(rows_with_flag(true), IsEmpty());
}

}  // namespace
}  // namespace tilesim::test
