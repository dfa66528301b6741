// The instruction loop of a RiscvCore.
#include <cstring>

#include "models/riscv/arithmetic.h"
#include "models/riscv/l1_access.h"
#include "models/spec/timing.h"

namespace tilesim {

using namespace riscv;

// Lives in the host's registers, and saves the core's position before anything that can look at it.
// Each function that returns a bool carries out one instruction, and says whether the core can go on.
template <Pace Chosen>
class RiscvCore::Loop {
public:
    explicit Loop(RiscvCore& core) : core_(core) { reload(); }

    [[gnu::always_inline]] Cycle run() {
        do {
            if (kTraced && core_.probe_ != nullptr) {
                save();
                if (!core_.probe_->before_instruction()) {
                    break;
                }
                reload();
            }
            await_operands();
        } while (step(slot_->instruction));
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
        latest_rd_ = latest_result_ = 0;
    }

    [[gnu::always_inline]] void stall(Cycle until, CoreStall reason) {
        cycle_ = until;
        if constexpr (kTraced) {
            core_.timeline_.stalled(until, {pc(), core_.core_}, reason);
        }
    }
    [[gnu::always_inline]] void await_operands() {
        if (kTraced || cycle_ < core_.all_ready_at_) [[unlikely]] {
            const RiscvInstruction& in = slot_->instruction;
            stall(std::max({cycle_, core_.ready_at_[in.rs1], core_.ready_at_[in.rs2]}), CoreStall::Operand);
            core_.ready_at_[in.rd] = 0;  // nothing waits for a result that has been overwritten
        }
        if (kTraced && core_.delays_ != nullptr) {
            save();
            core_.take_delay();
            cycle_ = core_.cycle_;
        }
    }
    // An instruction mostly needs the latest result, for which the host would wait long if it came through memory.
    [[gnu::always_inline]] uint32_t read(size_t rs) const {
        if (rs == latest_rd_) {
            return latest_result_;
        }
        asm volatile("");  // or GCC makes a conditional move, which waits for both
        return core_.x_[rs];
    }
    [[gnu::always_inline]] void write(size_t rd, uint32_t value) {
        latest_rd_ = rd;
        core_.x_[rd] = latest_result_ = value;
    }
    [[gnu::always_inline]] void write_late(size_t rd, uint32_t value, Cycle latency) {
        write(rd, value);
        core_.ready_at_[rd] = cycle_ + latency;
        core_.all_ready_at_ = std::max(core_.all_ready_at_, cycle_ + latency);
    }
    [[gnu::always_inline]] bool retire(Cycle occupancy = 1, CoreStall reason = CoreStall::Operand) {
        if constexpr (kTraced) {
            core_.timeline_.executed(cycle_, {pc(), core_.core_});
        }
        stall(cycle_ + occupancy, reason);
        ++slot_;
        return true;
    }
    [[gnu::always_inline]] bool result(uint32_t value, Cycle occupancy = 1, CoreStall reason = CoreStall::Operand) {
        write(slot_->instruction.rd, value);
        return retire(occupancy, reason);
    }
    [[gnu::always_inline]] bool late_result(size_t rd, uint32_t value, Cycle latency, Cycle occupancy = 1) {
        write_late(rd, value, latency);
        return retire(occupancy);
    }

    // These take up what the core has done outside this loop, after save().
    [[gnu::always_inline]] bool is_done(const Outcome& outcome) {
        cycle_ = outcome.done ? core_.cycle_ : std::max(core_.cycle_, outcome.cycle);
        return outcome.done;
    }
    [[gnu::always_inline]] bool finish_store(const Outcome& outcome) { return is_done(outcome) && retire(); }
    template <typename Type>
    [[gnu::always_inline]] bool finish_load(size_t rd, const Outcome& outcome) {
        return is_done(outcome) &&
               late_result(rd, static_cast<Type>(outcome.value), outcome.latency, outcome.cycle - cycle_);
    }

    [[gnu::always_inline]] bool give_up() {
        core_.sprint_.give_up();
        return false;
    }

    [[gnu::always_inline]] bool step(const RiscvInstruction& in) {
        using enum RiscvOp;
        const uint32_t a = read(in.rs1);
        const uint32_t& b = core_.x_[in.rs2];
        const uint32_t& imm = in.immediate;
        if (in.op == Add) [[likely]] {
            return result(slot_->shifted(a) + b + imm);
        }
        switch (in.op) {
            case And: return result(a & (b + imm));
            case Or: return result(a | (b + imm));
            case Xor: return result(a ^ (b + imm));
            case Sub: return result(a - b);
            case Mul: return product(a * b);
            case Mulh: return product(widened(a) * widened(b) >> 32);
            case Mulhsu: return product(widened(a) * int64_t{b} >> 32);
            case Mulhu: return product(uint64_t{a} * b >> 32);
            case Div:
            case Divu:
            case Rem:
            case Remu: {
                const Division division = divide(in.op, a, b, core_.timing_);
                return result(division.result, division.cycles, CoreStall::Divide);
            }

            case Jal: return jump(imm, true);
            case Jalr: return jump(((a + imm) & ~1U) - pc(), true);
            case Beq: return branch(a == b);
            case Bne: return branch(a != b);
            case Blt: return branch(as_signed(a) < as_signed(b));
            case Bge: return branch(as_signed(a) >= as_signed(b));
            case Bltu: return branch(a < b);
            case Bgeu: return branch(a >= b);

            case Lb: return load<int8_t>(a + imm);
            case Lh: return load<int16_t>(a + imm);
            case Lw: return load<uint32_t>(a + imm);
            case Lbu: return load<uint8_t>(a + imm);
            case Lhu: return load<uint16_t>(a + imm);
            case Sb: return store<uint8_t>(a + imm, b);
            case Sh: return store<uint16_t>(a + imm, b);
            case Sw: return store<uint32_t>(a + imm, b);
            case Tensix: return kSprints ? give_up() : push_in_line();
            case Undecoded: return fetch();
            default: {
                const std::optional<uint32_t> value = rarer_result(in.op, a, b + imm);
                return value ? result(*value) : execute_rare();
            }
        }
    }

    [[gnu::always_inline]] bool product(uint32_t value) {
        return late_result(slot_->instruction.rd, value, core_.timing_.multiply_latency, core_.timing_.multiply_cycles);
    }

    template <typename Type>
    [[gnu::always_inline]] bool is_local(uint32_t offset) const {
        return offset < core_.local_ram_bytes_ && offset % sizeof(Type) == 0;
    }

    template <typename Type>
    [[gnu::always_inline]] bool has_short_way_to_l1(uint32_t address) const {
        return (kSprints || (!kTraced && sizeof(Type) == 4)) && address < core_.l1_.size() &&
               is_aligned(address, sizeof(Type));
    }

    template <typename Type>
    [[gnu::always_inline]] bool load(uint32_t address) {
        const size_t rd = slot_->instruction.rd;  // a store that lands first may empty the slot
        if (const uint32_t offset = address - kLocalRamAddress; is_local<Type>(offset)) {
            Type value{};
            std::memcpy(&value, &core_.local_ram_[offset], sizeof value);
            stall(std::max(cycle_, core_.lsu_.local_load_from(offset)), CoreStall::StoreQueue);
            return late_result(rd, value, core_.timing_.load_local);
        }
        save();
        if (has_short_way_to_l1<Type>(address)) {
            return finish_load<Type>(rd, core_.load_from_l1<Chosen>(address, sizeof(Type)));
        }
        return kSprints ? give_up() : finish_load<Type>(rd, core_.load(address, sizeof(Type)));
    }

    template <typename Type>
    [[gnu::always_inline]] bool store(uint32_t address, Type value) {
        if (kTraced && push_window_at(address) < kThreadCount) {
            core_.timeline_.sends(address, value);
        }
        if (const uint32_t offset = address - kLocalRamAddress; is_local<Type>(offset)) {
            uint8_t* const place = &core_.local_ram_[offset];
            if (!core_.poll_.is_reset() && std::memcmp(place, &value, sizeof value) != 0) {
                core_.poll_.reset();
            }
            std::memcpy(place, &value, sizeof value);
            core_.lsu_.store_locally(offset, cycle_);
            return retire();
        }
        if (!kSprints && sizeof value == 4 && address == kPushAddress && core_.try_push(value, pc(), cycle_)) {
            return retire();
        }
        save();
        if (has_short_way_to_l1<Type>(address)) {
            return finish_store(core_.store_to_l1<Chosen>(address, value, sizeof value));
        }
        return kSprints ? give_up() : finish_store(core_.store(address, value, sizeof value));
    }

    [[gnu::always_inline]] bool push_in_line() {
        const uint32_t word = slot_->instruction.immediate;
        if constexpr (kTraced) {
            core_.timeline_.sends(kPushAddress, word);
        }
        if (!core_.try_push(word, pc(), cycle_)) [[unlikely]] {
            save();
            if (!is_done(core_.push(0, word))) {
                return false;
            }
        }
        return retire(core_.options_.fuses && slot_->is_fusable ? 0 : 1);
    }

    [[gnu::always_inline]] bool branch(bool is_taken) {
        return is_taken ? jump(slot_->instruction.immediate) : jump(4);
    }

    // `offset` leads from this instruction to the next that runs.
    [[gnu::always_inline]] bool jump(uint32_t offset, bool links = false) {
        if (offset - 4 != slot_->predicted_skip || cycle_ <= core_.unpredicted_until_) [[unlikely]] {
            return jump_unforeseen(offset);
        }
        if (links) {
            write(slot_->instruction.rd, pc() + 4);
        }
        retire();
        return offset == 4 || skip(offset);
    }

    // From the instruction after a jump to its target.
    [[gnu::always_inline]] bool skip(uint32_t offset) {
        const int64_t skipped = (int64_t{as_signed(offset)} >> 2) - 1;
        slot_ += skipped;
        core_.retired_less_position_ -= skipped;
        if (cycle_ > core_.scheduler().last_cycle()) [[unlikely]] {
            save();
            return false;
        }
        return true;
    }

    // The predictor may have this one wrong. It does not predict the first instruction after a misprediction.
    [[gnu::always_inline]] bool jump_unforeseen(uint32_t offset) {
        CodeSlot& slot = *slot_;
        const uint32_t from = pc();
        const uint32_t target = from + (offset & ~CodeSlot::kTakenMark);
        const bool parks = offset == 0 && slot.instruction.op != RiscvOp::Jalr;
        if (!core_.can_fetch(target) || (kSprints && parks)) [[unlikely]] {
            save();
            return kSprints ? give_up() : is_done(core_.stop_at_jump(target));
        }
        if constexpr (kSprints) {
            core_.sprint_.log.keep(slot.predicted_skip);
        }
        const bool is_mispredicted = offset - 4 != (cycle_ > core_.unpredicted_until_ ? slot.predicted_skip : 0);
        if (offset != 4 && slot.predicted_skip == 0 && core_.timing_.predicted_branches != 0) {
            core_.code_.make_room_for_branch(from);
        }
        slot.predicted_skip = parks ? 0 : offset - 4;
        write(slot.instruction.rd, from + 4);
        const Cycle bubble = is_mispredicted ? core_.timing_.mispredict_bubble : 0;
        retire(1 + bubble, CoreStall::Mispredict);
        if (bubble != 0) {
            core_.poll_.note_delay();
        }
        if (is_mispredicted) {
            core_.redirected_at_ = cycle_;
            core_.unpredicted_until_ = std::max(core_.unpredicted_until_, cycle_);
        }
        const bool goes_on = skip(offset);
        if (parks) [[unlikely]] {
            core_.mode_ = Mode::Parked;
            save();
        }
        return goes_on && !parks;
    }

    [[gnu::always_inline]] bool fetch() {
        save();
        if (kSprints && !core_.code_.is_decoded(core_.pc_)) {
            return give_up();
        }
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
        const size_t rd = instruction.rd;  // it may empty the instruction cache
        save();
        const Outcome outcome = core_.execute_rare(instruction);
        if (!is_done(outcome)) {
            return false;
        }
        write_late(rd, outcome.value, outcome.latency);
        return retire(outcome.cycle - cycle_, serializes ? CoreStall::Serialize : CoreStall::Operand);
    }

    RiscvCore& core_;
    CodeSlot* slot_ = nullptr;
    size_t latest_rd_ = 0;
    uint32_t latest_result_ = 0;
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
