#include "models/frontend/thread_registers.h"

#include <fmt/core.h>

namespace tilesim {
namespace {

constexpr uint32_t kMopsExpanded = ThreadRegisters::kSyncAddress + 8;

unsigned semaphore_at(uint32_t address) { return (address - SyncUnit::kSemaphoreAddress) / 4; }
unsigned pc_buffer_at(uint32_t address) {
    return (address - ThreadRegisters::kSyncAddress) / ThreadRegisters::kPcBufferBytes;
}

}  // namespace

Reply ThreadRegisters::load(const Access& access) {
    if (access.client == Core::Brisc) {
        return pc_buffers_[pc_buffer_at(access.address)].wait_until_starved(access);
    }
    TensixThread& thread = threads_[thread_of(access.client)];
    if (const unsigned index = semaphore_at(access.address); index < SyncUnit::kSemaphores) {
        return Reply::done(sync_.semaphore(index).value);
    }
    switch (access.address) {
        case kSyncAddress: return pc_buffers_[thread_of(access.client)].pop(access);
        case kThreadIdle: return thread.wait_until_idle(access);
        case kMopsExpanded: return thread.wait_for_mops(access);
        default: return Reply::unmapped();
    }
}

Reply ThreadRegisters::store(const Access& access, uint32_t value) {
    if (access.client == Core::Brisc) {
        return pc_buffers_[pc_buffer_at(access.address)].push(access, value);
    }
    if (const unsigned index = semaphore_at(access.address); index < SyncUnit::kSemaphores) {
        return sync_.store(access, index, value);
    }
    if (const unsigned index = (access.address - kMopAddress) / 4; index < std::tuple_size_v<MopRegisters>) {
        threads_[thread_of(access.client)].set_mop_register(index, value, access.cycle);
        return Reply::done();
    }
    // A store to a TTSync word only keeps the load that follows it in order. One to a PC buffer is lost.
    return access.address >= kSyncAddress && access.address <= kMopsExpanded ? Reply::done() : Reply::unmapped();
}

std::string ThreadRegisters::describe(uint32_t address) const {
    if (const unsigned index = semaphore_at(address); index < SyncUnit::kSemaphores) {
        return fmt::format("semaphore {}", index);
    }
    switch (address) {
        case kThreadIdle: return "its Tensix thread to finish";
        case kMopsExpanded: return "its MOP expander to finish";
        default: return "a PC buffer";
    }
}

}  // namespace tilesim
