#pragma once

#include <optional>
#include <span>
#include <systemc>
#include <vector>

#include "models/frontend/tensix_thread.h"
#include "models/isa/riscv.h"
#include "models/riscv/csrs.h"
#include "models/riscv/l1_port.h"
#include "models/riscv/poll_detector.h"

namespace tilesim {

// One of a tile's five RV32 cores. It runs ahead over its registers, its local RAM and pushes to a FIFO with room,
// and waits for its turn at everything else.
class RiscvCore final : public sc_core::sc_module, private Actor {
public:
    static constexpr uint32_t kLocalRamAddress = 0xFFB00000;

    RiscvCore(const sc_core::sc_module_name& name, Core core, TensixState& state,
              std::span<TensixThread, kThreadCount> threads);

    void release_reset(uint32_t pc, Cycle cycle);
    void assert_reset();
    void invalidate_instructions() { code_.clear(); }

    std::span<uint8_t> local_ram() { return local_ram_; }
    std::optional<Wait> wait() const;

private:
    enum class Mode : uint8_t { Reset, Running, Blocked, Polling, Parked, Stopped };

    // A decoded word of L1. Like the card's instruction cache, it does not notice stores.
    struct Slot {
        RiscvInstruction instruction;
        uint32_t predicted_skip;  // from the next instruction to where this one last went
    };

    // How an instruction that reaches outside the core ended. If it is not done, it runs again from `cycle`.
    struct Outcome {
        Cycle cycle;  // when the core goes on
        uint32_t value;
        uint16_t latency;  // until the value can be used
        bool done;

        static Outcome later(Cycle cycle) { return {cycle, 0, 0, false}; }
    };

    // riscv_core.cpp
    Cycle act(Cycle now) override;
    Outcome decode(Slot& slot);
    Outcome access_csr(const RiscvInstruction& instruction, uint32_t operand);
    Outcome stop(Rule rule, const std::string& detail);
    Outcome stop_at_jump(uint32_t target);
    bool can_fetch(uint32_t pc) const { return pc < state_.l1.size() && pc % 4 == 0; }
    Origin origin() const { return {pc_, core_}; }

    // execute.cpp
    Cycle execute();

    // execute_float.cpp
    Outcome execute_float(const RiscvInstruction& instruction, uint32_t integer);

    // memory_access.cpp
    Outcome load(uint32_t address, unsigned bytes);
    Outcome store(uint32_t address, uint32_t value, unsigned bytes);
    Outcome modify_atomically(RiscvOp op, uint32_t address, uint32_t operand);
    Outcome push(unsigned window, uint32_t word);
    Outcome refused(const Reply& reply, uint32_t address);
    uint32_t aligned(uint32_t address, unsigned bytes);
    void report_misaligned(uint32_t address, unsigned bytes);
    Outcome stop_at_address(uint32_t address);
    uint8_t* local_bytes(uint32_t address);
    Reply load_shared_word(uint32_t address);
    bool falls_asleep(uint32_t word_address, uint32_t word);
    std::string describe(uint32_t address) const;

    Core core_;
    TensixState& state_;
    std::span<TensixThread, kThreadCount> threads_;
    Mode mode_ = Mode::Reset;
    uint32_t pc_ = 0;
    Cycle cycle_ = 0;  // at which the instruction at pc_ may start
    uint64_t retired_ = 0;
    RiscvRegisters x_{};
    std::array<Cycle, std::tuple_size_v<RiscvRegisters>> ready_at_{};
    std::array<uint32_t, 32> f_{};
    std::array<Cycle, 32> float_ready_at_{};
    uint32_t blocked_on_ = 0;
    std::vector<uint8_t> local_ram_;
    ZeroedMemory code_;
    L1Port l1_port_;
    Csrs csrs_;
    PollDetector poll_;
};

}  // namespace tilesim
