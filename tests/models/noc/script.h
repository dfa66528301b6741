// Lets a test drive many tiles' NoC interfaces. Each tile's BRISC interprets a script of stores, waits and readings.
#pragma once

#include <gmock/gmock.h>

#include <map>
#include <vector>

#include "models/chip/chip.h"

namespace tilesim::test {

using Words = std::vector<uint32_t>;

// From tt-metal's noc_parameters.h.
enum NocControl : uint32_t {
    kRead = 0,
    kAtomic = 1,
    kWrite = 2,
    kByteEnables = 4,
    kInline = 8,
    kMarked = 0x10,
    kBroadcast = 0x20,
    kLinked = 0x40,
    kStaticChannel = 0x80,
    kReserve = 0x100,
    kMajorY = 1 << 16,
    kLoopback = 1 << 17,
};
constexpr uint32_t kUnicastChannel = kStaticChannel | 1 << 13;
constexpr uint32_t kBroadcastChannel = kStaticChannel | 4 << 13;
constexpr uint32_t kIncrement = 0x107C;
enum NocCounter : uint32_t { kAtomicAnswers, kWriteAcks, kReadAnswers, kPostedWritesSent = 11, kOutstanding = 16 };

constexpr uint32_t niu(unsigned noc) { return 0xFFB20000 + 0x10000 * noc; }
constexpr uint32_t counter(unsigned noc, uint32_t index) { return niu(noc) + 0x200 + 4 * index; }

// Places are those of NoC 0. A broadcast's corners are named in its NoC's direction.
struct Command {
    unsigned noc = 0;
    uint32_t control = kRead;
    Coordinate remote;
    uint32_t remote_address = 0;
    uint32_t local_address = 0;
    uint64_t length = 0;  // or byte enables, or an atomic operation
    uint32_t data = 0;
    Coordinate end = remote;
    uint32_t tag = 0;
    uint32_t exclusion = 0;
};

class Script {
public:
    Script(const ChipSpec& spec, Coordinate place) : spec_(&spec), place_(place) {}

    Script& put(uint32_t address, uint32_t value) { return add(Op::Put, address, value); }
    Script& await(uint32_t address, uint32_t value) { return add(Op::Await, address, value); }
    Script& idle(uint32_t rounds) { return add(Op::Idle, 0, rounds); }
    Script& log(uint32_t address) { return add(Op::Log, address, 0); }
    Script& log_clock() { return log(0xFFB121F0); }

    Script& send(const Command& command);
    Script& fire(unsigned noc);  // the same command again
    uint32_t start_register(unsigned noc) const { return niu(noc) + (is_wormhole() ? 0x28 : 0x40); }

    const Words& words() const { return words_; }

private:
    enum class Op : uint32_t { End, Put, Await, Idle, Log };

    Script& add(Op op, uint32_t address, uint32_t value);
    bool is_wormhole() const { return spec_->noc_version == NocVersion::Wormhole; }

    const ChipSpec* spec_;
    Coordinate place_;
    Words words_;
};

class GridBench : public Observer {
public:
    GridBench(const ChipSpec& spec, const std::vector<Coordinate>& live);

    Script& on(Coordinate worker);
    void start();
    // Starts every script, and runs until nothing more happens.
    void run(Cycle slice = 1'000'000);
    // Fails the test unless the script reached its end.
    Words log(Coordinate worker);

    void write(Coordinate tile, uint32_t address, const Words& words);
    Words read(Coordinate tile, uint32_t address, size_t count);
    uint32_t word(Coordinate tile, uint32_t address) { return read(tile, address, 1).front(); }

    Interests interests() const override { return 0; }
    void on(const Finding& event) override { findings.push_back(event.rule); }

    Chip chip;
    std::vector<Rule> findings;

private:
    std::map<std::pair<uint8_t, uint8_t>, Script> scripts_;
};

// Both chips, with raw and with translated coordinates.
const std::vector<ChipSpec>& all_chips();

}  // namespace tilesim::test
