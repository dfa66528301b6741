#include "sim/trace/row_numbers.h"

#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>
#include <numeric>

#include "sim/trace/text_pieces.h"
#include "sim/trace/trace_text.h"

namespace tilesim {

namespace {

using Text = NumberTexts::Text;

[[gnu::noinline]] char* write_number(char* next, float value) {
    return std::to_chars(next, next + sizeof(Text::letters), value).ptr;
}

[[gnu::noinline]] void fill(Text& text, uint16_t high, uint16_t low) {
    text.size = write_number(text.letters.data(), register_value(high, low)) - text.letters.data();
}

[[gnu::always_inline]] inline char* write_known(char* next, Text* table, uint16_t high, uint16_t low) {
    // By exponent first, so that the values of one tensor lie close together.
    Text& text = table[low >> NumberTexts::kDroppedBits << 16 | std::rotl(high, 8)];
    if (text.size == 0) [[unlikely]] {
        fill(text, high, low);
    }
    const size_t size = text.size;
    std::memcpy(next, &text, sizeof(text));
    return next + size;
}

char* write_known_row(char* next, Text* table, const Row& high, const auto& low_of) {
#pragma GCC unroll 16
    for (unsigned column = 0; column < kColumns; ++column) {
        next = write_known(next, table, high[column], low_of(column));
        *next++ = ',';
    }
    return next - 1;
}

// For the floats of one exponent: the fewest decimals that tell each from its neighbours.
struct Scale {
    unsigned decimals = 0;
    double power = 1;  // of ten, with so many zeros
    double gap = 0;    // between neighbours, times that power
};
constexpr unsigned kFirstExponent = 117;
constexpr auto kScales = [] {
    std::array<Scale, 27> scales;
    for (unsigned index = 0; index < scales.size(); ++index) {
        Scale& scale = scales[index];
        scale.gap = std::bit_cast<float>((kFirstExponent + index - 23) << 23);
        while (scale.gap < 1) {
            scale = {scale.decimals + 1, scale.power * 10, scale.gap * 10};
        }
    }
    return scales;
}();

// A value with all 24 bits seldom comes twice, and std::to_chars takes several times as long as this. It covers the
// range that the library writes with no exponent. There a float times its power of ten is exact in a double.
class PlainDecimal {
public:
    void take(float value) {
        const float size = std::abs(value);
        decimals_ = 0;
        if (std::isnan(size) || size < 1e-3F || size >= 1e5F) {
            return;
        }
        const auto nearest = [](double number) { return number + 0x1p52 - 0x1p52; };
        const Scale& scale = kScales[(std::bit_cast<uint32_t>(size) >> 23) - kFirstExponent];
        const double scaled = size * scale.power;
        const double shorter = nearest(scaled * 0.1);
        const unsigned is_shorter = 2 * std::abs(10 * shorter - scaled) < scale.gap ? 1 : 0;
        const auto digits = static_cast<uint32_t>(std::array{nearest(scaled), shorter}[is_shorter]);
        decimals_ = scale.decimals - is_shorter;
        wholes_ = 1;
        for (const float power : {1e1F, 1e2F, 1e3F, 1e4F}) {
            wholes_ += size >= power ? 1 : 0;
        }
        write_pieces(digits_.data(), "000", three_digits(digits / 1'000'000), three_digits(digits / 1000 % 1000),
                     three_digits(digits % 1000));
    }

    char* write(char* next, float value) const {
        if (decimals_ == 0) {
            return write_number(next, value);
        }
        *next = '-';
        next += std::signbit(value) ? 1 : 0;
        const char* point = digits_.data() + kDigits - decimals_;
        std::memcpy(next, point - wholes_, 8);
        next += wholes_;
        *next++ = '.';
        std::memcpy(next, point, kDigits);
        next += decimals_;
        while (next[-1] == '0') {
            --next;
        }
        return next[-1] == '.' ? next - 1 : next;
    }

private:
    static constexpr size_t kDigits = 12;

    std::array<char, 2 * kDigits> digits_;
    unsigned wholes_;
    unsigned decimals_;
};

[[gnu::noinline]] char* write_wide_row(char* next, const Row& high, const Row& low) {
    // In two passes, since digits that were stored a moment ago are slow to load again.
    std::array<PlainDecimal, kColumns> decimals;
    for (unsigned column = 0; column < kColumns; ++column) {
        decimals[column].take(register_value(high[column], low[column]));
    }
    for (unsigned column = 0; column < kColumns; ++column) {
        next = decimals[column].write(next, register_value(high[column], low[column]));
        *next++ = ',';
    }
    return next - 1;
}

}  // namespace

char* RowNumbers::write(char* next) const {
    if (same_cells(low, kZeroCells)) {
        return write_known_row(next, texts.table(), high, [](unsigned /*column*/) { return 0; });
    }
    if (std::reduce(low.begin(), low.end(), 0U, std::bit_or()) % (1U << NumberTexts::kDroppedBits) == 0) {
        return write_known_row(next, texts.table(), high, [&](unsigned column) { return low[column]; });
    }
    return write_wide_row(next, high, low);
}

}  // namespace tilesim
