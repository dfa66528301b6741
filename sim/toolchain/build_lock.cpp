#include "sim/toolchain/build_lock.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

namespace tilesim {

BuildLocks::~BuildLocks() {
    if (descriptor_ >= 0) {
        close(descriptor_);
    }
}

// One empty file serves every key: each locks a byte of its own.
void BuildLocks::take(const std::string& key) {
    if (descriptor_ < 0) {
        std::error_code ignored;
        std::filesystem::create_directories(cache_, ignored);
        descriptor_ = open((cache_ / "lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    }
    const auto byte = static_cast<off_t>(std::hash<std::string>()(key) >> 2);
    struct flock range {
        .l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1
    };
    TEMP_FAILURE_RETRY(fcntl(descriptor_, F_OFD_SETLKW, &range));
}

}  // namespace tilesim
