#pragma once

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

    // Inlined, so that a literal is copied without a call.
    [[gnu::always_inline]] TraceFile& operator<<(std::string_view text) {
        if (text.size() > kBufferBytes - used_) [[unlikely]] {
            flush();
            write(text);
        } else {
            std::memcpy(buffer_.data() + used_, text.data(), text.size());
            used_ += text.size();
        }
        return *this;
    }

    TraceFile& operator<<(uint64_t number) {
        constexpr size_t kMostDigits = 20;
        if (kMostDigits > kBufferBytes - used_) [[unlikely]] {
            flush();
        }
        char* next = buffer_.data() + used_;
        used_ += std::to_chars(next, next + kMostDigits, number).ptr - next;
        return *this;
    }

    // Adds all that has been written to `other`.
    void append(TraceFile& other);

    // Throws InputError.
    void commit();

private:
    static constexpr size_t kBufferBytes = 256 << 10;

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
