#include "sim/trace/text_pieces.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <bit>
#include <charconv>
#include <random>

#include "sim/trace/row_numbers.h"

namespace tilesim {
namespace {

TEST(TextPieces, NumbersReadAsTheLibraryWritesThem) {
    EXPECT_TRUE(rc::check([](uint64_t bits, uint8_t shift) {
        const uint64_t number = bits >> shift % 64;
        RC_ASSERT(text_of_piece(number) == std::to_string(number));
    }));
    for (const uint64_t number : {0UL, 9UL, 10UL, 99UL, 100UL, 999UL, 1000UL, 1'000'001UL, UINT64_MAX}) {
        EXPECT_EQ(text_of_piece(number), std::to_string(number));
    }
}

// The row holds the floats whose bits start at `first` and go up by `step`.
void expect_library_text(NumberTexts& texts, uint32_t first, uint32_t step) {
    Row high;
    Row low;
    std::string expected;
    for (uint32_t column = 0, bits = first; column < kColumns; ++column, bits += step) {
        high[column] = (bits >> 16 & 0x8000) | (bits >> 8 & 0x7f00) | (bits >> 23 & 0xff);
        low[column] = bits;
        std::array<char, 32> text{};
        expected.append(column == 0 ? "" : ",")
            .append(text.data(), std::to_chars(text.begin(), text.end(), std::bit_cast<float>(bits)).ptr);
    }
    EXPECT_EQ(text_of_piece(RowNumbers{texts, high, low}), expected);
}

TEST(TextPieces, RowsReadAsTheLibraryWritesThem) {
    NumberTexts texts;
    std::mt19937 random(1);
    for (unsigned round = 0; round < 20'000 && !HasFailure(); ++round) {
        const uint32_t kept = UINT32_MAX << std::array{0, 4, 13, 16}[round % 4];
        expect_library_text(texts, random() & kept, random() & kept);
    }
    for (const float edge : {0.0F, 1e-4F, 1e-3F, 1e-2F, 0.1F, 1.0F, 10.0F, 100.0F, 1e3F, 1e4F, 1e5F, 1e6F, -1e-3F}) {
        expect_library_text(texts, std::bit_cast<uint32_t>(edge) - kColumns / 2, 1);
    }
}

}  // namespace
}  // namespace tilesim
