// The instruction loop of a RiscvCore.
#include <cstring>
#include <utility>

#include "models/riscv/arithmetic.h"
#include "models/riscv/riscv_core.h"
#include "models/spec/timing.h"

namespace tilesim {

using namespace riscv;

// Runs until the core has to wait, and returns the cycle at which it goes on.
// The position lives in locals, and is saved before anything that can look at it.
template <bool Traced>
Cycle RiscvCore::execute() {
    using Slot = InstructionCache::Slot;
    Slot* const code = code_.slots();
    const Timing& timing = timing_;
    Slot* slot = code + InstructionCache::index_of(pc_);
    Cycle cycle = cycle_;
    const auto pc = [&]() __attribute__((always_inline)) { return static_cast<uint32_t>(4 * (slot - code)); };
    const auto save = [&]() __attribute__((always_inline)) {
        pc_ = pc();
        cycle_ = cycle;
    };
    const auto stall = [&](Cycle until, CoreStall reason) __attribute__((always_inline)) {
        cycle = until;
        if constexpr (Traced) {
            timeline_.stalled(until, {pc(), core_}, reason);
        }
    };
    const auto delay = [&]() __attribute__((always_inline)) {
        if (Traced && delays_ != nullptr) {
            save();
            take_delay();
            cycle = cycle_;
        }
    };
    const auto retire = [&](Cycle occupancy = 1, CoreStall reason = CoreStall::Operand) __attribute__((always_inline)) {
        if constexpr (Traced) {
            timeline_.executed(cycle, {pc(), core_});
        }
        stall(cycle + occupancy, reason);
        ++slot;
    };

    for (;;) {
        if (Traced && probe_ != nullptr) {
            save();
            if (!probe_->before_instruction()) {
                return cycle;
            }
            slot = code + InstructionCache::index_of(pc_);
        }
        // References, so that each instruction reads only what it needs.
        const RiscvInstruction& in = slot->instruction;
        const uint32_t& a = x_[in.rs1];
        const uint32_t& b = x_[in.rs2];
        const uint32_t& imm = in.immediate;
        stall(std::max({cycle, ready_at_[in.rs1], ready_at_[in.rs2]}), CoreStall::Operand);
        delay();

        const auto write = [&](size_t rd, uint32_t value, Cycle ready_at) __attribute__((always_inline)) {
            x_[rd] = value;
            ready_at_[rd] = ready_at;
        };
        // Each instruction ends in one of these. All but the first two say whether the core can go on.
        const auto result = [&](uint32_t value) __attribute__((always_inline)) {
            write(in.rd, value, cycle);
            retire();
        };
        const auto late_result = [&](uint32_t value, Cycle latency) __attribute__((always_inline)) {
            write(in.rd, value, cycle + latency);
            retire();
        };
        const auto product = [&](uint32_t value) __attribute__((always_inline)) {
            write(in.rd, value, cycle + timing.multiply_latency);
            retire(timing.multiply_cycles);
        };
        Cycle resume_at = 0;
        const auto finish = [&](auto action, CoreStall reason = CoreStall::Operand) __attribute__((always_inline)) {
            save();
            const size_t rd = in.rd;  // the action may empty the instruction cache
            const Outcome outcome = action();
            resume_at = outcome.cycle;
            cycle = cycle_;
            if (outcome.done) {
                write(rd, outcome.value, cycle + outcome.latency);
                retire(outcome.cycle - cycle, reason);
            }
            return outcome.done;
        };
        // `offset` leads from this instruction to the next that runs.
        const auto jump = [&](uint32_t offset, bool links) __attribute__((always_inline)) {
            if (offset - 4 != slot->predicted_skip || cycle <= unpredicted_until_) [[unlikely]] {
                save();
                const Outcome outcome = jump_unforeseen(offset);
                slot = code + InstructionCache::index_of(pc_);
                cycle = cycle_;
                resume_at = outcome.cycle;
                return outcome.done;
            }
            if (links) {
                write(in.rd, pc() + 4, cycle);
            }
            retire();
            if (offset == 4) {
                return true;
            }
            const int64_t skipped = as_signed(offset) / 4 - 1;
            slot += skipped;
            retired_less_position_ -= skipped;
            if (cycle > scheduler().last_cycle()) [[unlikely]] {
                save();
                return false;
            }
            return true;
        };
        const auto branch = [&](bool taken) __attribute__((always_inline)) {
            return taken ? jump(imm, false) : jump(4, false);
        };
        const auto is_local = [&](uint32_t offset, uint32_t bytes) __attribute__((always_inline)) {
            return offset < local_ram_bytes_ && offset % bytes == 0;
        };
        const auto load_as = [&]<typename Type>(Type value) __attribute__((always_inline)) {
            if (const uint32_t offset = a + imm - kLocalRamAddress; is_local(offset, sizeof value)) {
                std::memcpy(&value, &local_ram_[offset], sizeof value);
                stall(std::max(cycle, lsu_.local_load_from(offset)), CoreStall::StoreQueue);
                late_result(value, timing.load_local);
                return true;
            }
            return finish([&] {
                Outcome outcome = load(a + imm, sizeof(Type));
                outcome.value = static_cast<Type>(outcome.value);  // NOLINT(bugprone-signed-char-misuse): lb extends
                return outcome;
            });
        };
        const auto store_as = [&]<typename Type>(Type value) __attribute__((always_inline)) {
            const uint32_t address = a + imm;
            if (Traced && push_window_at(address) < kThreadCount) {
                timeline_.sends(address, value);
            }
            if (const uint32_t offset = address - kLocalRamAddress; is_local(offset, sizeof value)) {
                if (std::memcmp(&local_ram_[offset], &value, sizeof value) != 0) {
                    std::memcpy(&local_ram_[offset], &value, sizeof value);
                    poll_.reset();
                }
                lsu_.store_locally(offset, cycle);
            } else if (sizeof value != 4 || address != kPushAddress || !try_push(value, pc(), cycle)) {
                return finish([&] { return store(address, value, sizeof value); });
            }
            retire();
            return true;
        };
        // Takes a whole run of them.
        const auto push_in_line = [&]() __attribute__((always_inline)) {
            do {
                delay();
                if constexpr (Traced) {
                    timeline_.sends(kPushAddress, slot->instruction.immediate);
                }
                if (!try_push(slot->instruction.immediate, pc(), cycle)) {
                    save();
                    const Outcome outcome = push(0, slot->instruction.immediate);
                    resume_at = outcome.cycle;
                    cycle = cycle_;
                    if (!outcome.done) {
                        return false;
                    }
                }
                const bool fuses_with_next = options_.fuses && (pc() + 4) % InstructionCache::kLineBytes != 0 &&
                                             slot[1].instruction.op == RiscvOp::Tensix;
                retire(fuses_with_next ? 0 : 1);
            } while (slot->instruction.op == RiscvOp::Tensix && !(Traced && probe_ != nullptr));
            return true;
        };

        bool goes_on = true;
        switch (in.op) {
            case RiscvOp::Lui: result(imm); break;
            case RiscvOp::Auipc: result(pc() + imm); break;
            case RiscvOp::Addi: result(a + imm); break;
            case RiscvOp::Slti: result(as_signed(a) < as_signed(imm) ? 1 : 0); break;
            case RiscvOp::Sltiu: result(a < imm ? 1 : 0); break;
            case RiscvOp::Xori: result(a ^ imm); break;
            case RiscvOp::Ori: result(a | imm); break;
            case RiscvOp::Andi: result(a & imm); break;
            case RiscvOp::Slli: result(a << imm); break;
            case RiscvOp::Srli: result(a >> imm); break;
            case RiscvOp::Srai: result(as_signed(a) >> imm); break;
            case RiscvOp::Add: result(a + b); break;
            case RiscvOp::Sub: result(a - b); break;
            case RiscvOp::Slt: result(as_signed(a) < as_signed(b) ? 1 : 0); break;
            case RiscvOp::Sltu: result(a < b ? 1 : 0); break;
            case RiscvOp::Xor: result(a ^ b); break;
            case RiscvOp::Or: result(a | b); break;
            case RiscvOp::And: result(a & b); break;
            case RiscvOp::Sll: result(a << b % 32); break;
            case RiscvOp::Srl: result(a >> b % 32); break;
            case RiscvOp::Sra: result(as_signed(a) >> b % 32); break;

            case RiscvOp::Mul: product(a * b); break;
            case RiscvOp::Mulh: product(widened(a) * widened(b) >> 32); break;
            case RiscvOp::Mulhsu: product(widened(a) * int64_t{b} >> 32); break;
            case RiscvOp::Mulhu: product(uint64_t{a} * b >> 32); break;
            case RiscvOp::Div:
            case RiscvOp::Divu:
            case RiscvOp::Rem:
            case RiscvOp::Remu: {
                const Division division = divide(in.op, a, b, timing);
                write(in.rd, division.result, cycle);
                retire(division.cycles, CoreStall::Divide);
                break;
            }

            case RiscvOp::Sh1add: result((a << 1) + b); break;
            case RiscvOp::Sh2add: result((a << 2) + b); break;
            case RiscvOp::Sh3add: result((a << 3) + b); break;
            case RiscvOp::Andn: result(a & ~b); break;
            case RiscvOp::Orn: result(a | ~b); break;
            case RiscvOp::Xnor: result(~(a ^ b)); break;
            case RiscvOp::Min: result(signed_min(a, b)); break;
            case RiscvOp::Max: result(signed_max(a, b)); break;
            case RiscvOp::Minu: result(std::min(a, b)); break;
            case RiscvOp::Maxu: result(std::max(a, b)); break;
            case RiscvOp::Rol: result(std::rotl(a, as_signed(b % 32))); break;
            case RiscvOp::Ror: result(std::rotr(a, as_signed(b % 32))); break;
            case RiscvOp::Rori: result(std::rotr(a, as_signed(imm))); break;
            case RiscvOp::Clz: result(std::countl_zero(a)); break;
            case RiscvOp::Ctz: result(std::countr_zero(a)); break;
            case RiscvOp::Cpop: result(std::popcount(a)); break;
            case RiscvOp::SextB: result(as_signed(a << 24) >> 24); break;
            case RiscvOp::SextH: result(as_signed(a << 16) >> 16); break;
            case RiscvOp::ZextH: result(a & 0xffff); break;
            case RiscvOp::OrcB: result(or_combine_bytes(a)); break;
            case RiscvOp::Pack: result((a & 0xffff) | b << 16); break;
            case RiscvOp::Brev8: result(reverse_groups(a, 7)); break;
            case RiscvOp::Grevi: result(reverse_groups(a, imm)); break;
            case RiscvOp::Rev8: result(__builtin_bswap32(a)); break;

            case RiscvOp::Jal: goes_on = jump(imm, true); break;
            case RiscvOp::Jalr: goes_on = jump(((a + imm) & ~1U) - pc(), true); break;
            case RiscvOp::Beq: goes_on = branch(a == b); break;
            case RiscvOp::Bne: goes_on = branch(a != b); break;
            case RiscvOp::Blt: goes_on = branch(as_signed(a) < as_signed(b)); break;
            case RiscvOp::Bge: goes_on = branch(as_signed(a) >= as_signed(b)); break;
            case RiscvOp::Bltu: goes_on = branch(a < b); break;
            case RiscvOp::Bgeu: goes_on = branch(a >= b); break;

            case RiscvOp::Lb: goes_on = load_as(int8_t{}); break;
            case RiscvOp::Lh: goes_on = load_as(int16_t{}); break;
            case RiscvOp::Lw: goes_on = load_as(uint32_t{}); break;
            case RiscvOp::Lbu: goes_on = load_as(uint8_t{}); break;
            case RiscvOp::Lhu: goes_on = load_as(uint16_t{}); break;
            case RiscvOp::Sb: goes_on = store_as(static_cast<uint8_t>(b)); break;
            case RiscvOp::Sh: goes_on = store_as(static_cast<uint16_t>(b)); break;
            case RiscvOp::Sw: goes_on = store_as(b); break;
            case RiscvOp::Tensix: goes_on = push_in_line(); break;
            case RiscvOp::AmoaddW:
            case RiscvOp::AmoswapW:
            case RiscvOp::AmoxorW:
            case RiscvOp::AmoorW:
            case RiscvOp::AmoandW:
            case RiscvOp::AmominW:
            case RiscvOp::AmomaxW:
            case RiscvOp::AmominuW:
            case RiscvOp::AmomaxuW: goes_on = finish([&] { return modify_atomically(in.op, a, b); }); break;

            case RiscvOp::FenceI:
            case RiscvOp::Fence: finish([&] { return fence(in.op); }, CoreStall::Serialize); break;
            case RiscvOp::Csrrw:
            case RiscvOp::Csrrs:
            case RiscvOp::Csrrc:
            case RiscvOp::Csrrwi:
            case RiscvOp::Csrrsi:
            case RiscvOp::Csrrci: finish([&] { return access_csr(in, a); }, CoreStall::Serialize); break;
            case RiscvOp::Ecall:
            case RiscvOp::Ebreak: save(); return stop(Rule::CoreHalted, {}).cycle;
            case RiscvOp::Unknown: save(); return stop_at_illegal(imm).cycle;
            case RiscvOp::Undecoded:
                save();
                if (const Outcome outcome = fetch(); !outcome.done) {
                    return outcome.cycle;
                }
                cycle = cycle_;
                break;
            default: goes_on = finish([&] { return execute_float(in, a); });
        }
        if (!goes_on) {
            return std::max(resume_at, cycle);
        }
    }
}

// A jump or branch that the predictor may have wrong. It does not predict the first instruction after a misprediction.
RiscvCore::Outcome RiscvCore::jump_unforeseen(uint32_t offset) {
    const uint32_t target = pc_ + (offset & ~InstructionCache::kTakenMark);
    if (!can_fetch(target)) {
        return stop_at_jump(target);
    }
    InstructionCache::Slot& slot = *code_.slot_at(pc_);
    const bool is_mispredicted = offset - 4 != (cycle_ > unpredicted_until_ ? slot.predicted_skip : 0);
    const bool parks = offset == 0 && slot.instruction.op != RiscvOp::Jalr;
    if (timing_.predicted_branches != 0 && slot.predicted_skip == 0 && offset != 4) {
        code_.make_room_for_branch(pc_);
    }
    slot.predicted_skip = parks ? 0 : offset - 4;
    x_[slot.instruction.rd] = pc_ + 4;
    ready_at_[slot.instruction.rd] = cycle_;
    if (is_traced()) {
        timeline_.executed(cycle_, origin());
    }
    ++cycle_;
    if (is_mispredicted) {
        wait_until(cycle_ + timing_.mispredict_bubble, CoreStall::Mispredict);
        redirected_at_ = cycle_;
        unpredicted_until_ = std::max(unpredicted_until_, cycle_);
    }
    move_to(target, retired() + 1);
    mode_ = parks ? Mode::Parked : mode_;
    return {cycle_, 0, 0, !parks && cycle_ <= scheduler().last_cycle()};
}

// An instruction may take several attempts, and is delayed at the first.
void RiscvCore::take_delay() {
    if (std::exchange(delay_asked_at_, retired()) != retired()) {
        wait_until(cycle_ + delays_->before_instruction(origin()), CoreStall::Fetch);
    }
}

template Cycle RiscvCore::execute<false>();
template Cycle RiscvCore::execute<true>();

}  // namespace tilesim
