#pragma once

#include <deque>
#include <functional>
#include <map>
#include <unordered_map>

#include "models/events/core_events.h"
#include "models/events/data_flow.h"
#include "models/spec/chip_spec.h"
#include "sim/analysis/races/semaphore_order.h"

namespace tilesim::races {

// Follows one tile's events, and knows at each what the program's synchronisation puts before it.
class Order {
public:
    using LostGet = std::function<void(unsigned semaphore, const Step& post, const Step& get, bool was_lost)>;

    Order(const ChipSpec& chip, LostGet on_lost_get) : chip_(chip), on_lost_get_(std::move(on_lost_get)) {}

    // The host starts a kernel only once the last has ended.
    void begin_kernel();

    // core_order.cpp
    // That of the instructions and settings seen so far.
    Arch arch() const { return arch_; }

    void follow(const CoreExecuted& event);
    void follow(const CoreAccessed& event);
    void follow(const ConfigWritten& event);
    void follow(const StreamWritten& event);
    // Of a core's access that is landing, or of the part of an instruction that acts as it issues.
    Moment moment_of(Cause cause, Cycle cycle, bool is_config_store = false);

    // thread_order.cpp
    void follow(const InstructionIssued& event);
    void follow(const BankChanged& event);
    // Also follows the waits for banks, and the words in L1, that the step implies.
    Moment moment_of(const DataFlow& flow);

    // How often each instruction has run in this kernel, by pc.
    using Counts = std::unordered_map<uint32_t, uint64_t>;
    const Counts& counts_of(Core core) const { return cores_[static_cast<unsigned>(core)].counts; }
    const Counts& counts_of(unsigned thread) const { return threads_[thread].counts; }

private:
    static constexpr unsigned kSemaphoreCount = 8;
    static constexpr unsigned kMutexCount = 8;

    // A push, or a store on its way to a register.
    struct Sent {
        Moment moment;
        uint32_t value;
    };
    struct CoreState {
        VectorClock clock;
        std::deque<Sent> stores;
        Counts counts;
    };
    struct LatchedWait {
        uint32_t block_mask = 0;
        uint32_t word = 0;
        VectorClock at_latch;
        bool is_met = false;  // a SEMWAIT, which has then gained this
        VectorClock gained;
    };
    struct ThreadState {
        VectorClock clock;
        std::deque<Sent> pushes;
        std::deque<Moment> recent;  // its latest instructions
        std::array<std::deque<Moment>, kLateUnits> queued;
        std::array<VectorClock, kLateUnits> finished;
        LatchedWait wait;
        bool tracks_config = false;  // automatic TTSync
        Counts counts;
    };
    struct Banks {
        std::array<VectorClock, 2> given;
        std::array<BankOwner, 2> owner{};
        std::array<unsigned, 2> next{};  // the bank that each BankOwner uses next
    };

    // core_order.cpp
    void load(Core core, uint32_t address);
    void store(const Moment& now, uint32_t address, uint32_t value);
    void learn_of_idle(VectorClock& clock, unsigned thread) const;
    void acquire_word(VectorClock& clock, uint32_t address) const;
    void step_semaphore(unsigned index, bool posts, const Moment& now);

    // thread_order.cpp
    void take_push(const Issue& issue);
    void check_semaphore_waits();
    void end_wait(unsigned thread);
    void synchronise(const Issue& issue, const Moment& now);
    void enqueue(const Issue& issue, LateUnit unit);
    Moment late_moment(const Issue& issue, LateUnit unit, Cycle cycle, const VectorClock* awaited);

    const ChipSpec& chip_;
    LostGet on_lost_get_;
    std::array<CoreState, kCoreCount> cores_;
    std::array<ThreadState, kThreadCount> threads_;
    std::array<SemaphoreOrder, kSemaphoreCount> semaphores_;
    std::array<VectorClock, kMutexCount> mutexes_;
    std::array<Banks, 2> banks_;
    std::unordered_map<uint32_t, VectorClock> words_;                     // of the last store to each
    std::map<std::pair<Core, Core>, std::deque<VectorClock>> mailboxes_;  // by sender and receiver
    std::array<std::deque<VectorClock>, kThreadCount> pc_buffers_;
    Arch arch_{};
};

}  // namespace tilesim::races
