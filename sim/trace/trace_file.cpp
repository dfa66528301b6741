#include "sim/trace/trace_file.h"

#include <fmt/core.h>
#include <sys/sendfile.h>

#include <cerrno>
#include <utility>

#include "sim/job/input_error.h"

namespace tilesim {

TraceFile::TraceFile(std::filesystem::path path, std::string_view draft_suffix)
    : path_(std::move(path)),
      draft_(path_.string().append(draft_suffix)),
      buffer_(kBufferBytes),
      stream_(std::fopen(draft_.c_str(), "w+be")) {
    if (stream_ == nullptr) {
        error_ = errno;
        throw_if_failed();
    }
    std::setvbuf(stream_, nullptr, _IONBF, 0);
}

void TraceFile::append(TraceFile& other) {
    flush();
    other.flush();
    other.throw_if_failed();
    constexpr size_t kBytesAtOnce = 1 << 30;
    off_t offset = 0;
    for (ssize_t sent = 1; sent != 0 && stream_ != nullptr;) {
        sent = sendfile(fileno(stream_), fileno(other.stream_), &offset, kBytesAtOnce);
        if (sent < 0) {
            fail(errno);
        }
    }
}

void TraceFile::commit() {
    flush();
    throw_if_failed();
    if (std::fclose(std::exchange(stream_, nullptr)) != 0 || std::rename(draft_.c_str(), path_.c_str()) != 0) {
        error_ = errno;
        std::remove(draft_.c_str());
    }
    throw_if_failed();
}

void TraceFile::flush() { write({buffer_.data(), std::exchange(used_, 0)}); }

void TraceFile::write(std::string_view text) {
    if (stream_ != nullptr && std::fwrite(text.data(), 1, text.size(), stream_) != text.size()) {
        fail(errno);
    }
}

// Gives the space back at once, for the outputs and the report.
void TraceFile::fail(int error) {
    error_ = error;
    discard();
}

void TraceFile::discard() {
    if (stream_ != nullptr) {
        std::fclose(std::exchange(stream_, nullptr));
        std::remove(draft_.c_str());
    }
}

void TraceFile::throw_if_failed() const {
    if (error_ != 0) {
        throw InputError(fmt::format("{}: cannot write it: {}", path_.string(), std::strerror(error_)));
    }
}

}  // namespace tilesim
