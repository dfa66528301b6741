#include "models/tile/stream_registers.h"

#include <fmt/core.h>

namespace tilesim {
namespace {

// The registers' numbers, from tt-metal's noc_overlay_parameters.h. After the named slots come the phase, the count
// of messages, the remote source, the performance options, the configuration pointer and six scratch words.
enum Slot : unsigned { kBufferStart, kBufferSize, kFreeSpace, kAddToFreeSpace };
constexpr std::array kBlackhole = {8U, 10U, 297U, 270U, 29U, 259U, 4U, 35U, 31U, 36U, 37U, 38U, 39U, 40U, 41U};
constexpr std::array kWormhole = {3U, 4U, 64U, 34U, 11U, 18U, 0U, 37U, 12U, 248U, 249U, 250U, 251U, 252U, 253U};

constexpr unsigned kDestinationBits = 6;
constexpr uint32_t kFreeSpaceMask = (1U << 17) - 1;

}  // namespace

StreamRegisters::StreamRegisters(TensixState& state, Signal& written)
    : state_(state),
      written_(written),
      indices_(state.spec.noc_version == NocVersion::Wormhole ? kWormhole : kBlackhole) {}

Reply StreamRegisters::store(const Access& access, uint32_t value) {
    const size_t slot = slot_at(access);
    const unsigned stream = stream_at(access.address);
    if (slot == kAddToFreeSpace && value % (1U << kDestinationBits) != 0) {
        unmodelled_register(access);
    }
    if (slot == kBufferSize || slot == kAddToFreeSpace) {
        uint32_t& space = words_[kFreeSpace][stream];
        space = (slot == kBufferSize ? value : space + (value >> kDestinationBits)) & kFreeSpaceMask;
        state_.write_watch.written(kAddress + stream * kBytesEach + 4 * indices_[kFreeSpace], 4, access.cycle);
    }
    if (slot != kFreeSpace && slot != kAddToFreeSpace) {
        words_[slot][stream] = value;
    }
    state_.events.emit(StreamWritten{access.cycle, access.cause, access.address, value});
    state_.write_watch.written(access.address, 4, access.cycle);
    written_.notify(access.cycle + 1);
    return Reply::done();
}

std::string StreamRegisters::describe(uint32_t address) const {
    return fmt::format("stream {} register {}", stream_at(address), address % kBytesEach / 4);
}

size_t StreamRegisters::slot_at(const Access& access) const {
    const size_t slot = std::ranges::find(indices_, access.address % kBytesEach / 4) - indices_.begin();
    if (slot == indices_.size()) {
        unmodelled_register(access);
    }
    return slot;
}

}  // namespace tilesim
