#pragma once

#include <algorithm>
#include <array>

#include "models/state/tensix_state.h"

// The NoC overlay's stream registers, as Tensix instructions reach them.
namespace tilesim::streams {

constexpr uint32_t kAddress = 0xFFB40000;
constexpr uint32_t kBytesEach = 0x1000;

constexpr unsigned kBufferStart = 8;
constexpr unsigned kBufferSize = 10;
constexpr unsigned kPhase = 29;
constexpr unsigned kMessagesReceived = 259;
constexpr std::array kModelled = {kBufferStart, kBufferSize, kPhase, kMessagesReceived};

// A register's place in kModelled, or the size of that.
constexpr size_t slot_of(unsigned index) { return std::ranges::find(kModelled, index) - kModelled.begin(); }

// The stream that one of a thread's four selectors names.
inline unsigned selected(const TensixState& state, unsigned thread, unsigned selector) {
    return state.config.get(thread, cfg::STREAM_ID_SYNC_SEC_BankSel[selector]);
}

inline uint32_t read(const TensixState& state, unsigned stream, unsigned index, Cycle cycle) {
    return state.bus.load({cycle, kAddress + stream * kBytesEach + 4 * index, Core::Host, Origin{}}).value;
}

}  // namespace tilesim::streams
