#include "sim/trace/trace_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <bit>
#include <cerrno>
#include <cstdio>
#include <utility>

#include "sim/job/input_error.h"

namespace tilesim {

TraceFile::TraceFile(std::filesystem::path path, std::string_view draft_suffix)
    : path_(std::move(path)),
      draft_(path_.string().append(draft_suffix)),
      descriptor_(open(draft_.c_str(), O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0666)) {
    if (descriptor_ < 0) {
        fail(errno);
    }
    writer_.emplace(descriptor_);
}

TraceFile::~TraceFile() {
    if (writer_ && !writer_->is_in_forked_child()) {
        writer_.reset();
        close(descriptor_);
        std::remove(draft_.c_str());
    }
}

void TraceFile::commit() {
    if (writer_->is_in_forked_child()) {
        return;
    }
    spill_recent();
    const std::string opening = opening_();
    make_room_for(opening.size());
    writer_->write(opening, 0);
    writer_->write({block_.get(), filled_}, room_ + stored_);
    int error = writer_->wait();
    writer_.reset();
    if (close(descriptor_) != 0 || (error == 0 && std::rename(draft_.c_str(), path_.c_str()) != 0)) {
        error = errno;
    }
    if (error != 0) {
        std::remove(draft_.c_str());
        fail(error);
    }
}

void TraceFile::spill_recent() { spill({recent_.data(), std::exchange(next_, recent_.data())}); }

void TraceFile::spill(std::string_view text) {
    while (true) {
        const size_t copied = text.copy(block_.get() + filled_, BlockWriter::kBlockBytes - filled_);
        filled_ += copied;
        text.remove_prefix(copied);
        if (text.empty()) {
            return;
        }
        // An opening mostly grows early. Looking whenever the file has doubled keeps the moves short and few.
        if (std::has_single_bit(stored_ + BlockWriter::kBlockBytes)) {
            make_room_for(opening_().size());
        }
        block_ = writer_->exchange(std::move(block_), room_ + stored_);
        stored_ += BlockWriter::kBlockBytes;
        filled_ = 0;
    }
}

void TraceFile::make_room_for(size_t opening_bytes) {
    if (opening_bytes > room_) {
        writer_->move_up(room_, stored_, opening_bytes - room_);
        room_ = opening_bytes;
    }
}

void TraceFile::fail(int error) const {
    throw InputError(fmt::format("{}: cannot write it: {}", path_.string(), std::strerror(error)));
}

}  // namespace tilesim
