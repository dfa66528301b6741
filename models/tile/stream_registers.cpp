#include "models/tile/stream_registers.h"

#include <fmt/core.h>

namespace tilesim {
namespace {

unsigned stream_at(uint32_t address) { return (address - StreamRegisters::kAddress) / StreamRegisters::kBytesEach; }

}  // namespace

Reply StreamRegisters::store(const Access& access, uint32_t value) {
    word(access) = value;
    state_.events.emit(StreamWritten{access.cycle, access.cause, access.address, value});
    state_.write_watch.written(access.address, 4, access.cycle);
    written_.notify(access.cycle + 1);
    return Reply::done();
}

std::string StreamRegisters::describe(uint32_t address) const {
    return fmt::format("stream {} register {}", stream_at(address), address % kBytesEach / 4);
}

uint32_t& StreamRegisters::word(const Access& access) {
    const size_t slot = streams::slot_of(access.address % kBytesEach / 4);
    if (slot == streams::kModelled.size()) {
        unmodelled_register(access);
    }
    return words_[stream_at(access.address)][slot];
}

}  // namespace tilesim
