// Where Wormhole's unpackers differ, against the ISA pages.
#include "tests/models/unpacker/unpack_bench.h"
#include "tests/support/recorded_register.h"

namespace tilesim::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class WormholeUnpack : public Unpack {
protected:
    enum Operation : uint32_t { kClear = 1, kMinusInfinity = 4, kHandOver = 7, kWaitsForOwnBank = 16 };

    WormholeUnpack() : Unpack(wormhole()) { throttle(2); }

    void throttle(uint32_t mode) {
        set(cfg::THCON_SEC_REG2_Throttle_mode[0], mode);
        set(cfg::THCON_SEC_REG2_Throttle_mode[1], mode);
    }
    static op::UnpacrNop nop(Src src, uint32_t operation) {
        return {.unpacker = static_cast<uint32_t>(src), .operation = operation};
    }
    uint16_t fp16_at(unsigned column) { return fp16_bits(float_bits(bank(Src::A).rows[0], column)); }
};

TEST_F(WormholeUnpack, TilizingTakesOneRowFromEachLine) {
    set(cfg::THCON_SEC_REG2_Tileize_mode[0], 1);
    set(cfg::THCON_SEC_REG2_Shift_amount_cntx[0][0], 12);  // 48 datums
    run(move(Src::A));
    for (unsigned index = 0; index < 256; ++index) {
        ASSERT_EQ(at(bank(Src::A), index / 16, index % 16), index / 16 * 48 + index % 16);
    }
    EXPECT_THAT(findings, IsEmpty());
}

TEST_F(WormholeUnpack, TheLargestMagnitudesAreNotPadded) {
    use_formats(DataFormat::Lf8, DataFormat::Lf8);
    put<uint8_t>(kTile, {0x7f, 0x80, 0x40});
    run(move(Src::A));
    EXPECT_EQ(fp16_at(0), 0x7f00);
    use_formats(DataFormat::Bfp8, DataFormat::Bfp8);
    set(cfg::THCON_SEC_REG2_Force_shared_exp[0], 1);
    set(cfg::UNP_FORCED_SHARED_EXP_shared_exp[0], 31);
    run(move(Src::A));
    EXPECT_THAT((std::array{fp16_at(0), fp16_at(1), fp16_at(2)}), ElementsAre(0x7ff0, 0xfc00, 0x7c00));
}

TEST_F(WormholeUnpack, OnlySrcAClearsToMinusInfinity) {
    run(move(Src::B));
    run(nop(Src::A, kClear | kMinusInfinity));
    run(nop(Src::B, kClear | kMinusInfinity));
    EXPECT_EQ(float_bits(bank(Src::A).rows[63], 15), 0xffffe000);
    EXPECT_EQ(float_bits(bank(Src::B).rows[1], 1), 0);
}

TEST_F(WormholeUnpack, AClearWaitsForTheBankThatItNamesAndAHandOverForNone) {
    run(nop(Src::B, kHandOver));
    EXPECT_NE(run(nop(Src::B, kClear | kWaitsForOwnBank)), kNever);
    EXPECT_EQ(run(nop(Src::B, kClear)), kNever);
    release(state.src[1]);
    EXPECT_NE(finish(), kNever);
    run(nop(Src::B, kHandOver));
    run(nop(Src::B, kHandOver));
    EXPECT_THAT(findings, IsEmpty());
    run(nop(Src::B, kHandOver));
    EXPECT_THAT(findings, ElementsAre(Rule::HandOverOfMatrixBank));
}

TEST_F(WormholeUnpack, AHandOverAfterAnUnpackToDstSkewsTheBanks) {
    aim_at_dst(0);
    run(move(Src::A));
    run(nop(Src::A, kClear));
    run(nop(Src::A, kHandOver));
    EXPECT_THAT(findings, ElementsAre(Rule::HandOverAfterUnpackToDst));
    EXPECT_NE(state.src[0].written_index(), state.src[0].unpacker_index);
}

TEST_F(WormholeUnpack, AHandOverRewindsTheThreadThatLastUnpacked) {
    state.src[1].unpacking_thread = 2;
    state.src[1].row_pointer = {16, 16, 16};
    state.config.set(2, cfg::SRCB_SET_Base, 3);
    run(nop(Src::B, kHandOver));
    EXPECT_THAT(state.src[1].row_pointer, ElementsAre(16, 16, 48));
}

TEST_F(WormholeUnpack, ARegisterWriteStoresItsValueOrARunningCount) {
    constexpr uint32_t kStore = 5 << 16 | 4;
    constexpr uint32_t kCount = kStore | 8;
    RecordedRegisters page(state, 0xffb05000);
    for (const uint32_t operation : {kStore | 9 << 4, kCount | 2 << 4, kCount | 3 << 4, kCount, kCount | 1 << 4}) {
        run(nop(Src::B, operation));
    }
    const auto stored = [](uint32_t value) { return testing::Pair(0xffb05000, value); };
    EXPECT_THAT(page.stores, ElementsAre(stored(9), stored(2), stored(5), stored(1)));
}

TEST_F(WormholeUnpack, RowsPastSrcAAndTheFastestThrottleAreUndefined) {
    set(cfg::THCON_SEC_REG5_Dest_cntx_address[0][0], (4 + 48) * 16);
    run(move(Src::A));
    EXPECT_THAT(findings, IsEmpty());
    unpack_at_once(512);
    run(move(Src::A));
    throttle(3);
    run(move(Src::B));
    EXPECT_THAT(findings, ElementsAre(Rule::UnpackRange, Rule::UnpackModes));
}

TEST_F(WormholeUnpack, BothShareTheirPortsExceptAtTheSlowestRate) {
    use_formats(DataFormat::Float16_b, DataFormat::Float16_b);
    // What one more face adds for each unpacker in use.
    const auto cycles_of = [&](bool both) {
        const auto time = [&](int faces) {
            const Cycle start = now;
            for (int face = 0; face < faces * (both ? 2 : 1); ++face) {
                issue(move(both && face % 2 != 0 ? Src::B : Src::A));
            }
            return finish() - start;
        };
        return time(4) - time(3);
    };
    EXPECT_EQ(cycles_of(false), 8);
    EXPECT_EQ(cycles_of(true), 16);
    throttle(1);
    EXPECT_EQ(cycles_of(false), 16);
    EXPECT_EQ(cycles_of(true), 32);
    throttle(0);
    EXPECT_EQ(cycles_of(true), 32);
}

}  // namespace
}  // namespace tilesim::test
