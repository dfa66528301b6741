// How a run talks to the child process that hosts a peer. Any error in the peer ends that process.
#pragma once

#include <memory>
#include <string>

#include "sim/run/device.h"

namespace tilesim {

// A write is followed by `size` bytes, and a read is answered with as many. An advance is followed by `size` bytes
// of WordValue, and is answered with a Device::Progress.
struct PeerRequest {
    enum class Kind : uint32_t { Read, Write, Advance };
    Kind kind;
    Coordinate tile;
    uint32_t size;
    uint64_t argument;  // the address, or the clock limit
};

constexpr int kPeerIsUnusable = 102;  // the child's exit code when the file is no simulator of this chip

// False if the other side has gone, or has let the socket's time limit pass.
bool send_all(int socket, const void* data, size_t size);
bool receive_all(int socket, void* data, size_t size);

// Loads the library into this process, which ends if it is unusable or meets an error.
std::unique_ptr<Device> load_peer(const std::string& library, const ChipSpec& chip);

// Loads the library and serves requests until the socket closes.
[[noreturn]] void serve_peer(const std::string& library, const ChipSpec& chip, int socket) noexcept;

}  // namespace tilesim
