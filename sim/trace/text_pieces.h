// What lines of traces are made of. Each piece gives a bound on its size and then writes itself, so that a whole line
// needs one check for room. A piece may scribble past its end, up to that bound.
#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

namespace tilesim {

template <unsigned kBase, size_t kDigits, size_t kCount, size_t kRoom = kDigits>
constexpr auto digit_table() {
    std::array<std::array<char, kRoom>, kCount> table{};
    for (size_t number = 0; number < kCount; ++number) {
        for (size_t digit = kDigits, rest = number; digit-- > 0; rest /= kBase) {
            table[number][digit] = "0123456789abcdef"[rest % kBase];
        }
    }
    return table;
}

inline constexpr auto kDecimalTriples = digit_table<10, 3, 1000, 8>();

// Of a number below 1,000, with leading zeros.
constexpr std::string_view three_digits(unsigned number) { return {kDecimalTriples[number].data(), 3}; }

template <typename Piece>
concept WritesItself = requires(const Piece& piece, char* next) {
    { piece.write(next) } -> std::same_as<char*>;
};

constexpr size_t most_bytes(std::string_view text) { return text.size(); }
constexpr size_t most_bytes(uint64_t /*number*/) { return 20; }
template <WritesItself Piece>
constexpr size_t most_bytes(const Piece& /*piece*/) {
    return Piece::kMostBytes;
}

[[gnu::always_inline]] inline char* write_piece(char* next, std::string_view text) {
    std::memcpy(next, text.data(), text.size());
    return next + text.size();
}
char* write_thousands(char* next, uint64_t number);
[[gnu::always_inline]] inline char* write_piece(char* next, uint64_t number) {
    if (number >= 1000) {
        return write_thousands(next, number);
    }
    const size_t size = 1 + (number >= 10 ? 1 : 0) + (number >= 100 ? 1 : 0);
    std::memcpy(next, kDecimalTriples[number].data() + 3 - size, 4);
    return next + size;
}
template <WritesItself Piece>
[[gnu::always_inline]] inline char* write_piece(char* next, const Piece& piece) {
    return piece.write(next);
}

template <typename... Pieces>
[[gnu::always_inline]] inline char* write_pieces(char* next, const Pieces&... pieces) {
    ((next = write_piece(next, pieces)), ...);
    return next;
}

template <typename Piece>
std::string text_of_piece(const Piece& piece) {
    std::string text(most_bytes(piece), '\0');
    text.resize(write_piece(text.data(), piece) - text.data());
    return text;
}

// Text that is written often. Copying all of its room takes a few moves, where copying its length would take a call.
template <size_t kBytes>
class ShortText {
public:
    static constexpr size_t kMostBytes = kBytes;

    // The pieces' bounds must add up to no more than kBytes.
    template <typename... Pieces>
    [[gnu::always_inline]] void assign(const Pieces&... pieces) {
        size_ = write_pieces(text_.data(), pieces...) - text_.data();
    }

    std::string_view view() const { return {text_.data(), size_}; }

    char* write(char* next) const {
        const size_t size = size_;
        std::memcpy(next, text_.data(), kBytes);
        return next + size;
    }

private:
    std::array<char, kBytes> text_{};
    size_t size_ = 0;
};

// Words with all their hexadecimal digits, and commas between them.
template <typename Word, size_t kCount>
struct HexWords {
    static constexpr size_t kMostBytes = (2 * sizeof(Word) + 1) * kCount;

    explicit HexWords(const std::array<Word, kCount>& shown) : words(shown) {}
    char* write(char* next) const;

    const std::array<Word, kCount>& words;
};
using HexRow = HexWords<uint16_t, 16>;
using HexLanes = HexWords<uint32_t, 32>;

}  // namespace tilesim
