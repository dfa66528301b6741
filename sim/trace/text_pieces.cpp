// Numbers are the bulk of a trace, and these tables are several times faster than a format call.
#include "sim/trace/text_pieces.h"

namespace tilesim {

namespace {

constexpr auto kHexPairs = digit_table<16, 2, 256>();

}  // namespace

char* write_thousands(char* next, uint64_t number) {
    return write_pieces(next, number / 1000, three_digits(number % 1000));
}

template <typename Word, size_t kCount>
char* HexWords<Word, kCount>::write(char* next) const {
    // Most of the rows that a kernel writes are cleared ones.
    static constexpr auto kZeros = [] {
        std::array<char, kMostBytes> text{};
        for (size_t index = 0; index < text.size(); ++index) {
            text[index] = (index + 1) % (kMostBytes / kCount) == 0 ? ',' : '0';
        }
        return text;
    }();
    if (constexpr std::array<Word, kCount> kNone{}; std::memcmp(&words, &kNone, sizeof(words)) == 0) {
        return write_piece(next, {kZeros.data(), kZeros.size()}) - 1;
    }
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
