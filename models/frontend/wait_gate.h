#pragma once

#include <array>
#include <optional>
#include <string>

#include "models/control/sync_unit.h"
#include "models/isa/tensix.h"

namespace tilesim {

// Latches a thread's STALLWAIT, SEMWAIT or STREAMWAIT, and blocks the chosen kinds of instruction until its conditions
// hold.
class WaitGate {
public:
    WaitGate(unsigned thread, TensixState& state, SyncUnit& sync) : thread_(thread), state_(state), sync_(sync) {}

    // Whether the gate latches this instruction.
    static bool is_wait(uint32_t word, Arch arch);

    // The block-mask bits that stop an instruction.
    static uint32_t blockers_of(uint32_t word, Arch arch);

    // What a wait blocks, and the units that it waits for, a bit for each UnitCondition.
    enum UnitCondition : unsigned {
        kScalarIdle,
        kUnpacker0Idle,
        kUnpacker1Idle,
        kPackerIdle,
        kMatrixIdle,
        kSrcAWithUnpacker,
        kSrcBWithUnpacker,
        kSrcAWithMatrix,
        kSrcBWithMatrix,
        kMoverIdle,
        kCoreAccessesDone,
        kVectorIdle,
        kConfigIdle,
    };
    static uint32_t block_mask_of(uint32_t wait);
    static uint32_t unit_conditions_of(uint32_t wait, Arch arch);
    // SEMWAIT's conditions.
    static constexpr uint32_t kWhileZero = 1;
    static constexpr uint32_t kWhileAtMaximum = 2;

    void latch(const Issue& issue);

    // Checks the conditions. Call it before blocks() in each of the thread's turns. Where opens_at() stays kNever,
    // the thread is woken when a condition may have changed.
    void update(Cycle now) {
        if (block_mask_ != 0 && now >= unmet_until_) {
            check(now);
        }
    }

    bool is_latched() const { return block_mask_ != 0; }
    bool blocks(uint32_t blockers) const { return (block_mask_ & blockers) != 0; }
    Cycle opens_at() const { return block_mask_ != 0 ? opens_at_ : kNever; }
    Stall reason() const { return reason_; }

    // What a latched SEMWAIT or STREAMWAIT finds wanting, for a hang report.
    std::string describe_awaited() const;
    unsigned awaited_semaphore() const;
    Origin latched_by() const { return latched_by_; }

private:
    struct Condition {
        Cycle met_at;
        Stall reason;
    };

    struct StreamCondition {
        unsigned selector;
        unsigned index;
        uint32_t target;
    };

    StreamCondition stream_condition(uint32_t word) const;
    void check(Cycle now);
    Condition check_stream(const StreamCondition& condition, Cycle now);
    Condition check_unit(unsigned bit);
    bool holds_back(const SyncUnit::Semaphore& semaphore) const;

    unsigned thread_;
    TensixState& state_;
    SyncUnit& sync_;
    uint32_t block_mask_ = 0;  // zero when nothing is latched
    uint32_t unit_conditions_ = 0;
    uint32_t semaphores_ = 0;
    uint32_t semaphore_conditions_ = 0;
    std::optional<StreamCondition> stream_;
    bool met_ = false;
    Cycle latched_from_ = 0;
    Origin latched_by_;
    Cycle unmet_until_ = 0;  // as far as is known: later work can only put it off
    Cycle opens_at_ = 0;
    Stall reason_ = Stall::None;
};

}  // namespace tilesim
