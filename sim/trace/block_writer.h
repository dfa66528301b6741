#pragma once

#include <memory>
#include <string_view>

namespace tilesim {

// Writes blocks of a file on a thread of its own, because the kernel takes longer to store a trace than we take to make
// it. The thread starts with the first block, and only a few blocks can wait for it.
class BlockWriter {
public:
    static constexpr size_t kBlockBytes = 1 << 20;
    using Block = std::unique_ptr<char[]>;  // NOLINT(modernize-avoid-c-arrays): a container would touch every page

    static Block new_block();

    explicit BlockWriter(int descriptor);
    ~BlockWriter();

    // Takes a block to write, and gives one to fill.
    Block exchange(Block full, size_t offset);

    // Writes at once, after the blocks that wait.
    void write(std::string_view text, size_t offset);

    // Moves whole blocks that are written, or wait to be, towards the end of the file.
    void move_up(size_t offset, size_t bytes, size_t distance);

    // The errno of the first write that failed, or 0. The file is then emptied, and later writes are dropped.
    int wait();

    // A host program may fork. The file then remains the parent's, and the child writes nothing.
    bool is_in_forked_child() const;

private:
    struct Queue;
    std::unique_ptr<Queue> queue_;
};

}  // namespace tilesim
