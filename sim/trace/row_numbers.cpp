#include "sim/trace/row_numbers.h"

#include <bit>
#include <charconv>
#include <cstring>

#include "sim/trace/trace_text.h"

namespace tilesim {

namespace {

[[gnu::noinline]] NumberTexts::Text text_of(uint16_t high, uint16_t low) {
    NumberTexts::Text text;
    text.size =
        std::to_chars(text.letters.begin(), text.letters.end(), register_value(high, low)).ptr - text.letters.begin();
    return text;
}

template <typename TextOfColumn>
char* write_columns(char* next, const TextOfColumn& text_of_column) {
#pragma GCC unroll 4
    for (unsigned column = 0; column < kColumns; ++column) {
        const NumberTexts::Text& text = text_of_column(column);
        const size_t size = text.size;
        std::memcpy(next, &text, sizeof(text));
        next[size] = ',';
        next += size + 1;
    }
    return next - 1;
}

}  // namespace

inline const NumberTexts::Text& NumberTexts::of(uint16_t high) {
    // By exponent first, so that the values of one tensor lie close together.
    Text& text = narrow_[std::rotl(high, 8)];
    if (text.size == 0) [[unlikely]] {
        text = text_of(high, 0);
    }
    return text;
}

inline const NumberTexts::Text& NumberTexts::of(uint16_t high, uint16_t low) {
    return wide_.get(uint32_t{low} << 16 | high, [&] { return text_of(high, low); });
}

char* RowNumbers::write(char* next) const {
    if (same_cells(low, {})) {
        return write_columns(
            next, [&](unsigned column) -> auto& { return texts.of(high[column]); });
    }
    return write_columns(
        next, [&](unsigned column) -> auto& {
            return low[column] == 0 ? texts.of(high[column]) : texts.of(high[column], low[column]);
        });
}

}  // namespace tilesim
