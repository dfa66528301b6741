#include <random>

#include "models/spec/timing.h"
#include "tests/models/packer/pack_bench.h"

namespace tilesim::test {
namespace {

using testing::ElementsAre;
using enum DataFormat;

using PackTiming = Pack;

// The figures are those of blackhole-py's sims/probes/PACK.md and its results.
TEST_F(PackTiming, RatesMatchSilicon) {
    const auto period = [&](DataFormat in, DataFormat out) {
        use_formats(in, out);
        issue_tile();
        const Cycle start = now;
        issue_tile();
        const Cycle cycles = now - start;
        finish();
        return cycles;
    };
    EXPECT_EQ(period(Float32, Float32), 34U);
    EXPECT_EQ(period(Float32, Float16_b), 34U);
    EXPECT_EQ(period(Float16_b, Float16_b), 18U);
    EXPECT_EQ(period(Float32, Bfp8_b), 35U);
    state.l1_traffic.add(now, now + 1000);
    EXPECT_NEAR(period(Float32, Float32), 41, 1);
}

// Dst.md: with two instructions between them a later write is packed, and with three it is not.
TEST_F(PackTiming, DstIsReadThreeInstructionsAfterThePacr) {
    for (const Cycle between : {2, 3}) {
        set_wide(0, 0, bits_of(1));
        issue(op::Pacr{.addr_mod = kStay, .last = 1});
        advance(between);
        set_wide(0, 0, bits_of(-1));
        finish();
        EXPECT_THAT(first_column(1), ElementsAre(between == 2 ? -1 : 1));
    }
}

TEST_F(PackTiming, APacrWaitsOnlyForItsOwnHalfOfDst) {
    state.dst_halves.hold(DstClient::Unpacker, 1, 500);
    run({.addr_mod = kStay, .last = 1});
    EXPECT_LT(now, 100U);
    state.dst_halves.hold(DstClient::Unpacker, 0, 500);
    run({.addr_mod = kStay, .last = 1});
    EXPECT_GT(now, 500U);
}

TEST_F(PackTiming, ARunOfPacrsHoldsItsHalfOfDstAndALoneOneDoesNot) {
    issue(op::Pacr{.addr_mod = kStay, .last = 1});
    EXPECT_LE(state.dst_halves.free_for(DstClient::Matrix, 0), now);
    issue_tile();
    EXPECT_GT(state.dst_halves.free_for(DstClient::Matrix, 0), now);
    EXPECT_EQ(state.dst_halves.free_for(DstClient::Matrix, 1), 0U);
}

TEST_F(PackTiming, AMaskChangedWithoutWaitingSpoilsTheEndOfTheTile) {
    issue_tile();
    set(cfg::PCK_EDGE_OFFSET_SEC_mask[0], 0);
    finish();
    const auto tile = get<float>(kTile, 1024);
    EXPECT_EQ(tile[767], 768);
    EXPECT_EQ(tile[1023], 0);
}

// The vendor's library does not wait for the packer before it sets up the next tile.
TEST_F(PackTiming, AddressesMayChangeAsSoonAsThePacrHasIssued) {
    issue(op::Pacr{.last = 1});
    set(cfg::THCON_SEC_REG1_L1_Dest_addr[0], 0);
    set(cfg::DEST_TARGET_REG_CFG_PACK_SEC_Offset[0], 64);
    finish();
    EXPECT_THAT(first_column(4), ElementsAre(1, 17, 33, 49));
}

TEST_F(PackTiming, L1ChangesInTheCycleInWhichThePackerGoesIdle) {
    issue(op::Pacr{.last = 1});
    state.write_watch.stop_on_write(kTile + 252);
    advance(state.timing.pack_read_latency);
    EXPECT_TRUE(is_untouched(kTile));
    state.scheduler.run_through(1000);
    EXPECT_FALSE(is_untouched(kTile + 252));
    EXPECT_EQ(state.scheduler.last_cycle(), state.busy.packer.idle_at(0, ActorId::Thread0));
}

TEST_F(PackTiming, AnUnfinishedFloat32TileKeepsThePackerBusy) {
    issue(op::Pacr{});
    EXPECT_EQ(finish(), kNever);
    std::vector<Wait> waits;
    unit.add_waits(waits);
    EXPECT_EQ(waits.size(), 1U);
    issue(op::Pacr{.interfaces = 0b0011});
    EXPECT_NE(finish(), kNever);
}

using PackFaults = Pack;

TEST_F(PackFaults, AWritePastL1IsDropped) {
    set(cfg::THCON_SEC_REG1_L1_Dest_addr[0], (state.l1.size() - 256) / 16 - 1);
    issue(op::Pacr{});
    run({.last = 1});
    EXPECT_EQ(get<float>(state.l1.size() - 4, 1)[0], 64);
    EXPECT_THAT(findings, ElementsAre(Rule::PackOutsideL1));
}

TEST_F(PackFaults, UndefinedInstructionsAreReported) {
    run({.flush = 1});
    EXPECT_THAT(findings, testing::IsEmpty());
    EXPECT_TRUE(is_untouched(kTile));
    run({.flush = 1});
    counters()[0].y.set(1);
    run({.addr_mod = kNextTile, .last = 1});
    run({.strided = 1, .last = 1});
    EXPECT_THAT(findings, ElementsAre(Rule::PackFlush, Rule::PackInterfaces, Rule::PackStridedLayout));
}

TEST_F(PackFaults, AMissingFeatureIsNamed) {
    set(cfg::THCON_SEC_REG1_Enable_out_fifo[0], 1);
    EXPECT_THAT([&] { issue(op::Pacr{}); }, testing::ThrowsMessage<Unmodelled>(testing::HasSubstr("FIFO")));
}

TEST_F(PackFaults, WildCountersAndAddressesStayInBounds) {
    std::mt19937 random(533);
    const auto below = [&](uint32_t limit) -> uint32_t { return random() % limit; };
    const auto before = state.dst.rows;
    for (int trial = 0; trial < 3000; ++trial) {
        constexpr DataFormat kFormats[] = {Float32, Float16, Float16_b, Bfp8_b, Lf8};
        use_formats(kFormats[below(5)], kFormats[below(5)]);
        set(cfg::THCON_SEC_REG1_Pack_L1_Acc[0], below(2));
        set(cfg::THCON_SEC_REG1_Disable_zero_compress[0], below(8) != 0);
        set(cfg::THCON_SEC_REG1_Downsample_mask[0], below(4) == 0 ? random() : 0);
        set(cfg::PCK0_ADDR_CTRL_XY_REG_1_Ystride, random());
        counters()[1].y.set(random());
        set(cfg::THCON_SEC_REG1_L1_Dest_addr[0], random());
        set(cfg::THCON_SEC_REG1_Exp_section_size[0], random());
        set(cfg::DEST_TARGET_REG_CFG_PACK_SEC_Offset[0], random());
        set(cfg::DEST_ACCESS_CFG_remap_addrs, below(2));
        counters()[0].y.set(random());
        counters()[0].w.set(random());
        const uint32_t interfaces = below(16);
        if (interfaces == 0) {
            set(cfg::THCON_SEC_REG1_Downsample_mask[0], 0);
        }
        counters()[1].x.set(below(4096) | (interfaces == 0 ? 15 : 0));
        issue(op::Pacr{.row_pad = below(8),
                       .strided = below(2),
                       .zero_write = below(2),
                       .interfaces = interfaces,
                       .last = below(2)});
    }
    issue(op::Pacr{.last = 1});
    EXPECT_NE(finish(), kNever);
    EXPECT_THAT(findings, testing::Contains(Rule::PackOutsideL1));
    EXPECT_EQ(state.dst.rows, before);
}

}  // namespace
}  // namespace tilesim::test
