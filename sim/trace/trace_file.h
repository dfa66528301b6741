#pragma once

#include <array>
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
        if ((most_bytes(pieces) + ...) <= static_cast<size_t>(recent_.end() - next_)) [[likely]] {
            next_ = write_pieces(next_, pieces...);
        } else {
            (put_when_full(pieces), ...);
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
    template <typename Piece>
    [[gnu::cold, gnu::noinline]] void put_when_full(const Piece& piece) {
        spill_recent();
        spill(text_of_piece(piece));
    }
    void spill_recent();
    void spill(std::string_view text);
    void make_room_for(size_t opening_bytes);
    [[noreturn]] void fail(int error) const;

    std::filesystem::path path_;
    std::filesystem::path draft_;
    int descriptor_;
    std::optional<BlockWriter> writer_;  // while the file is open
    BlockWriter::Block block_ = BlockWriter::new_block();
    size_t filled_ = 0;
    // Text gathers here first. The writer's core has read the block last, and small stores would each wait for it.
    std::array<char, 16 << 10> recent_;
    char* next_ = recent_.data();
    std::function<std::string()> opening_ = [] { return ""; };
    size_t room_ = 0;    // for the opening
    size_t stored_ = 0;  // after that room
};

}  // namespace tilesim
