#pragma once

#include <array>
#include <optional>
#include <systemc>

#include "models/state/tensix_state.h"
#include "models/state/thread_turns.h"

namespace tilesim {

// Semaphores and mutexes. The waits that it issues are latched by each thread's WaitGate.
class SyncUnit : public BackendUnit, public sc_core::sc_module {
public:
    static constexpr unsigned kSemaphores = 8;
    static constexpr uint32_t kSemaphoreAddress = SyncState::kSemaphoreAddress;  // where a TRISC sees the first one

    struct Semaphore : SyncState::Semaphore {
        Cycle since = 0;
    };

    SyncUnit(const sc_core::sc_module_name& name, TensixState& state);

    Dispatch present(const Issue& issue) override;

    const Semaphore& semaphore(unsigned index) const { return semaphores_[index]; }
    const SyncState::Mutex& mutex(unsigned index) const { return mutexes_[index]; }
    Signal& semaphore_changed(unsigned index) { return changed_[index]; }
    Signal& stream_written() { return stream_written_; }

    // A core's store to a semaphore: an odd value gets, and an even one posts.
    Reply store(const Access& access, unsigned index, uint32_t value);

private:
    friend class TileState;

    struct Mutex : SyncState::Mutex {
        unsigned waiting = 0;  // a bit for each thread
    };

    Dispatch acquire(const Issue& issue, unsigned index);
    Dispatch release(const Issue& issue, unsigned index);
    void step(unsigned index, int by, Cycle cycle, Cause cause);
    void set(unsigned index, uint32_t value, Cycle cycle, Cause cause);

    TensixState& state_;
    std::array<Semaphore, kSemaphores> semaphores_{};
    std::vector<Signal> changed_;
    std::array<Mutex, 8> mutexes_{};
    Signal mutex_released_;
    Signal stream_written_;
    ThreadTurns turns_;
    Cycle slot_free_at_ = 0;  // one semaphore or wait operation starts in a cycle
};

}  // namespace tilesim
