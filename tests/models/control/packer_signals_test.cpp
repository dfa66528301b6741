#include <gmock/gmock.h>

#include <numeric>

#include "isa/ops.h"
#include "models/control/scalar_unit.h"
#include "tests/support/unit_bench.h"

namespace tilesim::test {
namespace {

using testing::ElementsAre;

class PackerSignals : public testing::Test, private OwnedState, public UnitBench<ScalarUnit> {
protected:
    PackerSignals() : UnitBench(owned_state) {
        std::iota(state.packed_exponents[0].histogram.begin(), state.packed_exponents[0].histogram.end(), 0);
        state.packed_exponents[0].largest_by_column[3] = 0x85;
    }

    // Gives GPRs 4 to 7, which held all ones, after a read into the high half of GPR 5.
    std::vector<uint32_t> read(uint32_t size, uint32_t source, uint32_t half = 0) {
        auto& gprs = state.gprs[0];
        gprs.fill(~0U);
        issue(
            op::Setdmareg{.value_high = size, .value_low = 8 * source + half, .from_signals = 1, .half_register = 11});
        return {&gprs[4], &gprs[8]};
    }
};

TEST_F(PackerSignals, EachSizeWritesItsOwnBits) {
    EXPECT_THAT(read(0, 6, 2), ElementsAre(~0U, 0x0504ffff, ~0U, ~0U));
    EXPECT_THAT(read(1, 6, 5), ElementsAre(~0U, 0x0b0a0908, ~0U, ~0U));
    EXPECT_THAT(read(2, 7), ElementsAre(0x13121110, 0x17161514, 0x1b1a1918, 0x1f1e1d1c));
    EXPECT_THAT(read(3, 7), ElementsAre(0xffff1110, 0xff16ffff, 0x1b1a1918, ~0U));
}

TEST_F(PackerSignals, OtherSourcesGiveTheLargestExponentOrZeros) {
    EXPECT_THAT(read(2, 9), ElementsAre(0x85, 0, 0, 0));
    EXPECT_THAT(read(2, 10), ElementsAre(0, 0, 0, 0));
    EXPECT_THROW(read(2, 0), Unmodelled);
}

}  // namespace
}  // namespace tilesim::test
