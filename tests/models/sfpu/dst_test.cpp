// SFPLOAD and SFPSTORE.
#include <bit>
#include <cmath>

#include "tests/models/sfpu/vector_bench.h"

namespace tilesim::test {
namespace {

using sfpu::DstFormat;
using sfpu::kAllLanes;
using sfpu::LaneOption;

class DstAccess : public OnEachTarget {
protected:
    // The cell that a lane meets, in four rows that start at a physical one.
    uint16_t& cell(unsigned first_row, unsigned lane, unsigned odd = 0) {
        return state.dst.rows[first_row + lane / 8][lane % 8 * 2 + odd];
    }
    void scramble_dst(unsigned rows) {
        for (unsigned row = 0; row < rows; ++row) {
            std::ranges::generate(state.dst.rows[row], [&] { return below(8) == 0 ? below(2) * 0x7fff : random(); });
        }
    }
};

TEST_P(DstAccess, EveryFormatLoads) {
    for (uint32_t round = 0; round < 15 * 20; ++round) {
        const uint32_t format = 1 + round % 15;
        const unsigned odd = below(2);
        scramble();
        scramble_dst(32);
        const Lanes old = lregs[2];
        const LaneMask enabled = format == 10 ? kAllLanes : vector.enabled();
        run(op::Sfpload{.vd = 2, .mode = format, .dst_row = 12 + 2 * odd});
        const auto expected = [&](unsigned lane) {
            const uint32_t x = cell(12, lane, odd);
            const uint32_t sign = x / 0x8000 << 31;
            const uint32_t ten = x / 32 % 1024;
            const uint32_t wide = float_bits(cell(20, lane, odd), cell(28, lane, odd));
            const uint32_t fp16 = sign + (x % 32 == 0 ? ten << 13 : bits_of(std::ldexp(1024 + ten, x % 32 - 25)));
            const std::array<uint32_t, 16> by_format = {0,
                                                        fp16,
                                                        float_bits(x, 0),
                                                        wide,
                                                        wide,
                                                        sign + ten % 256,
                                                        x,
                                                        x << 16,
                                                        sign + x % 0x8000,
                                                        x,
                                                        wide,
                                                        0,
                                                        wide,
                                                        sign + ten,
                                                        old[lane] / 0x10000 * 0x10000 + x,
                                                        x * 0x10000 + old[lane] % 0x10000};
            return bit(enabled, lane) != 0 ? by_format[format] : old[lane];
        };
        ASSERT_EQ(lregs[2], lanes_of(expected)) << format;
    }
    run(op::Sfpencc{});
    set_option(LaneOption::Fp16Infinity);
    cell(0, 0) = 0xffff;
    run(op::Sfpload{.mode = mode_of(DstFormat::Fp16)});
    EXPECT_EQ(lregs[0][0], 0xff800000);
}

TEST_P(DstAccess, EveryFormatStores) {
    for (uint32_t round = 0; round < 15 * 20; ++round) {
        const uint32_t format = 1 + round % 15;
        const unsigned odd = below(2);
        scramble();
        scramble_dst(32);
        const auto before = state.dst.rows;
        run(op::Sfpstore{.vd = 2, .mode = format, .dst_row = 12 + 2 * odd});
        const auto stored = std::exchange(state.dst.rows, before);
        for (unsigned lane = 0; lane < kLanes; ++lane) {
            const uint32_t v = lregs[2][lane];
            const uint32_t sign = v / kSign * 0x8000;
            const uint32_t normal = std::fpclassify(value_of(v)) == FP_SUBNORMAL ? v & kSign : v;
            const float size = std::abs(value_of(v));
            const uint32_t fp16 = size < 0x1p-14F ? 0 : size < 0x1p17F ? fp16_bits(bits_of(size * 0x1p-112F)) : 0x7fff;
            const uint32_t int8 = fp16_cell(sign + 0x4000 + v % 1024);
            const auto wide = [](uint32_t x) { return high_cell(x) * 0x10000 + x % 0x10000; };
            const std::array<uint32_t, 16> by_format = {0,
                                                        fp16_cell(sign + fp16),
                                                        high_cell(normal),
                                                        wide(normal),
                                                        wide(v),
                                                        int8,
                                                        v,
                                                        v,
                                                        sign + v % 0x8000,
                                                        std::rotl(v, 16),
                                                        wide(v),
                                                        0,
                                                        wide(v),
                                                        int8,
                                                        v,
                                                        v >> 16};
            if (bit(vector.enabled(), lane) == 0 && format != 10) {
                continue;
            }
            if (std::ranges::count(std::array<uint32_t, 6>{3, 4, 7, 9, 10, 12}, format) != 0) {
                cell(20, lane, odd) = by_format[format] >> 16;
                cell(28, lane, odd) = by_format[format];
            } else {
                cell(12, lane, odd) = by_format[format];
            }
        }
        ASSERT_TRUE(stored == state.dst.rows) << format;
    }
}

TEST_P(DstAccess, TheDefaultFormatFollowsTheConfiguration) {
    const auto stored = [&] {
        run(op::Sfpstore{.vd = 8});
        return std::pair<unsigned, unsigned>{cell(0, 0), cell(8, 0)};
    };
    EXPECT_EQ(stored(), std::pair(0x567eU, 0U));
    set(cfg::ALU_FORMAT_SPEC_REG1_SrcB, DataFormat::Bfp8);
    EXPECT_EQ(stored(), std::pair(0x564eU, 0U));
    set(cfg::SFPU_DEST_FMT_Enable, 1);
    EXPECT_EQ(stored(), std::pair(0x567eU, 0U));
    set(cfg::ALU_ACC_CTRL_SFPU_Fp32_enabled, 1);
    EXPECT_EQ(stored(), std::pair(0x567eU, 0x594bU));
}

TEST_P(DstAccess, AddressesAddUpAndTheStackHasItsOwn) {
    constexpr uint32_t kRaw = mode_of(DstFormat::UInt16);
    set(cfg::DEST_TARGET_REG_CFG_MATH_Offset, 1000);
    set(cfg::DEST_REGW_BASE_Base, 20);
    set(cfg::ADDR_MOD_DST_SEC_DestIncr[5], 2);
    set(cfg::ADDR_MOD_DST_SEC_FidelityIncr[5], 1);
    run(op::Sfpstore{15, kRaw, 5, 44}, op::Sfpstore{8, kRaw, 0, 44});  // the first is a template, yet steps
    EXPECT_THAT((std::array{cell(40, 31), cell(40, 31, 1)}), ElementsAre(0, 0x594b));
    EXPECT_EQ(state.rwc[0].fidelity_phase, 0);

    set_option(LaneOption::TrackIndices);
    set_option(LaneOption::CaptureIndices);
    run(op::Sfpload{1, kRaw, 0, 44});
    EXPECT_EQ(lregs[5], lanes_of([](unsigned lane) { return (40 + lane / 8) * 16 + lane % 8 * 2 + 1; }));

    constexpr uint32_t kStack = mode_of(DstFormat::Stack);
    set(cfg::SFPU_STACK_Incr, 4);
    set(cfg::DEST_SP_BASE_Base, 88);
    vector.predicate.flags = 0;
    run(op::Sfpstore{10, kStack}, op::Sfpstore{11, kStack}, op::Sfpload{6, kStack}, op::Sfpload{7, kStack});
    EXPECT_EQ(lregs[6], all(-1.0F));
    EXPECT_EQ(lregs[7], all(1.0F));
    EXPECT_EQ(cell(132, 0, 1), high_cell(bits_of(-1)));  // row 68 of the 32-bit view
}

TEST_P(DstAccess, LaneOptionsBlockAndRedirectDstAccess) {
    constexpr uint32_t kRaw = mode_of(DstFormat::UInt16);
    lregs[1] = all(7U);
    lregs[0] = {{0x10, 0x80, 0x20, 0x40}};
    cell(0, 3, 1) = 9;
    run(op::Sfpconfig{.vd = 15}, op::Sfpstore{1, kRaw}, op::Sfpload{2, kRaw});
    EXPECT_THAT(std::span(state.dst.rows[2].data(), 6), ElementsAre(0, 0, 0, 7, 7, 0));
    EXPECT_THAT(std::span(lregs[2].data(), 5), ElementsAre(0, 0, 0, 9, 7));
}

TEST_P(DstAccess, UndefinedRowsLoadAsZeroUntilAStoreBringsThemBack) {
    constexpr uint32_t kRaw = mode_of(DstFormat::UInt16);
    state.dst.rows[1].fill(5);
    state.dst.valid[1] = false;
    run(op::Sfpload{0, kRaw}, op::Sfpstore{9, kRaw, 0, 2}, op::Sfpload{1, kRaw});
    EXPECT_EQ(lregs[0][8], 0);
    EXPECT_EQ(lregs[1][8], 5);
    EXPECT_THAT(findings, ElementsAre(Rule::LoadOfUndefinedRow));

    state.debug_features = TensixState::kNarrowDstIsHighHalf;
    run(op::Sfpstore{10, mode_of(DstFormat::Bf16), 0, 8}, op::Sfpload{2, mode_of(DstFormat::Fp32), 0, 8});
    EXPECT_EQ(lregs[2], all(1.0F));
    EXPECT_EQ(findings.back(), Rule::UnspecifiedLowHalf);
}

INSTANTIATE_TEST_SUITE_P(Targets, DstAccess, testing::ValuesIn(vector_targets()), target_name);

}  // namespace
}  // namespace tilesim::test
