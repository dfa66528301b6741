#include "sim/device/socket/inbox.h"

#include <new>
#include <utility>

namespace tilesim {

namespace {

constexpr size_t kMostBytes = 1 << 20;
constexpr size_t kBytesOfEnvelope = 128;

Inbox::Bytes bytes_of(nng_msg* message) {
    return {static_cast<const uint8_t*>(nng_msg_body(message)), nng_msg_len(message)};
}

}  // namespace

Inbox::Inbox(nng_socket socket, bool (*can_wait)(Bytes)) : socket_(socket), can_wait_(can_wait) {
    if (nng_aio_alloc(&receiver_, collect, this) != 0) {
        throw std::bad_alloc();
    }
    nng_aio_set_timeout(receiver_, NNG_DURATION_INFINITE);
    nng_recv_aio(socket_, receiver_);
}

Inbox::~Inbox() {
    nng_aio_stop(receiver_);
    nng_aio_free(receiver_);
}

// Nothing more is received then, which in the end makes the host wait.
bool Inbox::is_full() const { return collected_bytes_ >= kMostBytes; }

void Inbox::collect(void* self) {
    Inbox& inbox = *static_cast<Inbox*>(self);
    if (nng_aio_result(inbox.receiver_) != 0) {  // the socket is closing
        return;
    }
    Message message(nng_aio_get_msg(inbox.receiver_));
    const Bytes bytes = bytes_of(message.get());
    const bool can_wait = inbox.can_wait_(bytes);
    std::unique_lock lock(inbox.mutex_);
    inbox.collected_.push_back(std::move(message));
    inbox.collected_bytes_ += bytes.size() + kBytesOfEnvelope;
    const bool is_full = inbox.is_full();
    const bool is_urgent = inbox.is_urgent_ |= is_full || !can_wait;
    lock.unlock();
    if (is_urgent) {
        inbox.ready_.notify_one();
    }
    if (!is_full) {
        nng_recv_aio(inbox.socket_, inbox.receiver_);
    }
}

std::optional<Inbox::Bytes> Inbox::take(std::chrono::milliseconds patience) {
    if (taken_ == batch_.size()) {
        batch_.clear();
        taken_ = 0;
        std::unique_lock lock(mutex_);
        ready_.wait_for(lock, patience, [this] { return is_urgent_; });
        const bool was_full = is_full();
        batch_.swap(collected_);
        collected_bytes_ = 0;
        is_urgent_ = false;
        if (was_full) {
            lock.unlock();
            nng_recv_aio(socket_, receiver_);
        }
    }
    return batch_.empty() ? std::nullopt : std::optional(bytes_of(batch_[taken_++].get()));
}

}  // namespace tilesim
