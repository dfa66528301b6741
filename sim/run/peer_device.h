#pragma once

#include <filesystem>
#include <stdexcept>

#include "sim/run/peer_protocol.h"

namespace tilesim {

// The peer ended its process, or stopped answering: exit code 3, with the peer's own message.
class PeerRefusal : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// Another simulator, loaded in a child process through the libttsim C interface.
class PeerDevice : public Device {
public:
    // A file that is no such library is an InputError, at the first use.
    PeerDevice(std::filesystem::path library, const ChipSpec& chip, double answer_seconds);
    PeerDevice(const PeerDevice&) = delete;
    PeerDevice& operator=(const PeerDevice&) = delete;
    ~PeerDevice() override;

    void read(Coordinate tile, uint64_t address, std::span<std::byte> bytes) override;
    void write(Coordinate tile, uint64_t address, std::span<const std::byte> bytes) override;
    Progress advance(Coordinate tile, std::span<const WordValue> done, uint64_t clock_limit) override;

private:
    void exchange(const PeerRequest& request, std::span<const std::byte> payload, std::span<std::byte> answer);
    int end_child();
    std::string last_words() const;

    std::filesystem::path library_;
    double answer_seconds_;
    int socket_ = -1;
    int output_ = -1;  // what the peer prints
    int child_ = -1;
};

}  // namespace tilesim
