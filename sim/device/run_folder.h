#pragma once

#include <filesystem>
#include <optional>

#include "sim/job/file_lock.h"

namespace tilesim {

// A new folder for the files of one run, and the count of what they take up.
class RunFolder {
public:
    // It lies in `parent` or, if that is empty, in our cache, from which older runs are then removed.
    // Throws InputError.
    RunFolder(const std::filesystem::path& parent, uint64_t most_bytes);

    const std::filesystem::path& path() const { return path_; }
    std::filesystem::path of_launch(uint64_t number) const;

    void count(uint64_t bytes) { used_ += bytes; }
    void count(const std::filesystem::path& folder) { used_ += bytes_in(folder); }
    bool is_full() const { return used_ >= most_bytes_; }
    bool is_full_with(const std::filesystem::path& folder) const { return used_ + bytes_in(folder) >= most_bytes_; }

private:
    static uint64_t bytes_in(const std::filesystem::path& folder);

    std::filesystem::path path_;
    std::optional<FileLock> in_use_;
    uint64_t most_bytes_;
    uint64_t used_ = 0;
};

}  // namespace tilesim
