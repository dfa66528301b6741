#pragma once

#include <algorithm>
#include <boost/container/vector.hpp>
#include <boost/smart_ptr/intrusive_ptr.hpp>
#include <boost/smart_ptr/intrusive_ref_counter.hpp>
#include <optional>
#include <span>
#include <vector>

#include "models/events/events.h"
#include "models/noc/routes.h"

namespace tilesim {

inline Cycle cycles_for(uint64_t amount, uint32_t per_cycle) { return (amount + per_cycle - 1) / per_cycle; }

// One packet's worth of a command, as its initiator decoded it. Every packet that follows from it shares it.
struct Request : boost::intrusive_ref_counter<Request, boost::thread_unsafe_counter> {
    enum class Kind : uint8_t { Read, Write, InlineWrite, Atomic };
    static constexpr uint64_t kAllBytes = ~uint64_t{0};

    using Buffer = boost::container::vector<uint8_t>;
    using Spares = std::vector<Buffer>;  // of requests that have ended, as the allocator is slow at these sizes

    explicit Request(Spares& spare_buffers) : spares(spare_buffers) {}
    Request(const Request&) = default;
    ~Request() {
        if (data.capacity() != 0) {
            spares.push_back(std::move(data));
        }
    }

    // Room for the data is made only when it is read, so a long backlog of requests is small.
    std::span<uint8_t> buffer() {
        if (data.capacity() == 0 && !spares.empty()) {
            data = std::move(spares.back());
            spares.pop_back();
        }
        data.resize(bytes, boost::container::default_init);
        return {data.data(), bytes};
    }
    std::span<const uint8_t> payload() const { return {data.data(), data.size()}; }
    // For one that is due to land: its sender failed before it had read the data.
    bool is_abandoned() const { return kind != Kind::Atomic && data.size() != bytes; }
    std::span<const uint8_t> header() const { return payload().first(std::min(bytes, 16U)); }

    Origin origin;
    Cycle started = 0;
    Kind kind = Kind::Read;
    uint8_t noc = 0;
    uint8_t id = 0;
    bool is_acknowledged = false;
    bool is_legal = true;
    bool keeps_order = true;  // with the initiator's earlier packets
    bool loops_back = false;  // the initiator is a target
    bool is_to_register = false;
    Coordinate initiator;
    Coordinate target;
    Coordinate reply_to;
    std::optional<Rectangle> broadcast;  // which starts at the target
    uint64_t address = 0;                // at the target
    uint32_t local_address = 0;          // of a write's data, or of a response's
    uint32_t bytes = 0;
    uint32_t flits = 0;            // of data
    uint64_t enables = kAllBytes;  // of a short write
    uint32_t operation = 0;        // of an atomic
    uint32_t operand = 0;
    std::optional<uint32_t> header_address;  // where a write's first 16 bytes go as well
    Buffer data;                             // filled as it is read, at least a lookahead before it lands
    Spares& spares;
};
using RequestPtr = boost::intrusive_ptr<Request>;

// The next thing that happens to a request. A packet arrives with its first flit, and lands once it is in memory.
struct Packet {
    enum class Step : uint8_t {
        Departs,  // the network is told of it
        Leaves,   // its last flit has been read
        HeldUp,   // news for the initiator, which can send no more before `time`
        Arrives,
        Lands,
        Refused,  // news for the initiator: nothing lay at the address
        ResponseDeparts,
        ResponseArrives,
        ResponseLands,
    };

    Cycle due;
    Step step;
    Coordinate at;  // where the request is served
    RequestPtr request;
    Cycle time = 0;       // of a departure
    uint32_t result = 0;  // of an atomic
};

// A live tile, as the network sees it.
class PacketSink {
public:
    virtual ~PacketSink() = default;
    virtual void receive(Packet packet) = 0;  // before it is due
};

}  // namespace tilesim
