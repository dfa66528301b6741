// Wormhole's four packers, against the ISA pages.
#include <gmock/gmock.h>

#include <numeric>
#include <random>

#include "models/formats/layout.h"
#include "models/packer/packer.h"
#include "tests/support/recorded_register.h"
#include "tests/support/register_datums.h"
#include "tests/support/unit_bench.h"

namespace tilesim::test {
namespace {

using namespace cfg;
using enum DataFormat;
using testing::Each;
using testing::ElementsAre;
using testing::IsEmpty;

// Each packer has a face, as in the vendor's library. Each datum of the 32-bit view of Dst is its index plus one.
class FourPackers : public testing::Test, private OwnedState, public UnitBench<Packer> {
protected:
    static constexpr uint32_t kTile = 0x30000;
    static constexpr uint32_t kAll = 0b1111;

    FourPackers() : OwnedState{TensixState(wormhole())}, UnitBench(owned_state) {
        set_each(THCON_SEC_REG1_Disable_zero_compress, 1);
        for (unsigned packer = 0; packer < 4; ++packer) {
            set(DEST_TARGET_REG_CFG_PACK_SEC_Offset[packer], 16 * packer);
            set(PACK_COUNTERS_SEC_pack_reads_per_xy_plane[packer], 16);
            set(in_context(THCON_SEC_REG1_L1_Dest_addr, packer),
                (packer == 0 ? 1U << 31 | kTile / 16 : 64 * packer) - 1);
        }
        set(PCK_EDGE_OFFSET_SEC_mask[0], 0xffff);
        set(PCK_DEST_RD_CTRL_Read_32b_data, 1);
        set(PCK0_ADDR_CTRL_XY_REG_0_Xstride, 4);
        set(PCK0_ADDR_CTRL_XY_REG_0_Ystride, 64);
        take(0, 256);
        for (unsigned index = 0; index < 512 * kColumns; ++index) {
            set_datum(index, bits_of(static_cast<float>(index + 1)));
        }
        put(kTile, std::vector<float>(8192, -1));
    }

    void set_each(const auto& copies, auto value) {
        for (unsigned packer = 0; packer < 4; ++packer) {
            set(in_context(copies, packer), value);
        }
    }
    void use_formats(DataFormat in, DataFormat out) {
        set(ALU_FORMAT_SPEC_REG2_Dstacc, in);
        set_each(THCON_SEC_REG1_In_data_format, in);
        set_each(THCON_SEC_REG1_Out_data_format, out);
    }
    void set_datum(unsigned index, uint32_t bits) {
        const unsigned row = index / 128 * 16 + index / 16 % 8;
        state.dst.rows[row][index % 16] = high_cell(bits);
        state.dst.rows[row + 8][index % 16] = bits;
    }
    void take(uint32_t first, uint32_t datums, unsigned thread = 0) {
        state.adc[thread][kPackerCounters][0].x.set(first);
        state.adc[thread][kPackerCounters][1].x.set(first + datums - 1);
    }
    Cycle run(const auto& op) {
        issue(op);
        return wait_for(state.busy.packer);
    }
    std::vector<float> floats(unsigned count, unsigned first = 0) const { return get<float>(kTile + 4 * first, count); }
    static std::vector<float> ramp(unsigned count, float first = 1) {
        std::vector<float> values(count);
        std::iota(values.begin(), values.end(), first);
        return values;
    }
    // Keeps only the first row of each face.
    void mask_as_for_a_column_reduce() {
        set(PCK_EDGE_OFFSET_SEC_mask[0], 0);
        set(PCK_EDGE_OFFSET_SEC_mask[1], 0xffff);
        set(TILE_ROW_SET_MAPPING_row_set_mapping[0][0], 1);
    }
};

TEST_F(FourPackers, OnePacrPacksATileAndTellsItsSize) {
    set(THCON_SEC_REG8_Add_tile_header_size[0], 1);
    set(THCON_SEC_REG1_Enable_out_fifo[1], 1);
    run(op::Pacr{.last = 1, .packers = kAll});
    EXPECT_EQ(floats(1024), ramp(1024));
    EXPECT_THAT(floats(1, 1024), ElementsAre(-1));
    for (unsigned packer = 0; packer < 4; ++packer) {
        EXPECT_EQ(state.tdma.packers[packer].last_size(0), 64);
        EXPECT_EQ(state.tdma.packers[packer].total_size[0], packer == 1 ? 65 : 64);
        EXPECT_EQ(state.tdma.packers[packer].queue.size(), packer == 2 ? 1 : 0);
    }
    EXPECT_THAT(findings, IsEmpty());
}

TEST_F(FourPackers, AnEmptyMaskMeansPackerZeroAndAMixedOneIsUndefined) {
    run(op::Pacr{.last = 1});
    EXPECT_THAT(floats(2, 255), ElementsAre(256, -1));
    run(op::Pacr{.last = 1, .packers = 0b1100});
    EXPECT_THAT(floats(2, 511), ElementsAre(-1, 513));
    EXPECT_THAT(findings, IsEmpty());
    run(op::Pacr{.last = 1, .packers = 0b0110});
    EXPECT_THAT(findings, ElementsAre(Rule::PackerMask));
}

TEST_F(FourPackers, ARunCanOutgrowTheQueue) {
    take(0, 4000);
    issue(op::Pacr{.packers = 1});
    take(4000, 100);
    run(op::Pacr{.last = 1, .packers = 1});
    EXPECT_EQ(floats(4100), ramp(4100));
}

// The expected datums come from stepping through the pages' model one datum at a time.
TEST_F(FourPackers, AnyRunsAreMaskedAndDownsampledDatumByDatum) {
    std::mt19937 random(81);
    std::array<unsigned, 2> position{};  // X and Y
    set(PACK_COUNTERS_SEC_pack_reads_per_xy_plane[0], 5);
    for (int tile = 0; tile < 200; ++tile) {
        const std::array<uint32_t, 2> masks{uint16_t(random()), uint16_t(random())};
        const uint32_t mapping = random() & 0x55555555;
        const uint32_t downsampling = tile % 2 == 0 ? 0xffff : uint16_t(random()) | 0x100;
        set(PCK_EDGE_OFFSET_SEC_mask[0], masks[0]);
        set(PCK_EDGE_OFFSET_SEC_mask[1], masks[1]);
        set(TILE_ROW_SET_MAPPING_row_set_mapping[0][0].part({0, 0, 32}), mapping);
        set(THCON_SEC_REG1_Downsample_mask[0], downsampling);
        std::vector<float> expected;
        for (int pacr = 0; pacr < 3; ++pacr) {
            const unsigned first = random() % 500;
            const unsigned count = 1 + random() % 120;
            take(first, count);
            issue(op::Pacr{.packers = 1});
            for (unsigned index = 0; index < count; ++index) {
                const bool passes = (masks[mapping >> 2 * position[1] & 3] >> (first + index) % 16 & 1) != 0;
                if ((downsampling >> index % 16 & 1) != 0) {
                    expected.push_back(passes ? static_cast<float>(first + index + 1) : 0);
                }
                position[0] = (position[0] + 1) % 16;
                position[1] = (position[1] + (position[0] == 0 ? 1 : 0)) % 5;
            }
        }
        run(op::Pacr{.flush = 1, .packers = kAll});
        expected.resize((expected.size() + 3) / 4 * 4);
        ASSERT_EQ(floats(expected.size()), expected) << "tile " << tile;
    }
}

TEST_F(FourPackers, TheMaskPositionOutlastsATile) {
    take(0, 16);
    run(op::Pacr{.last = 1, .packers = 1});
    EXPECT_THAT(findings, IsEmpty());
    mask_as_for_a_column_reduce();
    take(0, 256);
    run(op::Pacr{.last = 1, .packers = 0b11});
    EXPECT_THAT(floats(240), Each(0));
    EXPECT_EQ(floats(32, 240), ramp(32, 241)) << "packer 0's last row passes, and packer 1's first";
    EXPECT_THAT(findings, ElementsAre(Rule::PackPosition));
}

TEST_F(FourPackers, ATransposedPositionCountsFacesFirst) {
    mask_as_for_a_column_reduce();
    set(PACK_COUNTERS_SEC_pack_yz_transposed[0], 1);
    set(PACK_COUNTERS_SEC_pack_reads_per_xy_plane[0], 2);
    run(op::Pacr{.last = 1});
    EXPECT_THAT(floats(2, 31), ElementsAre(32, 0));
}

TEST_F(FourPackers, BlocksTakeSixteenDatumsFromWhereverTheyCome) {
    use_formats(Float32, Bfp8_b);
    set(THCON_SEC_REG1_Exp_section_size[0], 1);
    take(3, 10);
    issue(op::Pacr{});
    take(28, 9);
    issue(op::Pacr{});
    take(0, 2);
    run(op::Pacr{.zero_write = 1, .last = 1});
    EXPECT_THAT(get<uint8_t>(kTile, 3), ElementsAre(127 + 5, 127 + 5, 0));
    std::vector<uint8_t> halves{8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 58, 60, 62, 64, 66, 68, 70, 72, 74};
    halves.resize(32);
    EXPECT_EQ(get<uint8_t>(kTile + 16, 32), halves);
    EXPECT_EQ(state.tdma.packers[0].last_size(0), 3);
    EXPECT_THAT(findings, IsEmpty());
}

TEST_F(FourPackers, AddressesTakeTheNamedCountersAndTheOffsetAndWrap) {
    take(16, 4, 2);
    state.adc[2][kPackerCounters][1].y.set(3);
    set(PCK0_ADDR_CTRL_XY_REG_1_Ystride, 13);  // 39 words, of which only multiples of 16 count
    set(THCON_SEC_REG1_Addr_cnt_context[0], 2);
    set(THCON_SEC_REG1_Add_l1_dest_addr_offset[0], 1);
    set(THCON_SEC_REG1_L1_Dest_addr[0], kTile / 16 - 1);
    set(ADDR_MOD_PACK_SEC_YsrcIncr[0], 1);
    state.tdma.packers[0].address_offset = 5;
    run(op::Pacr{.override_thread = 1, .last = 1});
    EXPECT_EQ(floats(4, 4 * 37), ramp(4, 17));
    set(THCON_SEC_REG9_Pack_0_2_limit_address[0], kTile / 32 + 10);
    set(THCON_SEC_REG9_Pack_0_2_fifo_size[0], 10);
    run(op::Pacr{.override_thread = 1, .last = 1});
    EXPECT_EQ(floats(4, 4 * 17), ramp(4, 33));
    EXPECT_EQ(state.adc[0][kPackerCounters][0].y.value, 0);
}

TEST_F(FourPackers, OnlyPackerZeroReadsL1) {
    put(0x40000, ramp(64, 1000));
    set_each(THCON_SEC_REG1_Source_interface_selection, 1);
    set_each(THCON_SEC_REG1_L1_source_addr, 1);
    take(3, 40);
    run(op::Pacr{.last = 1, .packers = 0b11});
    EXPECT_EQ(floats(40), ramp(40, 1003));
    EXPECT_EQ(floats(40, 256), ramp(40, 260));
}

TEST_F(FourPackers, CompressionRowsEndWithEachPacrUnlessItConcatenates) {
    set(THCON_SEC_REG1_All_pack_disable_zero_compress_ovrd[0], 1);
    set(THCON_SEC_REG1_All_pack_disable_zero_compress[0], 0b1110);
    set(THCON_SEC_REG1_Row_start_section_size[0], 1);
    take(0, 80);
    issue(op::Pacr{.concat = 1});
    take(0, 3);
    issue(op::Pacr{});
    take(0, 10);
    issue(op::Pacr{.zero_write = 1});
    run(op::Pacr{.flush = 1, .last = 1});
    EXPECT_THAT(get<uint16_t>(kTile, 4), ElementsAre(0, 83, 85, 0));
    EXPECT_EQ(floats(32, 4), ramp(32));
    EXPECT_EQ(state.tdma.packers[0].last.zero_rows, 0b10);
}

TEST_F(FourPackers, ARegisterWriteFlushesAndScalesItsValue) {
    RecordedRegisters page(state, 0xffb45000);
    state.tdma.pack_register_addresses = 1 << 22 | 10 << 10;
    state.tdma.pack_value_scales[0] = 7;
    take(0, 3);
    issue(op::Pacr{});
    run(op::PacrSetreg{.push = 1, .address_select = 1, .stream = 5, .flush = 1, .value = 3, .packers = kAll});
    EXPECT_THAT(floats(5), ElementsAre(1, 2, 3, 0, -1));
    EXPECT_THAT(page.stores, ElementsAre(testing::Pair(0xffb45028, 21 << 12 | 3)));
}

TEST_F(FourPackers, EachHasItsOwnHistogram) {
    set(ENABLE_ACC_STATS_Enable, 1);
    take(0, 16);
    run(op::Pacr{.last = 1, .packers = 0b1100});
    EXPECT_THAT(state.packed_exponents[0].histogram, Each(0));
    EXPECT_EQ(state.packed_exponents[2].histogram[(127 + 9) % 32], 16);
    EXPECT_EQ(state.packed_exponents[3].histogram[(127 + 9) % 32], 16);
}

TEST_F(FourPackers, IntegerSumsSaturateWithoutStickingAndBytesCannotBeAdded) {
    use_formats(Int32, Int32);
    set(THCON_SEC_REG1_Pack_L1_Acc[0], 1);
    const std::array<uint32_t, 6> terms{0x80000001, 2, 0xc0000000, 0x80000002, 5, 0x80000009};
    for (unsigned index = 0; index < terms.size(); ++index) {
        set_datum(index, terms[index]);
    }
    put<uint32_t>(kTile, {0x7fffffff, 0x7ffffffe, 0xc0000000, 0xffffffff, 0x80000005, 4});
    run(op::Pacr{.last = 1});
    EXPECT_THAT(get<uint32_t>(kTile, 6), ElementsAre(0x7ffffffe, 0x7fffffff, 0, 0xffffffff, 0, 0x80000005));
    use_formats(Int8, Int8);
    run(op::Pacr{.last = 1});
    EXPECT_THAT(findings, ElementsAre(Rule::PackAccumulateFormat));
}

TEST_F(FourPackers, TheMinimumReluKeepsAnEqualFloat16InHalfOfTheColumns) {
    use_formats(Float16, Float16);
    set(PCK_DEST_RD_CTRL_Read_32b_data, 0);
    set(STACC_RELU_ApplyRelu, 2);
    set(STACC_RELU_ReluThreshold, 0x3c01);
    state.dst.rows[0].fill(fp16_cell(0x3c01));
    run(op::Pacr{.last = 1});
    for (unsigned column = 0; column < kColumns; ++column) {
        EXPECT_EQ(get<uint16_t>(kTile, 16)[column], column % 8 < 4 ? 0x3c01 : 0);
    }
}

TEST_F(FourPackers, APacrKeepsTheSettingsThatItStartedWithAndFreesItsThread) {
    issue(op::Pacr{.last = 1, .packers = kAll});
    EXPECT_EQ(now, 1);
    use_formats(Float16_b, Float16_b);
    wait_for(state.busy.packer);
    EXPECT_EQ(floats(1024), ramp(1024));
}

TEST_F(FourPackers, EachWritesSixteenBytesACycleOrAddsThemInTwo) {
    const auto cycles_of = [&](uint32_t packers) {
        run(op::Pacr{.flush = 1, .packers = kAll});
        issue(op::Pacr{.packers = packers});
        const Cycle start = now;
        issue(op::Pacr{.packers = packers});
        return now - start;
    };
    EXPECT_EQ(cycles_of(kAll), 64);
    EXPECT_EQ(cycles_of(1), 64);
    use_formats(Float16_b, Float16_b);
    EXPECT_EQ(cycles_of(kAll), 32);
    set_each(THCON_SEC_REG1_Pack_L1_Acc, 1);
    EXPECT_EQ(cycles_of(kAll), 64);
}

}  // namespace
}  // namespace tilesim::test
