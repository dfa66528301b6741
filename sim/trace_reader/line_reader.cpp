#include "sim/trace_reader/line_reader.h"

#include <fmt/core.h>

#include <cstring>

#include "sim/job/input_error.h"

namespace tilesim {

LineReader::LineReader(std::string name, Source source, size_t longest, size_t padding)
    : name_(std::move(name)), source_(std::move(source)), longest_(longest), buffer_(longest + padding, '\0') {}

std::optional<std::string_view> LineReader::next() {
    std::optional<std::string_view> line = next_or_blank();
    while (line && line->find_first_not_of(" \t\r") == std::string_view::npos) {
        line = next_or_blank();
    }
    return line;
}

std::optional<std::string_view> LineReader::next_or_blank() {
    constexpr size_t kChunk = 1 << 16;  // stays in the cache
    for (;;) {
        const std::string_view rest(buffer_.data() + begin_, end_ - begin_);
        if (const size_t length = rest.find('\n'); length != std::string_view::npos) {
            ++number_;
            begin_ += length + 1;
            return rest.substr(0, length);
        }
        if (rest.size() == longest_) {
            ++number_;
            fail(fmt::format("the line is longer than {} bytes, so this is not a tilesim trace", longest_));
        }
        std::memmove(buffer_.data(), rest.data(), rest.size());
        begin_ = 0;
        end_ = rest.size() + source_(&buffer_[rest.size()], std::min(kChunk, longest_ - rest.size()));
        if (end_ == 0) {
            return std::nullopt;
        }
        if (end_ == rest.size()) {
            ++number_;
            begin_ = end_;
            is_unterminated_ = true;
            return std::string_view(buffer_.data(), end_);
        }
    }
}

void LineReader::fail(std::string_view cause) const {
    throw InputError(fmt::format("{}:{}: {}", name_, std::max<size_t>(number_, 1), cause));
}

}  // namespace tilesim
