#pragma once

#include <optional>
#include <span>
#include <systemc>

#include "models/frontend/tensix_thread.h"
#include "models/isa/riscv.h"
#include "models/riscv/core_probe.h"
#include "models/riscv/core_timeline.h"
#include "models/riscv/csrs.h"
#include "models/riscv/instruction_cache.h"
#include "models/riscv/load_store_unit.h"
#include "models/riscv/poll_detector.h"
#include "models/riscv/posted_stores.h"
#include "models/riscv/sprint.h"

namespace tilesim {

// How a core runs: for speed, with observers of its every cycle, or in a Sprint.
enum class Pace : uint8_t { Plain, Traced, Sprint };

// One of a tile's five RV32 cores. It runs ahead over its registers, its local RAM, pushes to a FIFO with room and most
// stores to registers, which land later, and waits for its turn at everything else.
class RiscvCore final : private Actor, public sc_core::sc_module {
public:
    static constexpr uint32_t kLocalRamAddress = 0xFFB00000;
    static constexpr uint32_t kMostLocalRamBytes = 8192;
    // One window for each thread. A TRISC uses the first, and reaches its own thread through it.
    static constexpr uint32_t kPushAddress = 0xFFE40000;
    static constexpr uint32_t kPushWindowBytes = 0x10000;
    static unsigned push_window_at(uint32_t address) { return (address - kPushAddress) / kPushWindowBytes; }

    RiscvCore(const sc_core::sc_module_name& name, Core core, TensixState& state,
              std::span<TensixThread, kThreadCount> threads, Sprint& sprint, DecodedCode& decoder);

    void release_reset(uint32_t pc, Cycle cycle);
    void assert_reset();
    void invalidate_instructions() { code_.clear(); }
    void inject(DelaySource& delays) { delays_ = &delays; }

    std::span<const uint8_t> instruction_ram() const { return code_.ram(); }
    void write_instruction_ram(uint32_t offset, std::span<const uint8_t> bytes, Cycle cycle, Cause cause);

    std::span<uint8_t> local_ram() { return {local_ram_.data(), local_ram_bytes_}; }
    std::optional<Wait> wait() const;
    Cycle reached() const { return cycle_; }

    // Tells the core's observers of the wait that it is in, up to `cycle`.
    void account_until(Cycle cycle);

    // For its Sprint: sprint.cpp.
    bool can_sprint() const;
    void sprint();
    InstructionCache& code() { return code_; }

    // For a debugger: debug_access.cpp. A core that waits, polls or has stopped accepts no change.
    void attach(CoreProbe& probe) { probe_ = &probe; }
    CorePosition position() const;
    bool has_turn() const { return is_turn(cycle_); }
    bool has_stores_due() const { return posted_.next_due() <= cycle_; }
    bool accept_change();
    bool set_register(unsigned number, uint32_t value);
    void pause(Cycle now);  // even one that polls or has stopped then accepts changes
    void resume(Cycle now);
    bool is_stopped() const { return mode_ == Mode::Stopped; }

private:
    friend class TileState;

    enum class Mode : uint8_t { Reset, Running, Blocked, Polling, Parked, Stopped };

    // How an instruction that reaches outside the core ended. If it is done, it started at cycle_. If not, it runs
    // again from `cycle`.
    struct Outcome {
        Cycle cycle;  // when the core goes on
        uint32_t value;
        uint16_t latency;  // until the value can be used
        bool done;

        static Outcome later(Cycle cycle) { return {cycle, 0, 0, false}; }
    };

    // riscv_core.cpp
    Cycle act(Cycle now) override;
    Cycle run(Cycle now);
    void wake_from_poll(Cycle now);
    void take_delay();
    void set_options(uint32_t cfg0);
    void apply_prediction_option();
    Outcome stop(Rule rule, const std::string& detail);
    Outcome stop_at_jump(uint32_t target);
    bool can_fetch(uint32_t pc) const { return (pc < l1_.size() || code_.is_in_ram(pc)) && pc % 4 == 0; }
    Origin origin() const { return {pc_, core_}; }
    uint64_t retired() const { return retired_less_position_ + InstructionCache::index_of(pc_); }
    void move_to(uint32_t pc, uint64_t retired) {
        pc_ = pc;
        retired_less_position_ = retired - InstructionCache::index_of(pc);
    }
    bool is_trisc() const { return core_ != Core::Brisc && core_ != Core::Ncrisc; }
    bool is_traced() const { return __builtin_expect(static_cast<long>(state_.events.tracing_cores()), 0) != 0; }

    // Holds back the instruction at pc_. A pace other than Traced saves it from asking for observers.
    template <Pace Chosen = Pace::Traced>
    void wait_until(Cycle cycle, CoreStall reason, uint32_t address = 0) {
        if (cycle > cycle_) {
            cycle_ = cycle;
            poll_.note_delay();
            if (Chosen == Pace::Traced && is_traced()) {
                timeline_.stalled(cycle, origin(), reason, address);
            }
        }
    }

    // Whether the instruction at pc_ may touch shared state. The core's own stores that are due land first.
    bool take_turn() { return (posted_.next_due() > cycle_ || land_stores(cycle_)) && is_turn(cycle_); }

    Outcome give_up_sprint() {
        sprint_.give_up();
        return Outcome::later(cycle_);
    }

    // execute.cpp. It runs until the core has to wait, and returns the cycle at which it goes on.
    template <Pace Chosen>
    class Loop;
    template <Pace Chosen>
    Cycle execute();

    // execute_rare.cpp
    Outcome execute_rare(const RiscvInstruction& instruction);
    Outcome stop_at_illegal(uint32_t word);
    Outcome access_csr(const RiscvInstruction& instruction, uint32_t operand);
    Outcome fence(RiscvOp op);
    Outcome serialized(uint32_t value) const;

    // execute_float.cpp
    Outcome execute_float(const RiscvInstruction& instruction, uint32_t integer);

    // pushes.cpp
    Outcome push(unsigned window, uint32_t word);
    void await_run();
    void push_run(Cycle now);
    // The common case of push(), which leaves all else to it.
    [[gnu::always_inline]] bool try_push(uint32_t word, uint32_t pc, Cycle cycle) {
        if (own_thread_ == nullptr || !lsu_.is_queue_clear(cycle) || !own_thread_->push(word, {pc, core_}, cycle)) {
            return false;
        }
        lsu_.send_at_once(cycle);
        poll_.reset();
        return true;
    }

    // l1_access.h
    template <Pace Chosen>
    Outcome load_from_l1(uint32_t address, unsigned bytes);
    template <Pace Chosen>
    Outcome store_to_l1(uint32_t address, uint32_t value, unsigned bytes);
    template <Pace Chosen>
    bool may_access_l1(uint32_t address, bool is_store);
    template <Pace Chosen>
    bool falls_asleep(uint32_t word_address, uint32_t word);
    Outcome loaded(uint32_t value, Cycle latency);
    uint32_t aligned(uint32_t address, unsigned bytes);

    Outcome load(uint32_t address, unsigned bytes) {
        return address < l1_.size() ? load_any_from_l1(address, bytes) : load_from_register(address, bytes);
    }
    [[gnu::always_inline]] Outcome store(uint32_t address, uint32_t value, unsigned bytes) {
        if (address < l1_.size()) {
            return store_any_to_l1(address, value, bytes);
        }
        if (const unsigned window = push_window_at(address); window < kThreadCount && bytes == 4) {
            return push(window, value);
        }
        return address % bytes == 0 && local_bytes(address) == nullptr ? store_to_register(address, value, bytes)
                                                                       : store_astray(address, value, bytes);
    }
    uint8_t* local_bytes(uint32_t address) {
        const uint32_t offset = address - kLocalRamAddress;
        return offset < local_ram_bytes_ ? &local_ram_[offset] : nullptr;
    }

    // memory_access.cpp
    Outcome load_any_from_l1(uint32_t address, unsigned bytes);
    Outcome load_from_register(uint32_t address, unsigned bytes);
    Outcome load_astray(uint32_t address, unsigned bytes);
    Outcome store_any_to_l1(uint32_t address, uint32_t value, unsigned bytes);
    Outcome store_astray(uint32_t address, uint32_t value, unsigned bytes);
    Outcome modify_atomically(RiscvOp op, uint32_t address, uint32_t operand);
    void report_misaligned(uint32_t address, unsigned bytes);
    void watch_ttsync(uint32_t address);
    bool sleeps_in_loop();
    void trace_access(uint32_t address, unsigned bytes, uint32_t value, bool is_store) const {
        if (is_traced()) {
            state_.events.emit(CoreAccessed{cycle_, origin(), address, bytes, value, is_store});
        }
    }

    // register_access.cpp
    Outcome store_to_register(uint32_t address, uint32_t value, unsigned bytes);
    bool lands_at_once(uint32_t address) const;
    std::optional<Outcome> follow_own_stores(const RegisterBlock* block, uint32_t address);
    bool land_stores(Cycle last);
    void finish_store(Cycle cycle);
    void drop_stores(Cycle cycle);
    Outcome refused(const Reply& reply, uint32_t address);
    Outcome stop_at_address(uint32_t address);
    std::string describe(uint32_t address) const;

    // What every turn needs comes first: on a whole chip, each line of it misses the host's caches.
    Core core_;
    Mode mode_ = Mode::Reset;
    bool watches_ttsync_;
    uint32_t pc_ = 0;
    Cycle cycle_ = 0;                     // at which the instruction at pc_ may start
    uint64_t retired_less_position_ = 0;  // changes only at a jump
    Cycle all_ready_at_ = 0;              // from then on, ready_at_ holds nothing back and need not be kept up
    Cycle redirected_at_ = 0;             // the end of the latest misprediction
    Cycle unpredicted_until_ = 0;         // jumps up to this cycle are expected to fall through
    Cycle last_register_store_leaves_ = 0;
    TensixState& state_;
    const Timing& timing_;
    Sprint& sprint_;
    TensixThread* own_thread_;  // behind the first push window, with the other threads after it
    std::span<uint8_t> l1_;
    uint32_t local_ram_bytes_;
    uint32_t blocked_on_ = 0;
    unsigned awaited_run_ = 0;  // the pushes for which it waits for room, if there are several
    CoreOptions options_;
    RiscvRegisters x_{};
    InstructionCache code_;
    PostedStores posted_;
    std::array<Cycle, std::tuple_size_v<RiscvRegisters>> ready_at_{};
    LoadStoreUnit lsu_;
    PollDetector poll_;
    std::array<uint8_t, kMostLocalRamBytes> local_ram_{};

    std::array<uint32_t, 32> f_{};
    std::array<Cycle, 32> float_ready_at_{};
    DelaySource* delays_ = nullptr;
    uint64_t delay_asked_at_ = ~uint64_t{0};  // in instructions retired
    CoreTimeline timeline_;
    Csrs csrs_;
    CoreProbe* probe_ = nullptr;
    std::optional<Mode> paused_in_;
    struct TtsyncLoad {
        uint32_t pc;
        uint64_t retired;
    };
    std::optional<TtsyncLoad> ttsync_load_;  // the latest
};

}  // namespace tilesim
