// The packer's short ways to a row's place in Dst and in its tile.
#include <random>

#include "models/packer/dst_groups.h"
#include "models/packer/edge_masks.h"
#include "tests/models/packer/pack_bench.h"

namespace tilesim::test {
namespace {

TEST(PackPlaces, GroupsPlaceEveryRowAsItsLayoutDoes) {
    for (unsigned mode = 0; mode < 8; ++mode) {
        const DstLayout layout{(mode & 1) != 0, (mode & 2) != 0};
        const bool wide = (mode & 4) != 0;
        for (unsigned row = 0; row < 2 * Dst::kRows; ++row) {
            const DstPlace place = DstGroups::of(layout).place_of_row(row, wide);
            ASSERT_EQ(place.high, place_of(row, layout, wide).high);
            ASSERT_EQ(place.flag, place_of(row, layout, wide).flag);
        }
    }
}

TEST_F(Pack, EachInterfaceReadsItsRowOrZerosIfThatIsInvalid) {
    std::mt19937 random(533);
    for (int trial = 0; trial < 600; ++trial) {
        const uint32_t first = random() % 64;
        const uint32_t interfaces = 1 + random() % 15;
        const uint32_t valid = std::array<uint32_t, 3>{0, 0xff, static_cast<uint32_t>(random())}[trial % 3];
        std::vector<float> expected;
        for (uint32_t row = first - first % 4; row < first + 4; ++row) {
            const bool is_valid = state.dst.valid[high_row(row)] = (valid >> row % 8 & 1) != 0;
            if (row >= first && (interfaces >> (row - first) & 1) != 0) {
                expected.push_back(is_valid ? static_cast<float>(row * kColumns + 1) : 0);
            }
        }
        counters()[0].y.set(first);
        run({.addr_mod = kStay, .interfaces = interfaces, .last = 1});
        ASSERT_EQ(first_column(expected.size()), expected) << "trial " << trial;
    }
}

TEST(PackPlaces, ManyRowsAtOnceEndWhereSingleRowsDo) {
    std::mt19937 random(533);
    const auto byte = [&] { return static_cast<uint8_t>(random() % 256 >> random() % 8); };
    for (int trial = 0; trial < 2000; ++trial) {
        const uint8_t rows_per_face = byte();
        const unsigned rows = 3U * byte();
        DatumPosition at_once{static_cast<uint8_t>(byte() % kColumns), {byte(), byte()}};
        DatumPosition singly = at_once;
        at_once.advance_rows(rows, rows_per_face);
        for (unsigned row = 0; row < rows; ++row) {
            singly.advance(kColumns, rows_per_face, false);
        }
        ASSERT_EQ(std::tie(at_once.column, at_once.place.row, at_once.place.face),
                  std::tie(singly.column, singly.place.row, singly.place.face));
    }
}

}  // namespace
}  // namespace tilesim::test
