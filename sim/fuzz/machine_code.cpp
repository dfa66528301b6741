#include "sim/fuzz/machine_code.h"

#include <bit>

#include "models/isa/riscv_encoder.h"
#include "sim/fuzz/registers.h"

namespace tilesim::fuzz {
namespace {

// Scalar, unpackers, packers, matrix, the core's stores and vector.
constexpr PerArch<uint32_t> kAllUnitsIdle{0xc1f, 0x60ff};

class Assembler {
public:
    Assembler(Arch arch, unsigned first_thread) : arch_(arch), thread_(first_thread) {}

    void add(const Step& step) {
        if (step.thread != thread_) {
            pass_turn(step.thread);
        }
        move_to(step.unit);
        switch (step.kind) {
            case Step::Kind::Push: push(step.value); break;
            case Step::Kind::Store: store_constant(step.address, step.value); break;
            case Step::Kind::Capture:
                code().load(step.address);
                code().store(step.value);
                break;
        }
    }

    MachineCode finish() {
        move_to(Unit::Invalid);
        store_constant(kDoneAddress, 1);
        MachineCode finished;
        for (unsigned thread = 0; thread < kThreadCount; ++thread) {
            code_[thread].park();
            finished[thread] = std::move(code_[thread].words);
        }
        return finished;
    }

private:
    RiscvEncoder& code() { return code_[thread_]; }
    void push(uint32_t word) { code().emit(std::rotl(word, 2)); }

    void store_constant(uint32_t address, uint32_t value) {
        code().set_value(value);
        code().store(address);
    }

    void hold_core() {
        store_constant(kThreadIdleRegister, 0);
        code().load(kThreadIdleRegister);
        code().use_value();
    }

    // Unit::Invalid stands for the core.
    void move_to(Unit unit) {
        if (unit == unit_) {
            return;
        }
        push(op::Stallwait{.block = kBlockEverything, .conditions = kAllUnitsIdle[arch_]}.encode(arch_));
        if (unit == Unit::Invalid) {
            push(op::Dmanop{}.encode());
            hold_core();
        }
        unit_ = unit;
    }

    void pass_turn(unsigned thread) {
        const uint32_t semaphore = 1U << (kFreeSemaphores + thread);
        move_to(Unit::Sync);
        push(op::Seminit{.maximum = 1, .value = 1, .semaphores = semaphore}.encode());
        thread_ = thread;
        push(op::Semwait{.block = kBlockEverything, .semaphores = semaphore, .conditions = 1}.encode());
        push(op::Semget{.semaphores = semaphore}.encode());
        hold_core();
        unit_ = Unit::Invalid;
    }

    std::array<RiscvEncoder, kThreadCount> code_;
    Arch arch_;
    unsigned thread_;
    Unit unit_ = Unit::Invalid;
};

}  // namespace

MachineCode assemble(const Program& program) {
    const std::vector<Step>& steps = program.steps;
    Assembler assembler(program.arch, steps.empty() ? 0 : steps.front().thread);
    for (const Step& step : steps) {
        assembler.add(step);
    }
    return assembler.finish();
}

}  // namespace tilesim::fuzz
