#include "sim/job/files.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "sim/job/input_error.h"
#include "sim/job/memory_files.h"

namespace tilesim {

namespace fs = std::filesystem;

namespace {

[[noreturn]] void fail(const fs::path& path, std::string_view action, std::string_view cause) {
    throw InputError(fmt::format("{}: cannot {}: {}", display_path(path), action, cause));
}

}  // namespace

InputFile::InputFile(fs::path path) : path_(std::move(path)) {
    if (const MemoryFile* memory = MemoryFiles::find(path_)) {
        size_ = memory->size();
        stream_.reset(memory->open());
        return;
    }
    std::error_code error;
    size_ = fs::file_size(path_, error);  // refuses folders, and pipes that would block
    if (error) {
        fail(path_, "read it", error == std::errc::not_supported ? "Not a regular file" : error.message());
    }
    stream_.reset(std::fopen(path_.c_str(), "rbe"));
    if (!stream_) {
        fail(path_, "read it", std::strerror(errno));
    }
}

void InputFile::read(void* destination, size_t count) {
    if (std::fread(destination, 1, count, stream_.get()) != count) {
        fail(path_, "read it", std::ferror(stream_.get()) != 0 ? std::strerror(errno) : "it is cut short");
    }
}

std::string InputFile::read(size_t count) {
    std::string bytes(count, '\0');
    read(bytes.data(), count);
    return bytes;
}

std::string read_file(const fs::path& path, uint64_t size_limit) {
    if (const MemoryFile* memory = MemoryFiles::find(path); memory != nullptr && !memory->npy_header.empty()) {
        fail(path, "read it", "it is an array, and this key takes bytes, such as array.tobytes()");
    }
    InputFile file(path);
    if (file.size() > size_limit) {
        fail(path, "read it",
             fmt::format("it has {} bytes, and the limit is {} ({:g} MiB)", file.size(), size_limit,
                         static_cast<double>(size_limit) / (1 << 20)));
    }
    return file.read(file.size());
}

fs::path draft_of(const fs::path& path) { return path.parent_path() / ("." + path.filename().string() + ".draft"); }

// A file's writers take turns at one draft, so a killed one leaves nothing that the next does not take over.
OutputFile::OutputFile(fs::path path, uint64_t size)
    : path_(std::move(path)), draft_(draft_of(path_), FileLock::Mode::Create) {
    constexpr uint64_t kLarge = 1 << 20;
    if (draft_.error() != 0) {
        fail(path_, "write it", std::strerror(draft_.error()));
    }
    const int descriptor = draft_.descriptor();
    // ext4 sends a file that was truncated to the disk as it is closed.
    if (lseek(descriptor, 0, SEEK_END) == 0 || (ftruncate(descriptor, 0) == 0 && lseek(descriptor, 0, SEEK_SET) == 0)) {
        stream_.reset(fdopen(fcntl(descriptor, F_DUPFD_CLOEXEC, 0), "wb"));
    }
    if (!stream_) {
        give_up();
    }
    if (size >= kLarge) {  // only a hint, which takes a quarter off the writing
        fallocate(descriptor, FALLOC_FL_KEEP_SIZE, 0, static_cast<off_t>(size));
    }
}

OutputFile::~OutputFile() {
    if (stream_) {
        std::remove(draft_of(path_).c_str());
    }
}

void OutputFile::write(std::string_view bytes) {
    if (std::fwrite(bytes.data(), 1, bytes.size(), stream_.get()) != bytes.size()) {
        give_up();
    }
}

void OutputFile::commit() {
    if (std::fclose(stream_.release()) != 0 || std::rename(draft_of(path_).c_str(), path_.c_str()) != 0) {
        give_up();
    }
}

void OutputFile::give_up() {
    const std::string cause = std::strerror(errno);
    stream_.reset();
    std::remove(draft_of(path_).c_str());
    fail(path_, "write it", cause);
}

void write_atomically(const fs::path& path, std::initializer_list<std::string_view> parts) {
    uint64_t size = 0;
    for (const std::string_view part : parts) {
        size += part.size();
    }
    OutputFile file(path, size);
    for (const std::string_view part : parts) {
        file.write(part);
    }
    file.commit();
}

void create_folder(const fs::path& path) {
    std::error_code error;
    fs::create_directories(path, error);
    if (error) {
        fail(path, "create the folder", error.message());
    }
}

std::string display_path(const fs::path& path) {
    std::error_code ignored;
    const fs::path relative = path.lexically_normal().lexically_relative(fs::current_path(ignored));
    return (relative.empty() || *relative.begin() == ".." ? path.lexically_normal() : relative).string();
}

}  // namespace tilesim
