#pragma once

#include <span>

#include "models/frontend/tensix_thread.h"

namespace tilesim {

// What a TRISC sees of its own thread: the MOP registers, TTSync and the semaphores.
class ThreadRegisters : public RegisterBlock {
public:
    static constexpr uint32_t kMopAddress = 0xFFB80000;
    static constexpr uint32_t kSyncAddress = 0xFFE80000;

    ThreadRegisters(std::span<TensixThread, kThreadCount> threads, SyncUnit& sync) : threads_(threads), sync_(sync) {}

    Reply load(const Access& access) override;
    Reply store(const Access& access, uint32_t value) override;
    std::string describe(uint32_t address) const override;

private:
    std::span<TensixThread, kThreadCount> threads_;
    SyncUnit& sync_;
};

}  // namespace tilesim
