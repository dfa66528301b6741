// The names under which a profile counts cycles.
#pragma once

#include <array>
#include <numeric>

#include "models/events/core_events.h"
#include "models/events/engine_names.h"

namespace tilesim {

// What a core does in a cycle. A Tensix thread's cycles go by Stall, whose None is an issue.
enum class CoreUse : uint8_t {
    Busy,
    Fetch,
    Mispredict,
    Operand,
    Divide,
    Serialize,
    StoreQueue,
    FifoFull,  // from here on, the core waits for something outside it
    TensixSync,
    Mailbox,
    Register,
    BufferData,
    BufferSpace,
    Semaphore,
    NocRead,
    NocWrite,
    Noc,
    OtherCores,
    L1Word,
    Halted,
    Reset,
};
std::string_view name_of(CoreUse use);
CoreUse use_of(const CoreStalled& stall);
CoreUse use_of_polling(uint32_t address);

// Cycles by CoreUse or by Stall.
template <typename Reason>
struct CyclesBy {
    static constexpr unsigned kReasons = 32;

    std::array<Cycle, kReasons> cycles{};

    Cycle& operator[](Reason reason) { return cycles[static_cast<unsigned>(reason)]; }
    Cycle operator[](Reason reason) const { return cycles[static_cast<unsigned>(reason)]; }
    Cycle busy() const { return cycles[0]; }
    Cycle total() const { return std::accumulate(cycles.begin(), cycles.end(), Cycle{0}); }

    void operator+=(const CyclesBy& other) {
        for (unsigned reason = 0; reason < kReasons; ++reason) {
            cycles[reason] += other.cycles[reason];
        }
    }
};

// What a cycle of the critical path is spent on.
enum class Limit : uint8_t {
    Brisc,  // a core's own code, in the order of Core
    Trisc0,
    Trisc1,
    Trisc2,
    Ncrisc,
    UnpackThread,  // a thread's instructions for none of the units below
    MathThread,
    PackThread,
    Unpackers,
    Matrix,
    Vector,
    Packer,
    Scalar,
    Config,
    Mover,
    NocReads,
    NocWrites,
    OtherWorkers,
    Startup,
};
constexpr unsigned kLimitCount = static_cast<unsigned>(Limit::Startup) + 1;

constexpr Limit limit_of(Core core) { return static_cast<Limit>(core); }
constexpr Limit limit_of_thread(unsigned thread) {
    return static_cast<Limit>(static_cast<unsigned>(Limit::UnpackThread) + thread);
}
Limit limit_of(Engine engine);

std::string_view name_of(Limit limit);

}  // namespace tilesim
