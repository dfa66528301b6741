#include "sim/trace/trace_text.h"

#include <fmt/core.h>

#include <cstring>

namespace tilesim {

std::string short_place(const SourceLocation& source) {
    const std::string_view name = std::string_view(source.file).substr(source.file.rfind('/') + 1);
    return name.empty() ? "" : fmt::format("{}:{}", name, source.line);
}

// Rows are the bulk of a trace, and a table of digit pairs is many times faster than a format call.
template <typename Word, size_t Count>
HexWords<Word, Count>::HexWords(const std::array<Word, Count>& words) {
    static constexpr auto kPairs = [] {
        constexpr std::string_view kDigits = "0123456789abcdef";
        std::array<std::array<char, 2>, 256> pairs{};
        for (unsigned byte = 0; byte < pairs.size(); ++byte) {
            pairs[byte] = {kDigits[byte >> 4], kDigits[byte & 15]};
        }
        return pairs;
    }();
    char* next = text_.data();
    for (const Word word : words) {
        for (int shift = 8 * sizeof(Word) - 8; shift >= 0; shift -= 8, next += 2) {
            std::memcpy(next, kPairs[word >> shift & 255].data(), 2);
        }
        *next++ = ',';
    }
}
template class HexWords<uint16_t, kColumns>;
template class HexWords<uint32_t, 32>;

}  // namespace tilesim
