#pragma once

#include <array>

#include "models/control/streams.h"

namespace tilesim {

// Of the NoC overlay, the registers of each stream that software uses as storage and as counters: those that count a
// circular buffer's pages, those that STREAMWAIT reads, the scratch words, and the count of free space with its adder.
class StreamRegisters : public RegisterBlock {
public:
    static constexpr uint32_t kAddress = streams::kAddress;
    static constexpr uint32_t kBytesEach = streams::kBytesEach;
    static constexpr unsigned kStreams = 64;

    StreamRegisters(TensixState& state, Signal& written);

    Reply load(const Access& access) override {
        return Reply::done(words_[slot_at(access)][stream_at(access.address)]);
    }
    Reply store(const Access& access, uint32_t value) override;
    std::string describe(uint32_t address) const override;

private:
    friend class TileState;

    using Indices = std::array<unsigned, 15>;

    static unsigned stream_at(uint32_t address) { return (address - kAddress) / kBytesEach; }
    size_t slot_at(const Access& access) const;

    TensixState& state_;
    Signal& written_;
    const Indices& indices_;
    std::array<std::array<uint32_t, kStreams>, std::tuple_size_v<Indices>> words_{};
};

}  // namespace tilesim
