#include "sim/device/socket/channel.h"

#include <fmt/core.h>
#include <message_generated.h>
#include <nng/nng.h>
#include <nng/protocol/pair1/pair.h>
#include <poll.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <utility>

#include "sim/device/socket/address.h"
#include "sim/device/socket/inbox.h"
#include "sim/job/input_error.h"
#include "sim/job/names.h"

namespace tilesim {

namespace {

constexpr nng_duration kWatchMilliseconds = 20;
constexpr int kGraceMilliseconds = 2000;
constexpr uint32_t kLargestTransfer = 1U << 30;
constexpr size_t kLargestMessage = FLATBUFFERS_MAX_BUFFER_SIZE - 1;
constexpr uint64_t kPlacesOnAxis = 64;

// A handle that stays with one process even if its number is used again.
class Process {
public:
    Process() = default;
    Process(const Process&) = delete;
    ~Process() { close(handle_); }

    void follow(pid_t id) {
        const int handle = static_cast<int>(syscall(SYS_pidfd_open, id, 0));
        was_gone_ = handle < 0 && errno == ESRCH;
        close(handle_.exchange(handle));
    }

    bool ends_within(int milliseconds) const {
        pollfd watch{handle_, POLLIN, 0};
        return was_gone_ || poll(&watch, 1, milliseconds) > 0;
    }

    bool signal(int number) const { return syscall(SYS_pidfd_send_signal, handle_.load(), number, nullptr, 0) == 0; }

private:
    std::atomic<int> handle_ = -1;
    std::atomic<bool> was_gone_ = false;
};

[[noreturn]] void malformed(uint64_t number, const std::string& cause) {
    throw InputError(fmt::format("message {} from the host {}; this is the protocol of ttnn 0.59", number, cause));
}

std::optional<HostRequest> decode(std::span<const uint8_t> bytes, uint64_t number) {
    flatbuffers::Verifier verifier(bytes.data(), bytes.size());
    if (!wire::VerifyMessageBuffer(verifier)) {
        malformed(number, fmt::format("is no valid FlatBuffers table ({} bytes)", bytes.size()));
    }
    const wire::Message& message = *wire::GetMessage(bytes.data());
    if (message.command() == wire::Command::Exit) {
        return std::nullopt;
    }
    if (message.command() < wire::Command::Write || message.command() > wire::Command::Hold) {
        malformed(number, fmt::format("has the unknown command {}", static_cast<int>(message.command())));
    }
    if (message.place() == nullptr) {
        malformed(number, "names no core");
    }
    const uint64_t x = message.place()->x();
    const uint64_t y = message.place()->y();
    if (x >= kPlacesOnAxis || y >= kPlacesOnAxis) {
        malformed(number, fmt::format("names the core ({},{}), which is on no grid", x, y));
    }
    HostRequest request{.kind = static_cast<HostRequest::Kind>(message.command()),
                        .tile = {static_cast<uint8_t>(x), static_cast<uint8_t>(y)},
                        .address = message.address(),
                        .size = message.size()};
    if (request.kind == HostRequest::Kind::Read && request.size > kLargestTransfer) {
        malformed(number, fmt::format("reads {} bytes, and the limit is {}", request.size, kLargestTransfer));
    }
    if (request.kind == HostRequest::Kind::Write) {
        if (message.words() == nullptr) {
            malformed(number, "is a write without data");
        }
        request.bytes = {message.words()->Data(), message.words()->size() * sizeof(uint32_t)};
    }
    return request;
}

// The chip runs only when the host reads, so a write changes nothing that the host could see before that.
bool can_wait(std::span<const uint8_t> bytes) {
    flatbuffers::Verifier verifier(bytes.data(), bytes.size());
    return wire::VerifyMessageBuffer(verifier) && wire::GetMessage(bytes.data())->command() == wire::Command::Write;
}

}  // namespace

struct Channel::Parts {
    ~Parts() {
        nng_close(socket);
        inbox.reset();
    }

    // nng calls this from a thread of its own.
    static void notice(nng_pipe pipe, nng_pipe_ev event, void* self) {
        Parts& parts = *static_cast<Parts*>(self);
        int none = 0;
        if (event == NNG_PIPE_EV_ADD_POST && parts.host_pipe.compare_exchange_strong(none, nng_pipe_id(pipe))) {
            if (uint64_t id = 0; nng_pipe_get_uint64(pipe, NNG_OPT_IPC_PEER_PID, &id) == 0) {
                parts.host.follow(static_cast<pid_t>(id));
            }
        } else if (event == NNG_PIPE_EV_REM_POST && parts.host_pipe == nng_pipe_id(pipe)) {
            parts.closed = true;
        }
    }

    // A host that has left needs no answer.
    void send(wire::Command command, const HostRequest& request, std::span<const uint32_t> words) {
        builder.Clear();
        const wire::Place place(request.tile.x, request.tile.y);
        const auto data = builder.CreateVector(words.data(), words.size());
        builder.Finish(wire::CreateMessage(builder, command, data, &place, request.address, request.size));
        while (nng_send(socket, builder.GetBufferPointer(), builder.GetSize(), 0) == NNG_ETIMEDOUT && !has_left()) {
        }
    }

    bool has_left() const { return closed || (host_pipe == 0 ? starter : host).ends_within(0); }

    nng_socket socket = NNG_SOCKET_INITIALIZER;
    std::optional<Inbox> inbox;
    flatbuffers::FlatBufferBuilder builder;
    uint64_t received = 0;
    std::atomic<int> host_pipe = 0;
    std::atomic<bool> closed = false;
    Process starter;
    Process host;  // known on a Unix socket. Its children may keep the socket open after it has died
};

Channel::Channel(const std::string& address, pid_t starter) : parts_(std::make_unique<Parts>()) {
    const bool is_unix = check_address(address) == Transport::Unix;
    const auto check = [&](int status) {
        if (status != 0) {
            throw InputError(fmt::format("cannot listen on {}: {}", in_quotes(address), nng_strerror(status)));
        }
    };
    if (starter != 0) {
        parts_->starter.follow(starter);
    }
    nng_socket& socket = parts_->socket;
    check(nng_pair1_open(&socket));
    check(nng_socket_set_ms(socket, NNG_OPT_SENDTIMEO, kWatchMilliseconds));
    check(nng_socket_set_size(socket, NNG_OPT_RECVMAXSZ, kLargestMessage));
    for (const nng_pipe_ev event : {NNG_PIPE_EV_ADD_POST, NNG_PIPE_EV_REM_POST}) {
        check(nng_pipe_notify(socket, event, Parts::notice, parts_.get()));
    }
    parts_->inbox.emplace(socket, can_wait);
    nng_listener listener{};
    check(nng_listener_create(&listener, socket, address.c_str()));
    if (is_unix) {
        check(nng_listener_set_int(listener, NNG_OPT_IPC_PERMISSIONS, 0600));
    }
    check(nng_listener_start(listener, 0));
    parts_->send(wire::Command::Exit, {}, {});  // as a first message, this means ready
}

Channel::~Channel() = default;

std::optional<HostRequest> Channel::receive() {
    for (bool has_left = false;; has_left = host_has_left()) {
        if (const auto bytes = parts_->inbox->take(std::chrono::milliseconds(kWatchMilliseconds))) {
            return decode(*bytes, ++parts_->received);
        }
        if (has_left) {
            return std::nullopt;
        }
    }
}

void Channel::answer(const HostRequest& request, std::span<const uint32_t> words) {
    parts_->send(wire::Command::Read, request, words);
}

bool Channel::host_has_left() const { return parts_->has_left(); }

void Channel::end_host() const {
    if (parts_->host.signal(0)) {
        std::fputs("tilesim: ending the host program, which would otherwise wait for ever\n", stderr);
    }
    // A handler in Python would never run, as the host waits inside its library.
    if (parts_->host.signal(SIGTERM) && !parts_->host.ends_within(kGraceMilliseconds)) {
        parts_->host.signal(SIGKILL);
    }
}

}  // namespace tilesim
