#include "sim/gdb/connection.h"

#include <fmt/core.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <numeric>
#include <system_error>
#include <utility>

#include "sim/job/input_error.h"

namespace tilesim {

namespace {

std::string checksum(std::string_view packet) {
    return fmt::format("{:02x}", std::accumulate(packet.begin(), packet.end(), 0U) & 0xff);
}

void enable(int socket, int level, int option) {
    const int on = 1;
    setsockopt(socket, level, option, &on, sizeof on);
}

void close_socket(int& socket) {
    if (socket >= 0) {
        ::close(std::exchange(socket, -1));
    }
}

}  // namespace

GdbConnection::GdbConnection(uint16_t port) : listener_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    enable(listener_, SOL_SOCKET, SO_REUSEADDR);
    sockaddr_in address{.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    auto* const name = reinterpret_cast<sockaddr*>(&address);
    socklen_t size = sizeof address;
    if (bind(listener_, name, size) != 0 || listen(listener_, 1) != 0 || getsockname(listener_, name, &size) != 0) {
        const std::string cause = std::strerror(errno);
        close();
        throw InputError(fmt::format("--gdb: cannot listen on 127.0.0.1:{}: {}; port 0 picks a free one", port, cause));
    }
    port_ = ntohs(address.sin_port);
}

GdbConnection::~GdbConnection() { close(); }

void GdbConnection::close() {
    close_socket(listener_);
    close_socket(client_);
    input_.clear();
}

// An editor or a script may first check that the port is open, and a browser may be sent to it. Neither is GDB.
void GdbConnection::accept() {
    while (input_.empty() || std::string_view("+$\x03").find(input_.front()) == std::string_view::npos) {
        close_socket(client_);
        input_.clear();
        client_ = accept4(listener_, nullptr, nullptr, SOCK_CLOEXEC);
        if (client_ < 0 && errno != EINTR && errno != ECONNABORTED) {
            throw std::system_error(errno, std::generic_category(), "cannot accept GDB's connection");
        }
        read_more(0);
    }
    close_socket(listener_);
    enable(client_, IPPROTO_TCP, TCP_NODELAY);
}

// False if the client has gone.
bool GdbConnection::read_more(int flags) {
    std::array<char, 4096> bytes{};
    const ssize_t count = recv(client_, bytes.data(), bytes.size(), flags);
    input_.append(bytes.data(), std::max<ssize_t>(count, 0));
    return input_.size() < 2 * kLongestPacket && (count > 0 || (count < 0 && (errno == EINTR || errno == EAGAIN)));
}

std::optional<std::string> GdbConnection::receive() {
    for (;;) {
        input_.erase(0, input_.find('$'));
        const size_t end = input_.find('#');
        if (end == std::string::npos || input_.size() < end + 3) {
            if (!read_more(0)) {
                return std::nullopt;
            }
            continue;
        }
        std::string packet = input_.substr(1, end - 1);
        const bool is_intact = strncasecmp(&input_[end + 1], checksum(packet).c_str(), 2) == 0;
        input_.erase(0, end + 3);
        if (acknowledges_) {
            write(is_intact ? "+" : "-");
        }
        if (is_intact) {
            return packet;
        }
    }
}

void GdbConnection::send(std::string_view packet) {
    std::string escaped;
    for (const char byte : packet) {
        if (byte == '#' || byte == '$' || byte == '}' || byte == '*') {
            escaped += {'}', static_cast<char>(byte ^ 0x20)};
        } else {
            escaped += byte;
        }
    }
    write(fmt::format("${}#{}", escaped, checksum(escaped)));
}

// A client that has gone is noticed at the next read.
void GdbConnection::write(std::string_view bytes) const {
    while (!bytes.empty()) {
        const ssize_t count = ::send(client_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR) {
            return;
        }
        bytes.remove_prefix(std::max<ssize_t>(count, 0));
    }
}

bool GdbConnection::is_interrupted() { return !read_more(MSG_DONTWAIT) || std::erase(input_, '\x03') > 0; }

}  // namespace tilesim
