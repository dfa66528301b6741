#pragma once

#include <array>
#include <functional>
#include <systemc>

#include "models/sched/ring.h"
#include "models/spec/traits/tile.h"
#include "models/state/tensix_state.h"
#include "models/state/thread_turns.h"

namespace tilesim {

// Reads and writes the backend configuration for threads and cores. A WRCFG, CFGSHIFTMASK or STREAMWRCFG lands after
// the next instruction has issued, so that instruction still sees the old value. A core's access waits for every
// instruction that has entered, so a stream of WRCFG starves it.
class ConfigUnit : public BackendUnit, public sc_core::sc_module, public RegisterBlock, private Actor {
public:
    // Cores see both states, on some chips a window that writes to both, and then each thread's words.
    static constexpr uint32_t kAddress = 0xFFEF0000;

    ConfigUnit(const sc_core::sc_module_name& name, TensixState& state);

    Dispatch present(const Issue& issue) override;

    Reply load(const Access& access) override;
    Reply store(const Access& access, uint32_t value) override;
    std::string describe(uint32_t address) const override;

    // Writes a word at once, numbered as in the address window. False if no shared word has that number.
    bool write_window(unsigned word, uint32_t value, Cycle cycle, Cause cause);

    // Notified when a program asks for a core's instruction cache to be emptied.
    std::function<void(Core)> invalidate_instructions = [](Core) {};
    // Notified when a thread turns automatic TTSync on.
    std::function<void()> track_accesses = [] {};

private:
    struct PendingWrite {
        Issue issue;
        Cycle lands_at;
        unsigned state;
        unsigned index;
        unsigned count;
        std::array<uint32_t, 4> values;
    };

    Cycle act(Cycle now) override;
    Dispatch write_thread_word(const Issue& issue);
    Dispatch read_holding_thread(const Issue& issue);
    unsigned window_word(unsigned thread, unsigned index) const;
    void access_now(const Issue& issue);
    void write_later(const Issue& issue);
    bool in_range(const Issue& issue, unsigned index, unsigned limit) const;
    void write(unsigned state, unsigned index, uint32_t value, Cycle cycle, Cause cause);
    void write_with_side_effects(unsigned state, unsigned index, uint32_t value, Cycle cycle, Cause cause);

    TensixState& state_;
    TileTraits traits_;
    Cycle last_read_at_ = kNever;  // by RDCFG
    Ring<PendingWrite, 8> pending_;
    ThreadTurns turns_;
    Cycle access_free_at_ = 0;  // the one stage in which the configuration is read or written
};

}  // namespace tilesim
