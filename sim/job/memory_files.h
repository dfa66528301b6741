#pragma once

#include <cstdio>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>

namespace tilesim {

// Bytes that stand in for a file: a caller's array behind its .npy header, or any other data with no header.
struct MemoryFile {
    uint64_t size() const { return npy_header.size() + data.size(); }
    std::FILE* open() const;

    std::string_view npy_header;
    std::string_view data;
};

// While this object lives, InputFile on this thread reads these in place of any file with the same name. So a job
// held in memory goes through the same readers and checks as one on disk.
class MemoryFiles {
public:
    explicit MemoryFiles(std::map<std::string, MemoryFile> by_name);
    MemoryFiles(const MemoryFiles&) = delete;
    MemoryFiles& operator=(const MemoryFiles&) = delete;
    ~MemoryFiles();

    static const MemoryFile* find(const std::filesystem::path& path);

private:
    std::map<std::string, MemoryFile> by_name_;
    const MemoryFiles* outer_;
};

}  // namespace tilesim
