#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>

#include "sim/job/file_lock.h"

namespace tilesim {

// A regular file, open for reading. Every failure is an InputError that names it.
class InputFile {
public:
    explicit InputFile(std::filesystem::path path);

    uint64_t size() const { return size_; }
    void read(void* destination, size_t count);
    std::string read(size_t count);

private:
    std::filesystem::path path_;
    uint64_t size_ = 0;
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream_{nullptr, std::fclose};
};

std::string read_file(const std::filesystem::path& path, uint64_t size_limit = uint64_t{256} << 20);

// Readers see the old file or the whole new one, never a part. Every failure is an InputError that names it.
class OutputFile {
public:
    OutputFile(std::filesystem::path path, uint64_t size);
    ~OutputFile();  // without commit(), it leaves nothing

    void write(std::string_view bytes);
    void commit();

private:
    [[noreturn]] void give_up();

    std::filesystem::path path_;
    FileLock draft_;
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream_{nullptr, std::fclose};
};

void write_atomically(const std::filesystem::path& path, std::initializer_list<std::string_view> parts);
std::filesystem::path draft_of(const std::filesystem::path& path);  // what a killed writer may leave

void create_folder(const std::filesystem::path& path);

// The path as a user would type it: relative to the working folder when it lies inside it.
std::string display_path(const std::filesystem::path& path);

}  // namespace tilesim
