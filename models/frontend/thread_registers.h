#pragma once

#include <span>

#include "models/frontend/pc_buffer.h"

namespace tilesim {

// What a TRISC sees of its own thread: the MOP registers, its PC buffer, TTSync and the semaphores.
// BRISC sees the other end of each PC buffer there.
class ThreadRegisters : public RegisterBlock {
public:
    static constexpr uint32_t kMopAddress = 0xFFB80000;
    static constexpr uint32_t kSyncAddress = 0xFFE80000;
    static constexpr uint32_t kThreadIdle = kSyncAddress + 4;
    static constexpr uint32_t kPcBufferBytes = 0x10000;

    ThreadRegisters(Scheduler& scheduler, std::span<TensixThread, kThreadCount> threads, SyncUnit& sync)
        : threads_(threads),
          sync_(sync),
          pc_buffers_{{{scheduler, threads[0]}, {scheduler, threads[1]}, {scheduler, threads[2]}}} {}

    Reply load(const Access& access) override;
    Reply store(const Access& access, uint32_t value) override;
    std::string describe(uint32_t address) const override;

private:
    std::span<TensixThread, kThreadCount> threads_;
    SyncUnit& sync_;
    std::array<PcBuffer, kThreadCount> pc_buffers_;
};

}  // namespace tilesim
