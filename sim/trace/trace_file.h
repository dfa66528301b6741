#pragma once

#include <algorithm>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "sim/trace/block_writer.h"
#include "sim/trace/text_pieces.h"

namespace tilesim {

// A buffered file that is called NAME.partial until commit(), and is removed without one. A failed write is kept for
// commit() to report, so that it does not cost the run its other results.
class TraceFile {
public:
    // Throws InputError.
    explicit TraceFile(std::filesystem::path path, std::string_view draft_suffix = ".partial");
    TraceFile(const TraceFile&) = delete;
    TraceFile& operator=(const TraceFile&) = delete;
    ~TraceFile();

    // Inlined, so that a literal is copied without a call.
    template <typename... Pieces>
    [[gnu::always_inline]] TraceFile& put(const Pieces&... pieces) {
        const size_t most = (most_bytes(pieces) + ...);
        if (most <= static_cast<size_t>(end_ - next_)) [[likely]] {
            for (size_t line = 0; line < std::min(most, kMostFetched); line += kCacheLine) {
                __builtin_prefetch(next_ + BlockWriter::kSlack - kMostFetched + line, 1);
            }
            next_ = write_pieces(next_, pieces...);
        } else {
            (put_across_blocks(pieces), ...);
        }
        return *this;
    }

    template <typename Piece>
    [[gnu::always_inline]] TraceFile& operator<<(const Piece& piece) {
        return put(piece);
    }

    // For text that must come first, but may grow until commit(). All that follows it then has to move.
    void open_with(std::function<std::string()> opening) { opening_ = std::move(opening); }

    // Throws InputError.
    void commit();

private:
    // The writer's core has read the block last, and stores that wait for its lines would take twice the time.
    static constexpr size_t kCacheLine = 64;
    static constexpr size_t kMostFetched = 3 * kCacheLine;

    template <typename Piece>
    [[gnu::cold, gnu::noinline]] void put_across_blocks(const Piece& piece) {
        spill(text_of_piece(piece));
    }
    void spill(std::string_view text);
    void make_room_for(size_t opening_bytes);
    [[noreturn]] void fail(int error) const;

    std::filesystem::path path_;
    std::filesystem::path draft_;
    int descriptor_;
    std::optional<BlockWriter> writer_;  // while the file is open
    BlockWriter::Block block_ = BlockWriter::new_block();
    char* next_ = block_.get();
    char* end_ = next_ + BlockWriter::kBlockBytes;
    std::function<std::string()> opening_ = [] { return ""; };
    size_t room_ = 0;    // for the opening
    size_t stored_ = 0;  // after that room
};

}  // namespace tilesim
