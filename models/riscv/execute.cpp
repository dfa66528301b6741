// The instruction loop of a RiscvCore.
#include <cstring>

#include "models/riscv/arithmetic.h"
#include "models/riscv/riscv_core.h"
#include "models/spec/timing.h"

namespace tilesim {

using namespace riscv;

// Lives in the host's registers, and saves the core's position before anything that can look at it.
// Each function that returns a bool carries out one instruction, and says whether the core can go on.
template <Pace Chosen>
class RiscvCore::Loop {
public:
    explicit Loop(RiscvCore& core) : core_(core) { reload(); }

    // Hosts predict comparisons far better than a jump through a table, so the commonest ops are asked for first.
    [[gnu::always_inline]] Cycle run() {
        using enum RiscvOp;
        for (bool goes_on = true; goes_on;) {
            if (kTraced && core_.probe_ != nullptr) {
                save();
                if (!core_.probe_->before_instruction()) {
                    break;
                }
                reload();
            }
            const RiscvInstruction& in = slot_->instruction;
            if (in.op == Tensix) {
                begin(cycle_);
                goes_on = push_in_line();
                continue;
            }
            begin(std::max({cycle_, core_.ready_at_[in.rs1], core_.ready_at_[in.rs2]}));
            const uint32_t a = core_.x_[in.rs1];
            const uint32_t b = core_.x_[in.rs2];
            const RiscvOp op = in.op;
            if (op == Add) {
                goes_on = result((a << (slot_->shift & 31)) + b + in.immediate);
            } else if (op > Sw) {
                goes_on = compute(op, a, b + in.immediate);
            } else if (op >= Lb) {
                goes_on = access(op, a + in.immediate, b);
            } else if (op >= Beq) {
                goes_on = is_taken(op, a, b) ? jump(in.immediate) : jump(4);
            } else if (op >= Jal) {
                goes_on = jump(op == Jal ? in.immediate : ((a + in.immediate) & ~1U) - pc(), true);
            } else {
                goes_on = op == Undecoded && !kSprints ? fetch() : execute_rare();
            }
        }
        return cycle_;
    }

private:
    static constexpr bool kTraced = Chosen == Pace::Traced;
    static constexpr bool kSprints = Chosen == Pace::Sprint;

    [[gnu::always_inline]] uint32_t pc() const { return 4 * (slot_ - core_.code_.slots()); }
    [[gnu::always_inline]] void save() {
        core_.pc_ = pc();
        core_.cycle_ = cycle_;
    }
    [[gnu::always_inline]] void reload() {
        slot_ = core_.code_.slot_at(core_.pc_);
        cycle_ = core_.cycle_;
    }

    [[gnu::always_inline]] void stall(Cycle until, CoreStall reason) {
        cycle_ = until;
        if constexpr (kTraced) {
            core_.timeline_.stalled(until, {pc(), core_.core_}, reason);
        }
    }
    [[gnu::always_inline]] void begin(Cycle operands_ready_at) {
        stall(operands_ready_at, CoreStall::Operand);
        if (kTraced && core_.delays_ != nullptr) {
            save();
            core_.take_delay();
            cycle_ = core_.cycle_;
        }
    }
    [[gnu::always_inline]] void write(size_t rd, uint32_t value, Cycle latency) {
        core_.x_[rd] = value;
        core_.ready_at_[rd] = cycle_ + latency;
    }
    [[gnu::always_inline]] bool retire(Cycle occupancy = 1, CoreStall reason = CoreStall::Operand) {
        if constexpr (kTraced) {
            core_.timeline_.executed(cycle_, {pc(), core_.core_});
        }
        stall(cycle_ + occupancy, reason);
        ++slot_;
        return true;
    }
    [[gnu::always_inline]] bool result(uint32_t value, Cycle latency = 0, Cycle occupancy = 1,
                                       CoreStall reason = CoreStall::Operand) {
        write(slot_->instruction.rd, value, latency);
        return retire(occupancy, reason);
    }

    // For what the core does outside this loop.
    [[gnu::always_inline]] bool finish(const auto& action, CoreStall reason = CoreStall::Operand) {
        save();
        const size_t rd = slot_->instruction.rd;  // the action may empty the instruction cache
        const Outcome outcome = action();
        cycle_ = core_.cycle_;
        if (!outcome.done) {
            cycle_ = std::max(cycle_, outcome.cycle);
            return false;
        }
        write(rd, outcome.value, outcome.latency);
        return retire(outcome.cycle - cycle_, reason);
    }

    [[gnu::always_inline]] bool give_up() {
        core_.sprint_.give_up();
        return false;
    }

    [[gnu::always_inline]] bool compute(RiscvOp op, uint32_t a, uint32_t b) {
        using enum RiscvOp;
        if (op >= Slt && op <= Sub) {
            return result(basic_result(op, a, b));
        }
        if (op >= Mul && op <= Mulhu) {
            return result(product(op, a, b), core_.timing_.multiply_latency, core_.timing_.multiply_cycles);
        }
        if (op >= Div && op <= Remu) {
            const Division division = divide(op, a, b, core_.timing_);
            return result(division.result, 0, division.cycles, CoreStall::Divide);
        }
        if (const std::optional<uint32_t> value = bit_manipulation_result(op, a, b)) {
            return result(*value);
        }
        return execute_rare();
    }

    [[gnu::always_inline]] bool access(RiscvOp op, uint32_t address, uint32_t value) {
        using enum RiscvOp;
        if (op == Lw) {
            return load<uint32_t>(address);
        }
        if (op == Sw) {
            return store<uint32_t>(address, value);
        }
        switch (op) {
            case Lb: return load<int8_t>(address);
            case Lh: return load<int16_t>(address);
            case Lbu: return load<uint8_t>(address);
            case Lhu: return load<uint16_t>(address);
            case Sb: return store<uint8_t>(address, value);
            default: return store<uint16_t>(address, value);
        }
    }

    template <typename Type>
    [[gnu::always_inline]] bool is_local(uint32_t offset) const {
        return offset < core_.local_ram_bytes_ && offset % sizeof(Type) == 0;
    }

    template <typename Type>
    [[gnu::always_inline]] bool load(uint32_t address) {
        if (const uint32_t offset = address - kLocalRamAddress; is_local<Type>(offset)) {
            Type value{};
            std::memcpy(&value, &core_.local_ram_[offset], sizeof value);
            stall(std::max(cycle_, core_.lsu_.local_load_from(offset)), CoreStall::StoreQueue);
            return result(value, core_.timing_.load_local);
        }
        return finish([&core = core_, address] {
            Outcome outcome = kSprints ? core.load_in_sprint(address, sizeof(Type)) : core.load(address, sizeof(Type));
            outcome.value = static_cast<Type>(outcome.value);  // NOLINT(bugprone-signed-char-misuse): lb extends
            return outcome;
        });
    }

    template <typename Type>
    [[gnu::always_inline]] bool store(uint32_t address, Type value) {
        if (kTraced && push_window_at(address) < kThreadCount) {
            core_.timeline_.sends(address, value);
        }
        if (const uint32_t offset = address - kLocalRamAddress; is_local<Type>(offset)) {
            uint8_t* const place = &core_.local_ram_[offset];
            core_.poll_.reset_if(std::memcmp(place, &value, sizeof value) != 0);
            std::memcpy(place, &value, sizeof value);
            core_.lsu_.store_locally(offset, cycle_);
            return retire();
        }
        if (!kSprints && sizeof value == 4 && address == kPushAddress && core_.try_push(value, pc(), cycle_)) {
            return retire();
        }
        return finish([&core = core_, address, value] {
            return kSprints ? core.store_in_sprint(address, value, sizeof value)
                            : core.store(address, value, sizeof value);
        });
    }

    [[gnu::always_inline]] bool push_in_line() {
        if constexpr (kSprints) {
            return give_up();
        }
        const uint32_t word = slot_->instruction.immediate;
        if constexpr (kTraced) {
            core_.timeline_.sends(kPushAddress, word);
        }
        if (!core_.try_push(word, pc(), cycle_)) [[unlikely]] {
            save();
            const Outcome outcome = core_.push(0, word);
            cycle_ = core_.cycle_;
            if (!outcome.done) {
                cycle_ = std::max(cycle_, outcome.cycle);
                return false;
            }
        }
        return retire(core_.options_.fuses && slot_->is_fusable ? 0 : 1);
    }

    // `offset` leads from this instruction to the next that runs.
    [[gnu::always_inline]] bool jump(uint32_t offset, bool links = false) {
        if (offset - 4 != slot_->predicted_skip || cycle_ <= core_.unpredicted_until_) [[unlikely]] {
            save();
            const Outcome outcome = core_.jump_unforeseen<Chosen>(offset);
            reload();
            cycle_ = std::max(cycle_, outcome.cycle);
            return outcome.done;
        }
        if (links) {
            write(slot_->instruction.rd, pc() + 4, 0);
        }
        retire();
        if (offset == 4) {
            return true;
        }
        const int64_t skipped = (as_signed(offset) >> 2) - 1;
        slot_ += skipped;
        core_.retired_less_position_ -= skipped;
        if (cycle_ > core_.scheduler().last_cycle()) [[unlikely]] {
            save();
            return false;
        }
        return true;
    }

    [[gnu::always_inline]] bool fetch() {
        save();
        if (!core_.can_fetch(core_.pc_)) [[unlikely]] {
            cycle_ = core_.stop_at_jump(core_.pc_).cycle;
            return false;
        }
        const bool is_foreseen = core_.options_.prefetches && cycle_ != core_.redirected_at_;
        core_.wait_until<Chosen>(core_.code_.fill(core_.pc_, cycle_, is_foreseen), CoreStall::Fetch);
        cycle_ = core_.cycle_;
        return true;
    }

    [[gnu::always_inline]] bool execute_rare() {
        const RiscvInstruction& instruction = slot_->instruction;
        if (kSprints && instruction.op != RiscvOp::Fence) {
            return give_up();
        }
        const bool serializes = instruction.op >= RiscvOp::Csrrw && instruction.op <= RiscvOp::FenceI;
        return finish([&core = core_, &instruction] { return core.execute_rare(instruction); },
                      serializes ? CoreStall::Serialize : CoreStall::Operand);
    }

    RiscvCore& core_;
    CodeSlot* slot_ = nullptr;
    Cycle cycle_ = 0;  // once the loop has ended, the cycle at which the core goes on
};

template <Pace Chosen>
Cycle RiscvCore::execute() {
    return Loop<Chosen>(*this).run();
}

template Cycle RiscvCore::execute<Pace::Plain>();
template Cycle RiscvCore::execute<Pace::Traced>();
template Cycle RiscvCore::execute<Pace::Sprint>();

}  // namespace tilesim
