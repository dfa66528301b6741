// Where Wormhole's vector unit differs. Expected values are worked out by hand from the ISA documentation.
#include "tests/models/sfpu/vector_bench.h"

namespace tilesim::test {
namespace {

using sfpu::DstFormat;

class WormholeVector : public OnEachTarget {
protected:
    WormholeVector() : OnEachTarget(wormhole()) {}

    uint32_t multiply_add(uint32_t a, uint32_t b, uint32_t c) {
        lregs[0] = all(a);
        lregs[1] = all(b);
        lregs[2] = all(c);
        run(op::Sfpmad{.va = 0, .vb = 1, .vc = 2, .vd = 3}, op::Sfpnop{});
        return lregs[3][0];
    }
    uint32_t through_dst(uint32_t value, DstFormat stored, DstFormat loaded) {
        lregs[0] = all(value);
        run(op::Sfpstore{.vd = 0, .mode = mode_of(stored)}, op::Sfpload{.vd = 1, .mode = mode_of(loaded)});
        return lregs[1][0];
    }
};
INSTANTIATE_TEST_SUITE_P(, WormholeVector, testing::ValuesIn(vector_targets()), target_name);

TEST_P(WormholeVector, NothingStallsForAProduct) {
    lregs[0] = all(3.0F);
    EXPECT_EQ(run(op::Sfpmul{.va = 0, .vb = 0, .vc = 9, .vd = 0}, op::Sfpmov{.vc = 0, .vd = 1}), 2U);
    EXPECT_EQ(lregs[0], all(9.0F));
    EXPECT_EQ(lregs[1], all(3.0F));
    EXPECT_THAT(findings, ElementsAre(Rule::StaleVectorOperand));
}

TEST_P(WormholeVector, AMultiplyAddHasNoNegativeZeroAndNoOneNan) {
    EXPECT_EQ(multiply_add(kSign, bits_of(1), kSign), 0U);
    EXPECT_EQ(multiply_add(0x7f800000, kSign, bits_of(1.5F)), 0xffc00001);
    EXPECT_EQ(multiply_add(0x7f000000, 0x7f000000, 0xff800000) & 0xff800001, 0x7f800001U);
}

TEST_P(WormholeVector, ASumOfFourOrMoreLosesABit) {
    // The sum is 4 + 18 * 2^-26, which would round up. Without its bit 1 it is a tie.
    EXPECT_EQ(multiply_add(bits_of(1.5F + 0x3p-23F), bits_of(1.75F), bits_of(1.375F - 0x3p-23F)), bits_of(4));
}

// An infinite lane takes all the others off the host's floats.
TEST_P(WormholeVector, BothWaysToMultiplyAndAddAgree) {
    extremes = false;
    for (unsigned round = 0; round < 3000; ++round) {
        for (const unsigned lreg : {0, 1, 2}) {
            std::ranges::generate(lregs[lreg], [&] { return special_word(127, round % 3); });
        }
        run(op::Sfpmad{.va = 0, .vb = 1, .vc = 2, .vd = 3});
        lregs[2][0] = 0x7f800000;
        run(op::Sfpmad{.va = 0, .vb = 1, .vc = 2, .vd = 4});
        lregs[4][0] = lregs[3][0];
        ASSERT_EQ(lregs[3], lregs[4]);
    }
}

TEST_P(WormholeVector, LaterModesAreIgnoredAndReported) {
    lregs[0] = all(0x80000000);
    run(op::Sfpshft{.immediate = 0xffc, .vd = 0, .mode = 3});
    EXPECT_EQ(lregs[0], all(0x08000000U));
    EXPECT_THAT(findings, ElementsAre(Rule::ReservedVectorMode));
}

TEST_P(WormholeVector, LoadsAndStoresConvertIntegers) {
    const auto minus_five = static_cast<uint32_t>(-5);
    EXPECT_EQ(through_dst(minus_five, DstFormat::Int32SignMagnitude, DstFormat::Int32), kSign | 5);
    EXPECT_EQ(through_dst(kSign | 5, DstFormat::Int32, DstFormat::Int32SignMagnitude), minus_five);
    EXPECT_EQ(through_dst(minus_five, DstFormat::Int8Wide, DstFormat::Int8), kSign | 5);
    EXPECT_EQ(through_dst(kSign | 5, DstFormat::Int8, DstFormat::Int8Wide), minus_five);
    EXPECT_EQ(through_dst(0x85, DstFormat::Int8, DstFormat::Int8), 5U);
    EXPECT_EQ(through_dst(1, DstFormat::Fp32, DstFormat::Fp32), 1U);
}

TEST_P(WormholeVector, AShiftOfLanesBringsInWhatWasLastRotated) {
    lregs[0] = lanes_of([](unsigned lane) { return 100 + lane; });
    const op::Sfpshft2 shift{.vc = 9, .vd = 2, .mode = sfpu::shuffle::kShiftLanes};
    run(op::Sfpshft2{.vc = 0, .vd = 1, .mode = sfpu::shuffle::kRotateLanes}, shift);
    EXPECT_EQ(lregs[2], lanes_of([](unsigned lane) { return lane % 8 == 0 ? 107 + lane : 0; }));
    run(op::Sfpshft2{.vc = 9, .vd = 9, .mode = sfpu::shuffle::kRotateLanes}, shift);
    EXPECT_EQ(lregs[2], all(0U));
    EXPECT_THAT(findings, ElementsAre(Rule::LaneShiftLeaks));
}

TEST_P(WormholeVector, AShuffleKeepsNothingOut) {
    const op::Sfpshft2 rotate{.vc = 0, .vd = 1, .mode = sfpu::shuffle::kRotateLanes};
    EXPECT_EQ(run(rotate, op::Sfpsetcc{.vc = 2}, rotate, op::Sfpmov{.vc = 2, .vd = 3}), 4U);
    EXPECT_THAT(findings, ElementsAre(Rule::InstructionMeetsShuffle));
}

TEST_P(WormholeVector, APeekAtAFullStackOverwritesItsBottom) {
    for (unsigned depth = 0; depth < 8; ++depth) {
        vector.predicate.flags = depth;
        run(op::Sfppushc{});
    }
    run(op::Sfppopc{.mode = 1});
    for (unsigned depth = 0; depth < 8; ++depth) {
        run(op::Sfppopc{});
    }
    EXPECT_EQ(vector.predicate.flags, 7U);
    EXPECT_THAT(findings, ElementsAre(Rule::FlagStackMisused));
}

}  // namespace
}  // namespace tilesim::test
