#include "sim/job/file_lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

namespace tilesim {

namespace {

bool still_names(const std::filesystem::path& path, int descriptor) {
    struct stat named {};
    struct stat opened {};
    return stat(path.c_str(), &named) == 0 && fstat(descriptor, &opened) == 0 && named.st_dev == opened.st_dev &&
           named.st_ino == opened.st_ino;
}

}  // namespace

FileLock::FileLock(const std::filesystem::path& path, Mode mode) {
    const int access = mode == Mode::Create ? O_WRONLY | O_CREAT | O_NOFOLLOW : O_RDONLY;
    const int operation = mode == Mode::Try ? LOCK_EX | LOCK_NB : LOCK_EX;
    for (;; close(descriptor_)) {
        descriptor_ = open(path.c_str(), access | O_CLOEXEC | O_NONBLOCK, 0666);
        if (descriptor_ < 0 || (TEMP_FAILURE_RETRY(flock(descriptor_, operation)) != 0 && mode == Mode::Try)) {
            error_ = errno;
            return;
        }
        if (still_names(path, descriptor_)) {
            return;
        }
    }
}

FileLock::~FileLock() {
    if (descriptor_ >= 0) {
        close(descriptor_);
    }
}

}  // namespace tilesim
