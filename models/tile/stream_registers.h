#pragma once

#include <array>

#include "models/state/tensix_state.h"

namespace tilesim {

// Of the NoC overlay, the two registers of each stream that software uses to count a circular buffer's pages.
class StreamRegisters : public RegisterBlock {
public:
    static constexpr uint32_t kAddress = 0xFFB40000;
    static constexpr uint32_t kBytesEach = 0x1000;
    static constexpr unsigned kStreams = 64;

    explicit StreamRegisters(TensixState& state) : state_(state) {}

    Reply load(const Access& access) override { return Reply::done(word(access)); }
    Reply store(const Access& access, uint32_t value) override;
    std::string describe(uint32_t address) const override;

private:
    uint32_t& word(const Access& access);

    TensixState& state_;
    std::array<std::array<uint32_t, 2>, kStreams> words_{};
};

}  // namespace tilesim
