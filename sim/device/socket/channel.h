#pragma once

#include <sys/types.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "models/spec/basics.h"

namespace tilesim {

struct HostRequest {
    enum class Kind : uint8_t { Write, Read, Release, Hold };
    Kind kind;
    Coordinate tile;
    uint64_t address;
    uint32_t size;                   // of a read
    std::span<const uint8_t> bytes;  // of a write; they last until the next request
};

// The simulator's end of the socket: it listens, and serves one host.
class Channel {
public:
    // Any address but a Unix socket or loopback is an InputError. `starter` is the process that is expected to
    // connect, or 0.
    Channel(const std::string& address, pid_t starter);
    ~Channel();

    // Nothing once the host has left. A malformed message is an InputError.
    std::optional<HostRequest> receive();
    void answer(const HostRequest& request, std::span<const uint32_t> words);

    bool host_has_left() const;

    // The host has no time-out, and would wait for ever for a simulator that has failed.
    void end_host() const;

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace tilesim
