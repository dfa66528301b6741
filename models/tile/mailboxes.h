#pragma once

#include <array>

#include "models/sched/register_bus.h"
#include "models/sched/ring.h"
#include "models/state/tensix_state.h"

namespace tilesim {

// A FIFO from each of BRISC and the TRISCs to each of them. The address names the other end.
class Mailboxes : public RegisterBlock {
public:
    static constexpr uint32_t kAddress = SyncState::kMailboxAddress;
    static constexpr uint32_t kBytesEach = SyncState::kMailboxBytes;
    static constexpr unsigned kCores = SyncState::kMailboxCores;
    static constexpr uint32_t kAsksIfAnyWaits = 4;  // a bit of the address

    explicit Mailboxes(TensixState& state) : state_(state), changed_(state.scheduler) {}

    Reply load(const Access& access) override;
    Reply store(const Access& access, uint32_t value) override;
    std::string describe(uint32_t address) const override;
    unsigned unread(unsigned sender, unsigned receiver) const { return boxes_[sender][receiver].size(); }

private:
    friend class TileState;

    static constexpr unsigned kWordsPerSender = 4;

    void announce(Cycle cycle);

    TensixState& state_;
    std::array<std::array<Ring<uint32_t, kWordsPerSender>, kCores>, kCores> boxes_;  // by sender, then receiver
    std::array<unsigned, kCores> unread_{};                                          // by sender
    Signal changed_;
};

}  // namespace tilesim
