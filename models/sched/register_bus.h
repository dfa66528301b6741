#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <string>

#include "models/events/events.h"
#include "models/sched/scheduler.h"

namespace tilesim {

// An access to a memory-mapped register, made in the client's turn.
struct Access {
    Cycle cycle;
    uint32_t address;
    Core client;  // Host for the NoC and the scalar unit, which see the same registers
    Cause cause;
    uint32_t bytes = 4;  // a load always asks for the whole word, and a store is narrower only if the block allows
};

struct Reply {
    enum class Kind : uint8_t {
        Steady,    // done; as a load it changed nothing, and the value holds until WriteWatch is told otherwise
        Fleeting,  // done; the same load may give another value next time
        Again,     // the client must repeat the access at retry_at
        Unmapped,
    };

    Cycle retry_at = 0;
    uint32_t value = 0;
    Kind kind = Kind::Steady;

    static Reply done(uint32_t value = 0) { return {0, value, Kind::Steady}; }
    static Reply fleeting(uint32_t value) { return {0, value, Kind::Fleeting}; }
    static Reply again_at(Cycle cycle) { return {cycle, 0, Kind::Again}; }
    static Reply again_on(Signal& signal, Core core) {
        signal.wait(actor_of(core));
        return again_at(kNever);
    }
    static Reply unmapped() { return {0, 0, Kind::Unmapped}; }
};

class RegisterBlock {
public:
    virtual ~RegisterBlock() = default;

    virtual Reply load(const Access& access) = 0;
    virtual Reply store(const Access& access, uint32_t value) = 0;

    virtual bool takes_narrow_stores() const { return false; }

    // Names a register for messages.
    virtual std::string describe(uint32_t address) const = 0;

protected:
    [[noreturn]] void unmodelled_register(const Access& access) const;
};

// A tile's register address space, in pages of 4 KiB.
class RegisterBus {
public:
    struct Page {
        RegisterBlock* block = nullptr;
        uint32_t load_latency = 0;
        uint32_t clients = 0;
    };

    void map(uint32_t first, uint32_t bytes, RegisterBlock& block, std::initializer_list<Core> clients,
             uint32_t load_latency);

    // Null where nothing answers this client.
    const Page* find(uint32_t address, Core client) const {
        const uint32_t index = (address - kFirstAddress) / kPageBytes;
        const bool mapped = index < pages_.size() && (pages_[index].clients >> static_cast<unsigned>(client) & 1) != 0;
        return mapped ? &pages_[index] : nullptr;
    }

    Reply load(const Access& access) const {
        const Page* page = find(access.address, access.client);
        return page != nullptr ? page->block->load(access) : Reply::unmapped();
    }
    Reply store(const Access& access, uint32_t value) const {
        const Page* page = find(access.address, access.client);
        return page != nullptr ? page->block->store(access, value) : Reply::unmapped();
    }

    static constexpr uint32_t kFirstAddress = 0xFFB00000;

private:
    static constexpr uint32_t kPageBytes = 4096;

    std::array<Page, 1024> pages_{};
};

}  // namespace tilesim
