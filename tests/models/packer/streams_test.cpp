// Which datums the packer writes, and where. The counts of zeros are the examples in PACR.md.
#include "tests/models/packer/pack_bench.h"

namespace tilesim::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using enum DataFormat;

class PackStreams : public Pack {
protected:
    void choose_columns(unsigned first, unsigned last) {
        counters()[0].x.set(first);
        counters()[1].x.set(last);
    }
    // The bytes up to the last one written, which are then reset.
    size_t written() {
        auto bytes = get<uint8_t>(kTile, 4096);
        while (!bytes.empty() && bytes.back() == kUntouched) {
            bytes.pop_back();
        }
        put(kTile, std::vector<uint8_t>(4096, kUntouched));
        return bytes.size();
    }
};

TEST_F(PackStreams, TheXRangeAndDownsamplingPickColumns) {
    choose_columns(3, 5);
    run({.interfaces = 0b0011, .last = 1});
    EXPECT_THAT(get<float>(kTile, 8), ElementsAre(4, 5, 6, 20, 21, 22, 0, 0));
    EXPECT_EQ(written(), 32U);

    counters()[0].y.set(0);
    choose_columns(1, 6);
    set(cfg::THCON_SEC_REG1_Downsample_mask[0], 0xff15);
    run({.addr_mod = kStay, .interfaces = 0b0011, .last = 1});
    EXPECT_THAT(get<float>(kTile, 6), ElementsAre(2, 4, 6, 18, 20, 22));
    set(cfg::THCON_SEC_REG1_Downsample_mask[0], 0b1101);
    set(cfg::THCON_SEC_REG1_Downsample_rate[0], 1);
    run({.interfaces = 1, .last = 1});
    EXPECT_THAT(get<float>(kTile, 3), ElementsAre(0, 4, 0));
}

TEST_F(PackStreams, ConvertersCompleteTheirLastUnitWithZeros) {
    struct Case {
        DataFormat in;
        DataFormat out;
        unsigned datums;
        size_t bytes;
    };
    set(cfg::THCON_SEC_REG1_Exp_section_size[0], 0);
    for (const auto& [in, out, datums, bytes] : {Case{Float16, Lf8, 16, 32},
                                                 {Float16, Lf8, 80, 96},
                                                 {Float16_b, Float16_b, 8, 32},
                                                 {Float16_b, Float32, 8, 64},
                                                 {Float32, Float32, 4, 32},
                                                 {Float32, Float16, 4, 32},
                                                 {Float16_b, Float32, 4, 32},
                                                 {Float16_b, Float32, 18, 96},
                                                 {Float16_b, Float32, 36, 192},
                                                 {Float32, Bfp4_b, 48, 32},
                                                 {Int8, Int8, 16, 16}}) {
        use_formats(in, out);
        for (unsigned done = 0; done < datums; done += 16) {
            choose_columns(0, std::min(datums - done, 16U) - 1);
            issue(op::Pacr{.addr_mod = kStay, .interfaces = 1, .last = done + 16 >= datums ? 1U : 0U});
        }
        finish();
        EXPECT_EQ(written(), bytes) << datums << " of " << name_of(in) << " to " << name_of(out);
    }
}

TEST_F(PackStreams, PaddingFillsEachRowOrTheRunningCount) {
    choose_columns(3, 7);
    issue(op::Pacr{.row_pad = 2, .addr_mod = kStay, .interfaces = 1, .concat = 1});
    run({.row_pad = 2, .addr_mod = kStay, .interfaces = 0b0011, .last = 1});
    EXPECT_THAT(get<float>(kTile + 4 * 4, 7), ElementsAre(8, 4, 5, 6, 7, 8, 0));
    EXPECT_THAT(get<float>(kTile + 4 * 20, 2), ElementsAre(0, 20));
    EXPECT_EQ(written(), 4 * 40U);
    run({.row_pad = 7, .interfaces = 1, .last = 1});  // 37 and 5 more, padded to 48
    EXPECT_EQ(written(), 4 * 12U);
    choose_columns(0, 15);
    run({.row_pad = 7, .interfaces = 0b0011, .last = 1});
    EXPECT_EQ(written(), 128 + 128U);
}

TEST_F(PackStreams, AZeroWriteAndOneDatumAccumulateIntoOneSlot) {
    put(kTile, std::vector<float>(8, 10));
    set(cfg::THCON_SEC_REG1_Pack_L1_Acc[0], 1);
    choose_columns(0, 2);
    issue(op::Pacr{.addr_mod = kStay, .zero_write = 1, .interfaces = 1});
    choose_columns(6, 6);
    run({.interfaces = 1, .last = 1});
    EXPECT_THAT(get<float>(kTile, 8), ElementsAre(10, 10, 10, 17, 10, 10, 10, 10));
}

TEST_F(PackStreams, TheContextCounterStepsAfterEachTile) {
    const ConfigField addresses[] = {cfg::THCON_SEC_REG1_L1_Dest_addr[0], cfg::THCON_SEC_REG8_L1_Dest_addr[0],
                                     cfg::THCON_SEC_REG1_L1_Dest_addr[1], cfg::THCON_SEC_REG8_L1_Dest_addr[1]};
    set(cfg::THCON_SEC_REG1_Disable_zero_compress[1], 1);
    for (unsigned context = 0; context < 4; ++context) {
        set(cfg::THCON_SEC_REG8_Disable_zero_compress[context / 2], 1);
        set(addresses[context], kTile / 16 - 1 + 4 * context);
        set(cfg::DEST_TARGET_REG_CFG_PACK_SEC_Offset[context], 16 * context);
    }
    const op::Pacr counted{.addr_mod = kStay, .interfaces = 1, .context_control = 1, .last = 1};
    run(counted);
    run(counted);
    run({.config_context = 3, .addr_mod = kStay, .interfaces = 1, .last = 1});
    EXPECT_TRUE(is_untouched(kTile + 128));
    EXPECT_THAT(first_column(4), ElementsAre(1, 257, testing::_, 769));
    written();
    run(counted);
    EXPECT_EQ(written(), 64U);
}

TEST_F(PackStreams, AConvertedTileFollowsTheCountersAtFirst) {
    use_formats(Float16_b, Float32);
    set(cfg::PCK0_ADDR_CTRL_XY_REG_1_Ystride, 256);
    set(cfg::ADDR_MOD_PACK_SEC_YdstIncr[kNextRows], 1);
    issue(op::Pacr{.interfaces = 0b0011});
    issue(op::Pacr{.interfaces = 0b0011});
    run({.interfaces = 1, .last = 1});
    EXPECT_TRUE(is_untouched(kTile));
    EXPECT_THAT(first_column(9), ElementsAre(testing::_, testing::_, testing::_, testing::_, 1, 17, 65, 81, 129));
    EXPECT_THAT(findings, ElementsAre(Rule::PackMovedTile));
}

TEST_F(PackStreams, CompressionCountsTheZerosAfterEachDatum) {
    set(cfg::THCON_SEC_REG1_Disable_zero_compress[0], 0);
    set(cfg::THCON_SEC_REG1_Row_start_section_size[0], 1);
    set(cfg::PCK_EDGE_OFFSET_SEC_mask[0], 0b10010);
    issue(op::Pacr{.interfaces = 1, .concat = 1});
    issue(op::Pacr{.zero_write = 1, .interfaces = 1});
    run({.interfaces = 1, .last = 1});
    EXPECT_THAT(get<uint16_t>(kTile, 3), ElementsAre(0, 5, 9));
    EXPECT_THAT(get<float>(kTile + 16, 10), ElementsAre(0, 2, 5, 0, 0, 0, 130, 133, 0, 0));
    EXPECT_THAT(get<uint8_t>(kTile + 16 + 128, 5), ElementsAre(0x20, 0xaf, 0x00, 0xa2, 0x00));
    EXPECT_EQ(written(), 16 + 128 + 16U);
}

TEST_F(PackStreams, TheHistogramCountsExponentsOnlyWhenEnabled) {
    run({.interfaces = 1, .last = 1});
    EXPECT_EQ(state.packed_exponents[0].largest(), 127 + 4);
    EXPECT_THAT(state.packed_exponents[0].histogram, Each(0));
    state.config.set(2, cfg::ENABLE_ACC_STATS_Enable, 1);
    counters()[0].y.set(0);
    pack_tile();
    for (unsigned power = 0; power <= 10; ++power) {
        EXPECT_EQ(state.packed_exponents[0].histogram[(127 + power) % 32], power == 10 ? 1 : std::min(1 << power, 255));
    }
}

TEST_F(PackStreams, ARegisterWriteComesAfterTheDatums) {
    struct Register : RegisterBlock {
        Reply load(const Access& /*access*/) override { return Reply::done(); }
        Reply store(const Access& access, uint32_t value) override {
            seen = {access.address, value, *l1};
            return Reply::done();
        }
        std::string describe(uint32_t /*address*/) const override { return {}; }

        const uint8_t* l1 = nullptr;
        std::array<uint32_t, 3> seen{};
    } target;
    target.l1 = state.l1.data() + kTile;
    state.bus.map(0xffb45000, 4096, target, {Core::Host}, 1);
    set(cfg::THCON_SEC_REG10_Packer_Reg_Wr_Addr[0], 0x40a << 12);
    issue(op::PacrSetreg::decode(1 << 22 | 0x5678 << 3, Arch::Blackhole));
    issue(op::PacrSetreg::decode(1 << 22 | 0x1234 << 3 | 1 << 2, Arch::Blackhole));
    issue(op::Pacr{.last = 1});
    issue(op::PacrSetreg{.push = 1, .address_select = 1, .stream = 5, .flush = 1});
    finish();
    EXPECT_THAT(target.seen, ElementsAre(0xffb45028, 0x12345678, 0));
}

TEST_F(PackStreams, L1CanTakeThePlaceOfDst) {
    use_formats(Float16_b, Float32);
    set(cfg::THCON_SEC_REG1_Source_interface_selection[0], 1);
    set(cfg::THCON_SEC_REG1_L1_source_addr[0], 2);
    set(cfg::PCK0_ADDR_BASE_REG_0_Base, 0x120);
    put(0x80120 + 32, std::vector<uint16_t>{0xc040, 0x3f80});
    run({.last = 1});
    EXPECT_THAT(get<float>(kTile + 60, 4), ElementsAre(0, -3, 1, 0));
}

TEST_F(PackStreams, TheCountersCanEndPlanesAndTiles) {
    set(cfg::PACK_COUNTERS_SEC_pack_per_xy_plane[0], 6);
    set(cfg::PACK_COUNTERS_SEC_pack_xys_per_tile[0], 1);
    set(cfg::THCON_SEC_REG1_Auto_set_last_pacr_intf_sel[0], 1);
    for (const float first : {1, 129}) {
        issue(op::Pacr{});
        run({});
        EXPECT_EQ(first_column(1)[0], first);
        EXPECT_EQ(written(), 6 * 64U);
    }
}

TEST_F(PackStreams, AFourBitInputFormatHangs) {
    use_formats(Bfp4_b, Bfp4_b);
    issue(op::Pacr{.last = 1});
    EXPECT_EQ(finish(), kNever);
    EXPECT_THAT(findings, ElementsAre(Rule::PackInputFormat));
}

}  // namespace
}  // namespace tilesim::test
