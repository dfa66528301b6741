#pragma once

#include <array>

#include "models/control/streams.h"

namespace tilesim {

// Of the NoC overlay, the two registers of each stream that software uses to count a circular buffer's pages, and the
// two that STREAMWAIT reads. They are plain storage.
class StreamRegisters : public RegisterBlock {
public:
    static constexpr uint32_t kAddress = streams::kAddress;
    static constexpr uint32_t kBytesEach = streams::kBytesEach;
    static constexpr unsigned kStreams = 64;

    StreamRegisters(TensixState& state, Signal& written) : state_(state), written_(written) {}

    Reply load(const Access& access) override { return Reply::done(word(access)); }
    Reply store(const Access& access, uint32_t value) override;
    std::string describe(uint32_t address) const override;

private:
    friend class TileState;

    uint32_t& word(const Access& access);

    TensixState& state_;
    Signal& written_;
    std::array<std::array<uint32_t, streams::kModelled.size()>, kStreams> words_{};
};

}  // namespace tilesim
