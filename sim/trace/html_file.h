#pragma once

#include <cstdint>
#include <cstring>
#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

#include "sim/trace/trace_file.h"

namespace tilesim {

// The viewer's page, with a stream of 32-bit words in it. All data is in base64, so no text in it can become markup.
class HtmlFile {
public:
    // Throws InputError.
    explicit HtmlFile(const std::filesystem::path& path);

    // Its size is a multiple of four bytes.
    template <typename Words>
    void put(const Words& words) {
        static_assert(sizeof(words) % 4 == 0);
        put_bytes(&words, sizeof(words));
    }
    // Padded to whole words.
    void put_text(std::string_view text);

    uint64_t bytes() const { return flushed_ + used_; }

    // Gives the space back. Nothing more is written.
    void abandon() { file_.reset(); }
    // Throws InputError.
    void commit();

private:
    static constexpr size_t kChunkBytes = 3 << 16;

    void put_bytes(const void* data, size_t size) {
        if (used_ + size > kChunkBytes) [[unlikely]] {
            flush();
        }
        std::memcpy(chunk_.data() + used_, data, size);
        used_ += size;
    }
    void flush();

    std::optional<TraceFile> file_;
    std::vector<char> chunk_ = std::vector<char>(kChunkBytes);
    std::vector<char> encoded_ = std::vector<char>(kChunkBytes / 3 * 4);
    size_t used_ = 0;
    uint64_t flushed_ = 0;
};

}  // namespace tilesim
