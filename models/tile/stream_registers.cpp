#include "models/tile/stream_registers.h"

#include <fmt/core.h>

namespace tilesim {
namespace {

constexpr uint32_t kBufferStart = 0x20;
constexpr uint32_t kBufferSize = 0x28;

unsigned stream_at(uint32_t address) { return (address - StreamRegisters::kAddress) / StreamRegisters::kBytesEach; }

}  // namespace

Reply StreamRegisters::store(const Access& access, uint32_t value) {
    word(access) = value;
    state_.write_watch.written(access.address, 4, access.cycle);
    return Reply::done();
}

std::string StreamRegisters::describe(uint32_t address) const {
    return fmt::format("stream {} register {}", stream_at(address), address % kBytesEach / 4);
}

uint32_t& StreamRegisters::word(const Access& access) {
    const uint32_t offset = access.address % kBytesEach;
    if (offset != kBufferStart && offset != kBufferSize) {
        unmodelled_register(access);
    }
    return words_[stream_at(access.address)][offset == kBufferSize ? 1 : 0];
}

}  // namespace tilesim
