#include "models/state/l1_traffic.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <vector>

namespace tilesim::test {
namespace {

TEST(L1Traffic, CountsEachBusyCycleOnceWhateverTheOrderOfSpans) {
    std::mt19937 random(71);
    L1Traffic traffic;
    std::vector<bool> busy(200'000);
    for (Cycle now = 0; now < 190'000; now += random() % 400) {
        const Cycle from = now + random() % 1000;
        const Cycle until = from + random() % 200;
        traffic.add(from, until);
        std::fill(busy.begin() + from, busy.begin() + until, true);

        const uint32_t cycles = 1 + random() % 300;
        const auto expected = std::count(busy.begin() + now, busy.begin() + now + cycles, true);
        ASSERT_EQ(traffic.loss(now, cycles, 3 * cycles), 3 * expected) << now;
        ASSERT_FALSE(traffic.is_quiet_from(now) && expected != 0) << now;
    }
}

}  // namespace
}  // namespace tilesim::test
