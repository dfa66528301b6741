#pragma once

#include <nng/nng.h>

#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

namespace tilesim {

// Collects a socket's messages. A launch takes thousands of small ones, and waking a thread for each costs more than
// serving it, so those that can wait are handed over together with the next that cannot.
class Inbox {
public:
    using Bytes = std::span<const uint8_t>;

    Inbox(nng_socket socket, bool (*can_wait)(Bytes));
    Inbox(const Inbox&) = delete;
    Inbox& operator=(const Inbox&) = delete;
    ~Inbox();

    // The next message, which lasts until the next call. Nothing if none has come within `patience`.
    std::optional<Bytes> take(std::chrono::milliseconds patience);

private:
    struct Free {
        void operator()(nng_msg* message) const { nng_msg_free(message); }
    };
    using Message = std::unique_ptr<nng_msg, Free>;

    static void collect(void* self);
    bool is_full() const;

    nng_socket socket_;
    bool (*can_wait_)(Bytes);
    nng_aio* receiver_ = nullptr;
    std::vector<Message> batch_;
    size_t taken_ = 0;

    std::mutex mutex_;  // for the rest, which nng's threads share
    std::condition_variable ready_;
    std::vector<Message> collected_;
    size_t collected_bytes_ = 0;
    bool is_urgent_ = false;
};

}  // namespace tilesim
