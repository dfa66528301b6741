// The instruction loop of a RiscvCore.
#include <cstring>

#include "models/riscv/arithmetic.h"
#include "models/riscv/riscv_core.h"
#include "models/spec/timing.h"

namespace tilesim {

using namespace riscv;

// Runs until the core has to wait, and returns the cycle at which it goes on.
// The position lives in locals, and is saved before anything that can look at it.
template <bool Traced>
Cycle RiscvCore::execute() {
    auto* const code = code_.slots();
    const Timing& timing = timing_;
    uint32_t pc = pc_;
    Cycle cycle = cycle_;
    uint64_t retired = retired_;
    const auto save = [&]() __attribute__((always_inline)) {
        pc_ = pc;
        cycle_ = cycle;
        retired_ = retired;
    };
    const auto stall = [&](Cycle until, uint32_t at, CoreStall reason) __attribute__((always_inline)) {
        cycle = until;
        if constexpr (Traced) {
            timeline_.stalled(until, {at, core_}, reason);
        }
    };

    for (;;) {
        InstructionCache::Slot& slot = code[pc / 4];
        const RiscvInstruction in = slot.instruction;
        const uint32_t a = x_[in.rs1];
        const uint32_t b = x_[in.rs2];
        const uint32_t imm = in.immediate;
        stall(std::max({cycle, ready_at_[in.rs1], ready_at_[in.rs2]}), pc, CoreStall::Operand);

        // Each instruction ends in one of these. The last two say whether the core can go on.
        const auto result = [&](uint32_t value, Cycle latency = 0, Cycle occupancy = 1,
                                CoreStall reason = CoreStall::Operand) __attribute__((always_inline)) {
            if constexpr (Traced) {
                timeline_.executed(cycle, {pc, core_});
            }
            x_[in.rd] = value;
            ready_at_[in.rd] = latency != 0 ? cycle + latency : 0;
            stall(cycle + occupancy, pc, reason);
            pc += 4;
            ++retired;
        };
        Cycle resume_at = 0;
        const auto jump = [&](uint32_t target) __attribute__((always_inline)) {
            if (!can_fetch(target)) [[unlikely]] {
                save();
                resume_at = stop_at_jump(target).cycle;
                return false;
            }
            const bool parks = target == pc && in.op != RiscvOp::Jalr;
            const uint32_t predicted_skip = retired > unpredicted_until_ ? slot.predicted_skip : 0;
            result(pc + 4);
            slot.predicted_skip = target - pc;
            if (target - pc != predicted_skip) {
                stall(cycle + timing.mispredict_bubble, pc - 4, CoreStall::Mispredict);
                redirected_at_ = retired;
                unpredicted_until_ = std::max(unpredicted_until_, retired);
                poll_.note_delay();
            }
            pc = target;
            if (parks || cycle > scheduler().last_cycle()) [[unlikely]] {
                save();
                mode_ = parks ? Mode::Parked : mode_;
                return false;
            }
            return true;
        };
        const auto branch = [&](bool taken) __attribute__((always_inline)) { return jump(pc + (taken ? imm : 4)); };
        const auto finish = [&](auto action, CoreStall reason = CoreStall::Operand) __attribute__((always_inline)) {
            save();
            const Outcome outcome = action();
            resume_at = outcome.cycle;
            cycle = cycle_;
            if (outcome.done) {
                result(outcome.value, outcome.latency, outcome.cycle - cycle, reason);
            }
            return outcome.done;
        };
        const auto load_as = [&]<typename Type>(Type value) __attribute__((always_inline)) {
            if (const uint32_t offset = a + imm - kLocalRamAddress;
                offset < local_ram_.size() && offset % sizeof value == 0) {
                std::memcpy(&value, &local_ram_[offset], sizeof value);
                stall(std::max(cycle, lsu_.local_load_from(offset)), pc, CoreStall::StoreQueue);
                result(value, timing.load_local);
                return true;
            }
            return finish([&] {
                Outcome outcome = load(a + imm, sizeof(Type));
                outcome.value = static_cast<Type>(outcome.value);  // NOLINT(bugprone-signed-char-misuse): lb extends
                return outcome;
            });
        };
        const auto store_as = [&]<typename Type>(Type value) __attribute__((always_inline)) {
            if (const uint32_t offset = a + imm - kLocalRamAddress;
                offset < local_ram_.size() && offset % sizeof value == 0) {
                if (std::memcmp(&local_ram_[offset], &value, sizeof value) != 0) {
                    std::memcpy(&local_ram_[offset], &value, sizeof value);
                    poll_.reset();
                }
                lsu_.store_locally(offset, cycle);
                result(0);
                return true;
            }
            if (sizeof value == 4 && a + imm == kPushAddress && try_push(value, pc, cycle)) {
                result(0);
                return true;
            }
            return finish([&] { return store(a + imm, value, sizeof value); });
        };
        const auto push_in_line = [&]() __attribute__((always_inline)) {
            if (!try_push(imm, pc, cycle)) {
                save();
                const Outcome outcome = push(0, imm);
                resume_at = outcome.cycle;
                cycle = cycle_;
                if (!outcome.done) {
                    return false;
                }
            }
            const bool fuses_with_next = options_.fuses && (pc + 4) % InstructionCache::kLineBytes != 0 &&
                                         code[pc / 4 + 1].instruction.op == RiscvOp::Tensix;
            result(0, 0, fuses_with_next ? 0 : 1);
            return true;
        };

        bool goes_on = true;
        switch (in.op) {
            case RiscvOp::Lui: result(imm); break;
            case RiscvOp::Auipc: result(pc + imm); break;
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

            case RiscvOp::Mul: result(a * b, timing.multiply_latency); break;
            case RiscvOp::Mulh: result(widened(a) * widened(b) >> 32, timing.multiply_latency); break;
            case RiscvOp::Mulhsu: result(widened(a) * int64_t{b} >> 32, timing.multiply_latency); break;
            case RiscvOp::Mulhu: result(uint64_t{a} * b >> 32, timing.multiply_latency); break;
            case RiscvOp::Div:
            case RiscvOp::Divu:
            case RiscvOp::Rem:
            case RiscvOp::Remu: {
                const Division division = divide(in.op, a, b, timing);
                result(division.result, 0, division.cycles, CoreStall::Divide);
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

            case RiscvOp::Jal: goes_on = jump(pc + imm); break;
            case RiscvOp::Jalr: goes_on = jump((a + imm) & ~1U); break;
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

            case RiscvOp::FenceI: invalidate_instructions(); [[fallthrough]];
            case RiscvOp::Fence: finish([&] { return fence(); }, CoreStall::Serialize); break;
            case RiscvOp::Csrrw:
            case RiscvOp::Csrrs:
            case RiscvOp::Csrrc:
            case RiscvOp::Csrrwi:
            case RiscvOp::Csrrsi:
            case RiscvOp::Csrrci: finish([&] { return access_csr(slot.instruction, a); }, CoreStall::Serialize); break;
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
            default: goes_on = finish([&] { return execute_float(slot.instruction, a); });
        }
        if (!goes_on) {
            return std::max(resume_at, cycle);
        }
    }
}

template Cycle RiscvCore::execute<false>();
template Cycle RiscvCore::execute<true>();

}  // namespace tilesim
