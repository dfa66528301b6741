#pragma once

#include <array>
#include <charconv>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <string_view>
#include <vector>

namespace tilesim {

// A buffered file that is called NAME.partial until commit(), and is removed without one. A failed write is kept for
// commit() to report, so that it does not cost the run its other results.
class TraceFile {
public:
    // Throws InputError.
    explicit TraceFile(std::filesystem::path path, std::string_view draft_suffix = ".partial");
    TraceFile(const TraceFile&) = delete;
    TraceFile& operator=(const TraceFile&) = delete;
    ~TraceFile() { discard(); }

    TraceFile& operator<<(std::string_view text) {
        if (text.size() > buffer_.size() - used_) [[unlikely]] {
            flush();
            write(text);
        } else {
            std::memcpy(buffer_.data() + used_, text.data(), text.size());
            used_ += text.size();
        }
        return *this;
    }

    TraceFile& operator<<(uint64_t number) {
        std::array<char, 20> digits;
        return *this << std::string_view(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr);
    }

    // Adds all that has been written to `other`.
    void append(TraceFile& other);

    // Throws InputError.
    void commit();

private:
    void flush();
    void write(std::string_view text);
    void fail(int error);
    void discard();
    void throw_if_failed() const;

    std::filesystem::path path_;
    std::filesystem::path draft_;
    std::vector<char> buffer_;
    size_t used_ = 0;
    std::FILE* stream_;
    int error_ = 0;
};

}  // namespace tilesim
