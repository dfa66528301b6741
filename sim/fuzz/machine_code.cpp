#include "sim/fuzz/machine_code.h"

#include <bit>

#include "sim/fuzz/registers.h"

namespace tilesim::fuzz {
namespace {

// Scalar, unpackers, packers, matrix, the core's stores and vector.
constexpr PerArch<uint32_t> kAllUnitsIdle{0xc1f, 0x60ff};
constexpr uint32_t kAddressRegister = 5;
constexpr uint32_t kValueRegister = 6;
constexpr uint32_t kJumpToSelf = 0x6f;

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
                load(step.address);
                store(step.value);
                break;
        }
    }

    MachineCode finish() {
        move_to(Unit::Invalid);
        store_constant(kDoneAddress, 1);
        for (auto& words : code_) {
            words.push_back(kJumpToSelf);
        }
        return std::move(code_);
    }

private:
    void emit(uint32_t word) { code_[thread_].push_back(word); }
    void push(uint32_t word) { emit(std::rotl(word, 2)); }

    // Emits LUI, and returns the 12 bits that remain to be added.
    uint32_t load_upper(uint32_t destination, uint32_t value) {
        emit(((value + 0x800) & ~0xfffU) | destination << 7 | 0x37);
        return value & 0xfff;
    }

    void add_immediate(uint32_t low) { emit(low << 20 | kValueRegister << 15 | kValueRegister << 7 | 0x13); }

    void load(uint32_t address) {
        const uint32_t low = load_upper(kAddressRegister, address);
        emit(low << 20 | kAddressRegister << 15 | 2 << 12 | kValueRegister << 7 | 0x03);
    }

    void store(uint32_t address) {
        const uint32_t low = load_upper(kAddressRegister, address);
        emit(low >> 5 << 25 | kValueRegister << 20 | kAddressRegister << 15 | 2 << 12 | low % 32 << 7 | 0x23);
    }

    void store_constant(uint32_t address, uint32_t value) {
        add_immediate(load_upper(kValueRegister, value));
        store(address);
    }

    void hold_core() {
        store_constant(kThreadIdleRegister, 0);
        load(kThreadIdleRegister);
        add_immediate(0);  // the core waits for a load only when it uses the result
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

    MachineCode code_;
    Arch arch_;
    unsigned thread_;
    Unit unit_ = Unit::Invalid;
};

}  // namespace

uint32_t jump_by(uint32_t offset) {
    return kJumpToSelf | (offset & 0xFF000) | (offset & 0x800) << 9 | (offset & 0x7FE) << 20;
}

MachineCode assemble(const Program& program) {
    const std::vector<Step>& steps = program.steps;
    Assembler assembler(program.arch, steps.empty() ? 0 : steps.front().thread);
    for (const Step& step : steps) {
        assembler.add(step);
    }
    return assembler.finish();
}

}  // namespace tilesim::fuzz
