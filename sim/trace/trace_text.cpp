#include "sim/trace/trace_text.h"

#include <fmt/core.h>

#include <cstring>

namespace tilesim {

std::string short_place(const SourceLocation& source) {
    const std::string_view name = std::string_view(source.file).substr(source.file.rfind('/') + 1);
    return name.empty() ? "" : fmt::format("{}:{}", name, source.line);
}

// Rows are the bulk of a trace, and a table of digit pairs is many times faster than a format call.
HexRow::HexRow(const Row& cells) {
    static constexpr auto kPairs = [] {
        constexpr std::string_view kDigits = "0123456789abcdef";
        std::array<std::array<char, 2>, 256> pairs{};
        for (unsigned byte = 0; byte < pairs.size(); ++byte) {
            pairs[byte] = {kDigits[byte >> 4], kDigits[byte & 15]};
        }
        return pairs;
    }();
    char* next = text_.data();
    for (const uint16_t cell : cells) {
        std::memcpy(next, kPairs[cell >> 8].data(), 2);
        std::memcpy(next + 2, kPairs[cell & 255].data(), 2);
        next[4] = ',';
        next += 5;
    }
}

}  // namespace tilesim
