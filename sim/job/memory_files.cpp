#include "sim/job/memory_files.h"

#include <utility>

namespace tilesim {

namespace {

thread_local const MemoryFiles* current_files = nullptr;

ssize_t read_unread(void* cookie, char* destination, size_t count) {
    auto& unread = *static_cast<MemoryFile*>(cookie);
    std::string_view& part = unread.npy_header.empty() ? unread.data : unread.npy_header;
    const size_t copied = part.copy(destination, count);
    part.remove_prefix(copied);
    return static_cast<ssize_t>(copied);
}

int forget_unread(void* cookie) {
    delete static_cast<MemoryFile*>(cookie);
    return 0;
}

}  // namespace

std::FILE* MemoryFile::open() const {
    std::FILE* stream = fopencookie(new MemoryFile(*this), "r", {.read = read_unread, .close = forget_unread});
    if (stream == nullptr) {
        throw std::bad_alloc();
    }
    return stream;
}

MemoryFiles::MemoryFiles(std::map<std::string, MemoryFile> by_name)
    : by_name_(std::move(by_name)), outer_(std::exchange(current_files, this)) {}

MemoryFiles::~MemoryFiles() { current_files = outer_; }

const MemoryFile* MemoryFiles::find(const std::filesystem::path& path) {
    if (current_files == nullptr) {
        return nullptr;
    }
    const auto found = current_files->by_name_.find(path.filename());
    return found == current_files->by_name_.end() ? nullptr : &found->second;
}

}  // namespace tilesim
