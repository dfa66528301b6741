#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace tilesim {

// Splits a stream of bytes into lines, in constant memory.
class LineReader {
public:
    using Source = std::function<size_t(char* into, size_t most)>;  // gives 0 at the end

    // At least `padding` readable bytes follow each line.
    LineReader(std::string name, Source source, size_t longest, size_t padding);

    // The next line that is not blank. It lasts until the next call.
    std::optional<std::string_view> next();
    bool is_unterminated() const { return is_unterminated_; }

    // Throws an InputError that names the latest line.
    [[noreturn]] void fail(std::string_view cause) const;

private:
    std::optional<std::string_view> next_or_blank();

    std::string name_;
    Source source_;
    size_t longest_;
    std::string buffer_;
    size_t begin_ = 0;
    size_t end_ = 0;
    size_t number_ = 0;
    bool is_unterminated_ = false;
};

}  // namespace tilesim
