#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tilesim {

// The packets of GDB's remote protocol, over one TCP connection to 127.0.0.1.
class GdbConnection {
public:
    static constexpr size_t kLongestPacket = 0x4000;

    // Port 0 picks a free one. Throws InputError.
    explicit GdbConnection(uint16_t port);
    GdbConnection(const GdbConnection&) = delete;
    GdbConnection& operator=(const GdbConnection&) = delete;
    ~GdbConnection();

    uint16_t port() const { return port_; }

    // Waits for a client that sends something, and then stops listening.
    void accept();
    void close();

    // Empty once the client has gone.
    std::optional<std::string> receive();
    void send(std::string_view packet);
    void stop_acknowledging() { acknowledges_ = false; }

    // Does not wait. True after Ctrl-C, and if the client has gone.
    bool is_interrupted();

private:
    bool read_more(int flags);
    void write(std::string_view bytes) const;

    int listener_ = -1;
    int client_ = -1;
    uint16_t port_ = 0;
    bool acknowledges_ = true;
    std::string input_;
};

}  // namespace tilesim
