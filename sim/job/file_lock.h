#pragma once

#include <cstdint>
#include <filesystem>

namespace tilesim {

// An exclusive lock on a file or a folder, which the system releases even if the process is killed.
// A holder may rename or remove the path: whoever waited then locks what has that name now.
class FileLock {
public:
    // Wait and Create go on without the lock on a file system that has none. Create also opens the file for writing.
    enum class Mode : uint8_t { Try, Wait, Create };

    FileLock(const std::filesystem::path& path, Mode mode);
    FileLock(const FileLock&) = delete;
    FileLock& operator=(const FileLock&) = delete;
    ~FileLock();

    int error() const { return error_; }  // 0, or an errno; EWOULDBLOCK if another holds the lock
    int descriptor() const { return descriptor_; }

private:
    int descriptor_ = -1;
    int error_ = 0;
};

}  // namespace tilesim
