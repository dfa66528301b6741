// A tile as it stands between two cycles, for hang reports and for the checks at a kernel's end.
#pragma once

#include <string>
#include <vector>

#include "models/events/events.h"

namespace tilesim {

// What one core, thread or unit is doing.
struct Wait {
    std::string who;   // "trisc0", or "math thread"
    std::string what;  // "polls semaphore 1, which holds 0"
    Origin origin;
    bool finished = false;  // a core that has parked itself in a jump to itself

    enum class Part : uint8_t { Unit, Thread, Core };  // the earlier it is, the older its instruction
    Part part = Part::Unit;
    Stall stall = Stall::None;        // of a thread or a unit
    uint32_t index = 0;               // of the semaphore or the mutex
    uint32_t word = 0;                // the Tensix instruction that waits
    std::vector<uint32_t> addresses;  // that a core polls or is blocked on
    std::vector<uint32_t> registers;  // of a core that is awake, and about to execute at `origin`
    bool has_stores_on_the_way = false;
};

// The latest of some kind of action, and how many there have been since reset.
struct Tally {
    void note(Cycle at, Origin by) {
        cycle = at;
        origin = by;
        ++count;
    }

    Cycle cycle = 0;
    Origin origin;
    uint64_t count = 0;
};

// The things that cores and threads wait on.
struct SyncState {
    static constexpr uint32_t kSemaphoreAddress = 0xFFE80020;
    static constexpr uint32_t kMailboxAddress = 0xFFEC0000;
    static constexpr uint32_t kMailboxBytes = 0x1000;
    static constexpr unsigned kMailboxCores = 4;

    static constexpr bool is_mailbox(uint32_t address) {
        return address - kMailboxAddress < kMailboxCores * kMailboxBytes;
    }

    struct Semaphore {
        uint32_t value = 0;
        uint32_t maximum = 0;
        uint32_t initial = 0;
        Tally inits;
        Tally posts;
        Tally gets;
    };
    struct Mutex {
        std::optional<unsigned> holder;  // a thread
        Tally takes;
    };
    struct Banks {
        std::array<BankOwner, 2> owners{};
        unsigned unpacker_index = 0;
        unsigned matrix_index = 0;
        Tally hand_overs;
        Tally releases;
    };

    std::array<Semaphore, 8> semaphores;
    std::array<Mutex, 8> mutexes;
    std::array<Banks, 2> banks;                                               // by Src
    std::array<std::array<unsigned, kMailboxCores>, kMailboxCores> unread{};  // by sender, then receiver
    bool only_cores_are_awake = false;
};

}  // namespace tilesim
