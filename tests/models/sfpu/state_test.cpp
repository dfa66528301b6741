// Predication, lane configuration, movement and the random generators.
#include <cmath>

#include "tests/models/sfpu/vector_bench.h"

namespace tilesim::test {
namespace {

using sfpu::kAllLanes;
using sfpu::LaneOption;
using sfpu::Predicate;

class VectorState : public OnEachTarget {
protected:
    // The generator's output, bit by bit: each new bit is the inverted sum of those 1, 11, 31 and 32 places back.
    static uint32_t random_word(uint32_t seed, unsigned steps) {
        std::vector<uint32_t> bits;
        for (unsigned i = 0; i < 32 + steps; ++i) {
            bits.push_back(i < 32 ? bit(seed, i) : (1 + bits[i - 1] + bits[i - 11] + bits[i - 31] + bits[i - 32]) % 2);
        }
        uint32_t word = 0;
        for (unsigned i = 0; i < 32; ++i) {
            word |= bits[steps + i] << i;
        }
        return word;
    }
    void seed(uint32_t value) {
        state.config.write(0, cfg::PRNG_SEED_Seed_Val.on(Arch::Blackhole).word, value, now, Origin{});
    }
    static constexpr op::Sfpmov kDraw{.vc = 9, .vd = 1, .mode = 8};
};

TEST_P(VectorState, NestedConditionsRunLikeIfAndElse) {
    lregs[0] = lanes_of([](unsigned lane) { return lane - 8; });
    const auto put = [](uint32_t value) { return op::Sfploadi{1, 2, value}; };
    run(op::Sfppushc{}, op::Sfpsetcc{.vc = 0, .mode = 4});                                      // if x >= 0
    run(op::Sfppushc{}, op::Sfpiadd{.immediate = 0xff6, .vc = 0, .vd = 2, .mode = 1}, put(1));  //   if x < 10
    run(op::Sfpsetcc{.vc = 0, .mode = 6}, put(2), op::Sfppopc{.mode = 1});                      //     and x == 0
    run(op::Sfpiadd{.immediate = 0xff6, .vc = 0, .vd = 2, .mode = 1}, op::Sfpcompc{}, put(3), op::Sfppopc{});  // else
    run(op::Sfpcompc{}, put(4), op::Sfppopc{});                                                                // else
    EXPECT_EQ(lregs[1], lanes_of([](unsigned lane) { return lane < 8 ? 4 : lane == 8 ? 2 : lane < 18 ? 1 : 3; }));
    EXPECT_EQ(vector.enabled(), kAllLanes);
    EXPECT_THAT(findings, IsEmpty());
}

TEST_P(VectorState, InstructionsSetTheFlagsOfEnabledLanes) {
    using Test = std::function<bool(uint32_t, uint32_t)>;
    const auto order = [](uint32_t x) { return x < kSign ? int64_t{x} : -1 - int64_t{x - kSign}; };
    const std::vector<std::pair<uint32_t, Test>> cases = {
        {op::Sfpsetcc{0, 1, 0, 0}.encode(), [](auto, auto c) { return c >= kSign; }},
        {op::Sfpsetcc{0, 1, 0, 2}.encode(), [](auto, auto c) { return c != 0; }},
        {op::Sfpsetcc{1, 1, 0, 1}.encode(), [](auto, auto) { return true; }},
        {op::Sfpsetcc{1, 1, 0, 9}.encode(), [](auto, auto) { return false; }},
        {op::Sfpiadd{0, 1, 0, 10}.encode(), [](auto d, auto c) { return c - d < kSign; }},
        {op::Sfpiadd{0, 1, 0, 4}.encode(), [](auto, auto) { return true; }},
        {op::Sfpiadd{0, 1, 0, 12}.encode(), [](auto, auto) { return false; }},
        {op::Sfpiadd{0, 1, 9, 0}.encode(), [](auto, auto) { return true; }},  // with no register to write
        {op::Sfpexexp{0, 1, 0, 2}.encode(), [](auto, auto c) { return std::abs(value_of(c)) < 1; }},
        {op::Sfplz{0, 1, 1, 14}.encode(), [](auto, auto c) { return c % kSign == 0; }},
        {op::Sfpgt{0, 1, 0, 1}.encode(), [=](auto d, auto c) { return order(d) > order(c); }},
        {op::Sfple{0, 1, 0, 9}.encode(), [=](auto d, auto c) { return order(d) <= order(c); }},
    };
    for (unsigned round = 0; round < 40 * cases.size(); ++round) {
        const auto& [word, test] = cases[round % cases.size()];
        scramble();
        LaneMask expected = 0;
        for (unsigned lane = 0; lane < kLanes; ++lane) {
            expected |= (bit(vector.enabled(), lane) != 0 && test(lregs[0][lane], lregs[1][lane]) ? 1U : 0) << lane;
        }
        run_word(word);
        ASSERT_EQ(vector.predicate.flags, expected) << std::hex << word;
    }
    expect_lanewise(op::Sfpgt{0, 1, 0, 8}.encode(),
                    [=](auto d, auto c, auto) { return order(d) > order(c) ? ~0U : 0; });
}

TEST_P(VectorState, TheStackCombinesFlagsInTwelveWays) {
    // Truth tables, where the changed side has the flags 1100 and the other 1010.
    constexpr std::array<LaneMask, 12> kTables = {0xa, 0x5, 0x8, 0xe, 0x4, 0xd, 0x2, 0xb, 0x1, 0x7, 0x6, 0x9};
    run(op::Sfppushc{});
    for (uint32_t mode = 1; mode <= kTables.size(); ++mode) {
        const Predicate expected{kTables[mode - 1] * 0x11111111, 0xff};
        vector.predicate = {0xcccccccc, 0};
        vector.stack.top() = {0xaaaaaaaa, 0xff};
        run(op::Sfppopc{.mode = mode});
        EXPECT_EQ(vector.predicate, expected);
        vector.predicate = {0xaaaaaaaa, 0xff};
        vector.stack.top() = {0xcccccccc, 0};
        run(op::Sfppushc{.mode = mode});
        EXPECT_EQ(vector.stack.top(), expected);
    }
    run(op::Sfppushc{.mode = 13});
    EXPECT_EQ(vector.stack.top(), (Predicate{0x55555555, 0xff}));
    run(op::Sfppushc{.mode = 15}, op::Sfpgt{0, 9, 10, 6}, op::Sfppopc{});  // 1.0 > 0 is ored into the stack
    EXPECT_EQ(vector.predicate, (Predicate{kAllLanes, kAllLanes}));
    run(op::Sfpencc{.mode = 1}, op::Sfpsetcc{1, 0, 0, 1});
    EXPECT_EQ(vector.predicate, (Predicate{0, 0}));
    EXPECT_EQ(vector.enabled(), kAllLanes);
    EXPECT_THAT(findings, IsEmpty());
}

TEST_P(VectorState, ANinthPushOverwritesTheFirst) {
    for (LaneMask depth = 1; depth <= 9; ++depth) {
        vector.predicate.flags = depth;
        run(op::Sfppushc{});
    }
    for (const LaneMask expected : {9, 8, 7, 6, 5, 4, 3, 2, 9, 0}) {
        run(op::Sfppopc{});
        EXPECT_EQ(vector.predicate.flags, expected);
    }
    EXPECT_THAT(findings, ElementsAre(Rule::FlagStackMisused, Rule::FlagStackMisused));
}

TEST_P(VectorState, ConfigurationComesFromTheFirstRowOfLanes) {
    lregs[0] = lanes_of([](unsigned lane) { return 100 + lane; });
    vector.predicate.flags = 0x0f00fe;
    run(op::Sfpconfig{.immediate = 0x1555, .vd = 11, .mode = 8}, op::Sfpencc{});
    EXPECT_EQ(lregs[11], lanes_of([](unsigned lane) { return lane % 8 % 7 == 0 ? bits_of(-1) : 100 + lane % 8; }));
    run(op::Sfpconfig{.vd = 11, .mode = 1});
    EXPECT_EQ(lregs[11], all(-1.0F));

    // Column 1 masks its third row, and blocks the matrix unit's moves to its odd Dst column.
    lregs[0] = lanes_of([](unsigned lane) { return lane == 1 ? 0x4400 : 0; });
    run(op::Sfpconfig{.vd = 15}, op::Sfpmov{.vc = 15, .vd = 1, .mode = 8}, op::Sfpmov{.vc = 10, .vd = 2, .mode = 2});
    EXPECT_EQ(lregs[1], lanes_of([](unsigned lane) { return lane % 8 == 1 && lane != 17 ? 0x4400 : 0; }));
    EXPECT_EQ(lregs[2], all(1.0F));
    EXPECT_EQ(state.blocked_move_columns, 1 << 3);
    run(op::Sfpconfig{.immediate = 0x4000, .vd = 15, .mode = 5});
    EXPECT_EQ(state.blocked_move_columns, 0);
    EXPECT_EQ(vector.enabled(), ~(1U << 17));
}

TEST_P(VectorState, SwapsSortRowsAndCarryIndices) {
    constexpr std::array<std::string_view, 10> kMinimumRows = {"", "0123", "01", "02", "03", "0", "1", "2", "3", ""};
    set_option(LaneOption::TrackIndices);
    for (uint32_t round = 0; round < 18; ++round) {
        const uint32_t mode = 1 + round % 9;
        if (round == 9) {
            set_option(LaneOption::ReverseSwaps);
        }
        lregs[0] = lanes_of([&](unsigned) { return bits_of(below(7) - 3.5F); });
        lregs[1] = lanes_of([&](unsigned) { return bits_of(below(7) - 3.5F); });
        lregs[4] = all(0U);
        lregs[5] = all(1U);
        const sfpu::Registers before = lregs;
        run(op::Sfpswap{.vc = 1, .vd = 0, .mode = mode});
        for (unsigned lane = 0; lane < kLanes; ++lane) {
            const bool minimum = (kMinimumRows[mode].find('0' + lane / 8) != std::string_view::npos) == (round < 9);
            const float d = value_of(before[0][lane]);
            const float c = value_of(before[1][lane]);
            const uint32_t from = (d == c ? c < 0 : c < d) == minimum ? 1 : 0;
            ASSERT_THAT((std::array{lregs[0][lane], lregs[1][lane], lregs[4][lane], lregs[5][lane]}),
                        ElementsAre(before[from][lane], before[1 - from][lane], from, 1 - from));
        }
    }
}

TEST_P(VectorState, LanesMoveBetweenRowsAndColumns) {
    const auto expect_moved = [&](const auto& op, const std::function<uint32_t(unsigned, unsigned)>& source) {
        for (unsigned lreg = 0; lreg < 8; ++lreg) {
            lregs[lreg] = lanes_of([=](unsigned lane) { return 100 * lreg + lane; });
        }
        vector.predicate.flags = ~4U;
        run(op);
        for (unsigned lreg = 0; lreg < 8; ++lreg) {
            EXPECT_EQ(lregs[lreg], lanes_of([&](unsigned l) { return l == 2 ? 100 * lreg + l : source(lreg, l); }));
        }
    };
    const auto left = [](unsigned lane) { return lane / 8 * 8 + (lane + 7) % 8; };
    const auto copied = [](unsigned r, unsigned l, uint32_t last) {
        return r == 3 ? last : 100 * (r < 3 ? r + 1 : r) + l;
    };
    expect_moved(op::Sfptransp{}, [](auto r, auto l) { return 100 * (r / 4 * 4 + l / 8) + r % 4 * 8 + l % 8; });
    expect_moved(op::Sfpswap{0, 1, 0, 0}, [](auto r, auto l) { return 100 * (r < 2 ? 1 - r : r) + l; });
    expect_moved(op::Sfpshft2{0, 0, 0, 0}, [=](auto r, auto l) { return copied(r, l, 0); });
    expect_moved(op::Sfpshft2{0, 0, 0, 1}, [=](auto r, auto l) { return copied(r, l, l < 24 ? l + 8 : 0); });
    expect_moved(op::Sfpshft2{0, 1, 0, 2}, [=](auto r, auto l) { return copied(r, l, 100 + left(l)); });
    expect_moved(op::Sfpshft2{0, 5, 5, 3}, [=](auto r, auto l) { return 100 * r + (r == 5 ? left(l) : l); });
    expect_moved(op::Sfpshft2{0, 5, 6, 4}, [](auto r, auto l) {
        return r != 6 ? 100 * r + l : l % 8 == 0 ? 0 : 499 + l;
    });
}

TEST_P(VectorState, SeedsReachTheLastLaneFirstAndEveryRoundingStepsThem) {
    seed(0x1234abcd);
    idle(280 + 16);
    run(kDraw);
    EXPECT_EQ(lregs[1],
              lanes_of([](unsigned l) { return l < 30 ? random_word(0, 1) : random_word(0x1234abcd, 98 - 2 * l); }));
    EXPECT_THAT(findings, ElementsAre(Rule::SeedStillOnItsWay));

    seed(0x1234abcd);
    idle(800);
    run(op::SfpStochRnd{});
    vector.predicate.flags = 0xff;
    run(op::SfpStochRnd{}, op::Sfpencc{}, kDraw);
    EXPECT_EQ(lregs[1], lanes_of([](unsigned l) { return random_word(0x1234abcd, (l < 8 ? 100 : 99) - 2 * l); }));
    EXPECT_EQ(findings.size(), 1);
}

TEST_P(VectorState, StochasticRoundingWeighsTheFractionAgainstTheDraw) {
    seed(77);
    idle(800);
    for (unsigned steps = 98; steps < 128; steps += 3) {
        lregs[0] = lanes_of([&](unsigned) { return bits_of(1) + below(1 << 23); });
        run(op::SfpStochRnd{.rounding = 1, .vd = 1, .mode = 1}, op::SfpStochRnd{.rounding = 1, .vd = 2, .mode = 2},
            op::Sfpcast{.vd = 3, .mode = 1});
        for (unsigned lane = 0; lane < kLanes; ++lane) {
            const auto draw = [&](unsigned nth) { return random_word(77, steps + nth - 2 * lane) % (1 << 23); };
            const uint32_t x = lregs[0][lane];
            ASSERT_EQ(lregs[1][lane], (x / 0x10000 + (x % 0x10000 >= draw(0) / 128 ? 1 : 0)) * 0x10000);
            ASSERT_EQ(lregs[2][lane], x % (1 << 23) >= draw(1) ? 2 : 1);
            // As an integer it has 30 bits, of which six do not fit.
            ASSERT_EQ(lregs[3][lane], bits_of(x - x % 64) + (x % 64 * 2 > draw(2) / 1024 % 128 ? 1 : 0));
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Targets, VectorState, testing::ValuesIn(vector_targets()), target_name);

}  // namespace
}  // namespace tilesim::test
