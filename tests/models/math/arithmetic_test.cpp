#include <hwy/targets.h>

#include <random>

#include "tests/models/math/matrix_bench.h"
#include "tests/models/math/reference_arithmetic.h"

namespace tilesim::test {
namespace {

using reference::Scaled;

// Random operands through each instruction, on each vector target of the host.
class Arithmetic : public MatrixBench, public testing::WithParamInterface<int64_t> {
protected:
    static constexpr unsigned kRounds = 400;

    void SetUp() override { hwy::SetSupportedTargetsForTest(GetParam()); }
    void TearDown() override { hwy::SetSupportedTargetsForTest(0); }

    unsigned below(unsigned limit) { return random_() % limit; }

    // Datums near one exponent, rich in ties, cancellations, carries, zeros, denormals, infinities and NaN.
    uint32_t datum(int centre, int spread) {
        constexpr uint32_t kMantissas[] = {0, 0x7fffff, 0x400000, 0x10000, 0x2000, 0x7f8000, 1};
        const int exponent =
            below(16) == 0 && !extreme_ ? 0 : std::clamp<int>(centre + below(2 * spread + 1) - spread, 0, 255);
        const uint32_t mantissa = below(3) == 0 ? kMantissas[below(std::size(kMantissas))] : below(1 << 23);
        return extreme_ ? centre << 23 | 0x7fffff : below(2) << 31 | exponent << 23 | mantissa;
    }

    // Fills the operands, and gives Dst values about as large as the results that will join them.
    void randomise(bool products) {
        constexpr int kCentres[] = {127, 127, 127, 120, 64, 63, 191, 1, 6, 254};
        constexpr int kSpreads[] = {0, 1, 3, 8, 20, 130};
        const int centre_a = kCentres[below(std::size(kCentres))];
        const int centre_b = products && below(2) == 0 ? 127 : centre_a;
        const int spread = kSpreads[below(std::size(kSpreads))];
        const int centre_dst = std::clamp(products ? centre_a + centre_b - 127 : centre_a, 0, 255);
        extreme_ = below(20) == 0;  // the largest sums that the lanes can meet
        wide_ = below(2) == 0;
        phase_ = products ? below(4) : 0;
        use_fp32(wide_);
        set(cfg::FIDELITY_BASE_Phase, phase_);
        a().tag = below(2) == 0 ? DataFormat::Tf32 : DataFormat::Float16_b;
        for (unsigned row = 0; row < 16; ++row) {
            state.dst.valid[row] = below(8) != 0;
            for (unsigned column = 0; column < kColumns; ++column) {
                put_datum(a().rows[row], column, datum(centre_a, spread));
                put_datum(b().rows[row], column, datum(centre_b, spread));
                state.dst.rows[row][column] = row < 8 ? high_cell(datum(centre_dst, spread)) : datum(0, 0);
            }
        }
        before_ = state.dst;
    }

    uint32_t at(const Dst& dst, unsigned row, unsigned column) const {
        return dst.valid[row] ? float_bits(dst.rows[row][column], wide_ ? dst.rows[row + 8][column] : 0) : 0;
    }
    uint32_t old(unsigned row, unsigned column) const { return at(before_, row, column); }
    uint32_t src_a(unsigned row, unsigned column) { return float_bits(a().rows[row], column); }
    uint32_t src_b(unsigned row, unsigned column, unsigned broadcast = 0) {
        return float_bits(b().rows[broadcast / 2 != 0 ? 0 : row], broadcast % 2 != 0 ? 0 : column);
    }

    // The first `rows` rows hold what `expected` gives, and the rest of the block is untouched.
    testing::AssertionResult holds(unsigned rows, const std::function<uint32_t(unsigned, unsigned)>& expected) {
        for (unsigned row = 0; row < 8; ++row) {
            for (unsigned column = 0; column < kColumns; ++column) {
                const uint32_t want = row < rows ? expected(row, column) : old(row, column);
                if (const uint32_t got = at(state.dst, row, column); got != want) {
                    return testing::AssertionFailure()
                           << "row " << row << ", column " << column << ", phase " << phase_ << ", wide " << wide_
                           << ": bits " << got << " instead of " << want;
                }
            }
        }
        return testing::AssertionSuccess();
    }

    uint32_t dot_product(unsigned b_row, unsigned row, unsigned column) {
        std::array<Scaled, 16> products;
        for (unsigned k = 0; k < products.size(); ++k) {
            products[k] = reference::product(src_a(k, column), src_b(b_row, k), phase_);
        }
        const std::span all(products);
        return reference::accumulate({reference::lane(all.first(8)), reference::lane(all.last(8))}, old(row, column),
                                     wide_);
    }

    bool wide_ = false;
    unsigned phase_ = 0;
    Dst before_;

private:
    std::mt19937 random_{533};
    bool extreme_ = false;
};

TEST_P(Arithmetic, MatrixProductsMatchTheReference) {
    const auto product = [&](unsigned row, unsigned column) { return dot_product(row, row, column); };
    for (unsigned round = 0; round < kRounds; ++round) {
        randomise(true);
        if (round % 4 == 0) {
            issue(op::Gapool{.mode = kWholeFace});
        } else if (round % 4 == 1) {
            issue(op::Dotpv{.accumulate = 1});
        } else {
            issue(op::Mvmul{});
        }
        ASSERT_TRUE(holds(round % 4 == 0 ? 4 : 8, product)) << "round " << round;
    }
}

TEST_P(Arithmetic, ABroadcastProductGoesToEveryOtherRow) {
    state.rwc[0].src_b.set(3);
    for (unsigned round = 0; round < 8; ++round) {
        randomise(true);
        issue(op::Mvmul{.mode = 1, .dst_row = round});
        ASSERT_TRUE(holds(8, [&](unsigned row, unsigned column) {
            return row % 2 == round % 2 ? dot_product(3, row, column) : old(row, column);
        }));
    }
}

TEST_P(Arithmetic, ElementProductsMatchTheReference) {
    for (unsigned round = 0; round < kRounds; ++round) {
        randomise(true);
        const unsigned broadcast = below(4);
        issue(op::Elwmul{.broadcast = broadcast});
        ASSERT_TRUE(holds(8,
                          [&](unsigned row, unsigned column) {
                              const Scaled product =
                                  reference::product(src_a(row, column), src_b(row, column, broadcast), phase_);
                              return reference::accumulate({reference::lane({&product, 1})}, old(row, column), wide_);
                          }))
            << "round " << round;
    }
}

TEST_P(Arithmetic, SumsAndDifferencesMatchTheReference) {
    for (unsigned round = 0; round < kRounds; ++round) {
        randomise(false);
        const unsigned broadcast = below(4);
        const unsigned accumulate = below(2);
        const uint32_t negation = below(2) << 31;
        if (negation != 0) {
            issue(op::Elwsub{.accumulate = accumulate, .broadcast = broadcast});
        } else {
            issue(op::Elwadd{.accumulate = accumulate, .broadcast = broadcast});
        }
        ASSERT_TRUE(holds(8,
                          [&](unsigned row, unsigned column) {
                              const std::array terms = {reference::scaled(src_a(row, column)),
                                                        reference::scaled(src_b(row, column, broadcast) ^ negation)};
                              return reference::accumulate({reference::lane(terms)}, accumulate * old(row, column),
                                                           wide_);
                          }))
            << "round " << round;
    }
}

TEST_P(Arithmetic, MaximaMatchTheReference) {
    // GMPOOL gives a zero exponent in Dst no special meaning, and lets a scaled exponent wrap.
    const auto number = [](uint32_t bits, int scale) {
        return std::ldexp((bits >> 31 != 0 ? -1 : 1) * (1 + (bits & 0x7fffff) / 8388608.0),
                          (bits >> 23 & 0xff) + scale);
    };
    for (unsigned round = 0; round < kRounds; ++round) {
        randomise(true);
        issue(op::Gmpool{.mode = kWholeFace});
        const uint32_t dst_bits = wide_ ? 0xffffe000 : 0xffff0000;
        const uint32_t src_bits = a().tag == DataFormat::Tf32 ? 0xffffe000 : 0xffff0000;
        ASSERT_TRUE(holds(4,
                          [&](unsigned row, unsigned column) -> uint32_t {
                              double best = number((before_.valid[0] ? old(0, column) : ~0U) & dst_bits, 0);
                              for (unsigned k = 0; k < 16; ++k) {
                                  const Scaled scaler = reference::scaled(src_b(0, k));
                                  const bool zero = reference::scaled(src_a(k, column)).value == 0;
                                  if (scaler.value != 0) {
                                      best =
                                          std::max(best, zero ? 0 : number(src_a(k, column) & src_bits, scaler.scale));
                                  }
                              }
                              if (row != 0 || best == 0) {
                                  return 0;
                              }
                              const uint32_t sign_and_mantissa =
                                  bits_of(std::ldexp(best, -std::ilogb(best))) & 0x807fffff;
                              return (sign_and_mantissa | (std::ilogb(best) & 0xff) << 23) & dst_bits;
                          }))
            << "round " << round;
    }
}

TEST_P(Arithmetic, FourPhasesGiveTheExactProductOfBf16Values) {
    use_fp32();
    set(cfg::ADDR_MOD_DST_SEC_FidelityIncr[1], 1);
    fill(a(), 1.9921875F);
    fill(b(), -1.3359375F);
    for (unsigned phase = 0; phase < 4; ++phase) {
        issue(op::Mvmul{.addr_mod = 1});
    }
    EXPECT_EQ(value_of(wide(7, 15)), 16 * 1.9921875F * -1.3359375F);
    EXPECT_THAT(findings, IsEmpty());
}

TEST_P(Arithmetic, MovesKeepEachDatumsPlace) {
    randomise(false);
    use_fp32();
    set(cfg::ALU_ACC_CTRL_Zero_Flag_disabled_src, 1);
    wide_ = true;
    issue(op::Mova2d{.src_row = 9, .mode = kBlock, .dst_row = 3});
    EXPECT_TRUE(holds(8, [&](unsigned row, unsigned column) { return src_a(8 + row, column); }));
    for (const unsigned mode : {0, 1, 2, 3, 4, 5}) {
        before_ = state.dst;
        issue(op::Movb2d{.mode = mode});
        constexpr unsigned kRows[] = {1, 8, 4};
        EXPECT_TRUE(
            holds(kRows[mode / 2], [&](unsigned row, unsigned column) { return src_b(row, column, mode % 4); }));
    }
    issue(op::Movb2a{.src_a_row = 20, .mode = kBlock, .src_b_row = 6});
    EXPECT_TRUE(std::equal(&a().rows[20], &a().rows[24], &b().rows[4]));

    std::copy_n(a().rows.begin(), 16, &b().rows[16]);
    issue(op::Trnspsrcb{});
    for (unsigned i = 0; i < 16 * kColumns; ++i) {
        ASSERT_EQ(src_b(16 + i / kColumns, i % kColumns), src_a(i % kColumns, i / kColumns));
    }
}

INSTANTIATE_TEST_SUITE_P(Targets, Arithmetic, testing::ValuesIn(hwy::SupportedAndGeneratedTargets()),
                         [](const auto& info) { return hwy::TargetName(info.param); });

}  // namespace
}  // namespace tilesim::test
