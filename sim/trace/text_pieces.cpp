// Numbers are the bulk of a trace, and these tables are several times faster than a format call.
#include "sim/trace/text_pieces.h"

namespace tilesim {

namespace {

constexpr auto kHexPairs = digit_table<16, 2, 256>();

}  // namespace

char* write_piece(char* next, uint64_t number) {
    const std::string_view digits = three_digits(number % 1000);
    if (number >= 1000) {
        return write_piece(write_piece(next, number / 1000), digits);
    }
    *next = digits[0];
    next += number >= 100 ? 1 : 0;
    *next = digits[1];
    next += number >= 10 ? 1 : 0;
    *next = digits[2];
    return next + 1;
}

template <typename Word, size_t kCount>
char* HexWords<Word, kCount>::write(char* next) const {
#pragma GCC unroll 16
    for (const Word word : words) {
        for (int shift = 8 * sizeof(Word) - 8; shift >= 0; shift -= 8, next += 2) {
            std::memcpy(next, kHexPairs[word >> shift & 255].data(), 2);
        }
        *next++ = ',';
    }
    return next - 1;
}
template struct HexWords<uint16_t, 16>;
template struct HexWords<uint32_t, 32>;

}  // namespace tilesim
