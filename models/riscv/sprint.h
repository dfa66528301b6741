#pragma once

#include <array>
#include <span>

#include "models/riscv/undo_log.h"
#include "models/state/tensix_state.h"

namespace tilesim {

class RiscvCore;

// Takes a tile in which only cores are awake far ahead, one core after another, where they would otherwise take turns
// with each other and with other tiles at every access to L1.
//
// That ends in the same state as cycle order if the cores keep to their registers, local RAM, decoded code and L1, if
// none writes a block that another touches, and if nothing reaches the tile meanwhile. None of this is known
// beforehand, so a sprint logs what it changes, and is undone and run again up to the last cycle for which it all
// holds.
class Sprint {
public:
    Sprint(TensixState& state, std::span<RiscvCore, kCoreCount> cores) : state_(state), cores_(cores) {}

    // For the grid, before and after each of the scheduler's runs. Nothing can come before the first any more.
    void settle() { last_ = 0; }
    void run_if_wanted() {
        if (is_wanted_) [[unlikely]] {
            run();
        }
    }
    // Leaves the tile as if it had run no further than `last`.
    void cut_back(Cycle last) {
        if (last < last_) [[unlikely]] {
            repeat(last);
        }
    }
    uint64_t cycles_gained() const { return cycles_gained_; }

    // For a core that must wait for its turn at L1.
    void note_wait() {
        if (--waits_left_ == 0) [[unlikely]] {
            ask_for_run();
        }
    }

    // For the core that sprints.
    bool covers(Cycle cycle) const { return cycle <= last_; }
    // False if it must stop before this access.
    [[gnu::always_inline]] bool admits(Cycle cycle, uint32_t address, bool is_store) {
        if (!covers(cycle)) {
            return false;
        }
        latest_access_ = cycle;
        uint8_t& users = (*users_)[address / kBlockBytes % kBlocks];
        const uint8_t marks = own_mark_ | (is_store ? kWritten : 0);
        if ((users & marks) == marks) [[likely]] {
            return true;
        }
        users |= marks;
        if (users > kWritten && users != (kWritten | own_mark_)) [[unlikely]] {
            holds_until_ = 0;
            return false;
        }
        return true;
    }
    // It has met something that needs cycle order, so it should have stopped at its latest access.
    void give_up() { holds_until_ = std::min(holds_until_, latest_access_); }
    UndoLog log;

private:
    static constexpr uint32_t kBlockBytes = 64;
    static constexpr uint32_t kBlocks = 1 << 15;
    static constexpr uint8_t kWritten = 0x80;
    static constexpr Cycle kShortest = 256;
    static constexpr Cycle kLongest = 8192;
    static constexpr uint32_t kLeastPatience = 256;
    static constexpr uint32_t kMostPatience = 8192;

    using Users = std::array<uint8_t, kBlocks>;  // a bit for each core that has touched the block, and kWritten

    void ask_for_run();
    void run();
    void repeat(Cycle last);
    void run_through(Cycle last);
    void undo();
    void back_off();
    bool is_awake(unsigned core) const { return !state_.scheduler.is_asleep(ActorId::Brisc + core); }

    TensixState& state_;
    std::span<RiscvCore, kCoreCount> cores_;
    uint32_t waits_left_ = kLeastPatience;  // before the next try
    uint32_t patience_ = kLeastPatience;
    bool is_wanted_ = false;
    Cycle length_ = kShortest;  // of the next
    Cycle first_ = 0;
    Cycle last_ = 0;  // or 0 if there is no sprint that can be undone
    uint64_t cycles_gained_ = 0;

    // While the cores run.
    Cycle holds_until_ = 0;
    Cycle latest_access_ = 0;
    Users* users_ = nullptr;
    uint8_t own_mark_ = 0;
};

}  // namespace tilesim
