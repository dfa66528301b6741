#include "sim/fuzz/program.h"

#include <fmt/core.h>

#include <algorithm>

#include "models/isa/config_field.h"
#include "sim/fuzz/registers.h"

namespace tilesim::fuzz {
namespace {

// The fields that a write of these bits reaches. Of a whole thread word, zero fields are left out.
std::string fields_written(Arch arch, bool per_thread, uint32_t word, uint32_t mask, uint32_t bits) {
    std::string text;
    for (const NamedField& field : config_fields(arch)) {
        const uint32_t reached = field.place.mask() & mask;
        if (field.per_thread == per_thread && field.place.word == word &&
            (per_thread ? reached & bits : reached) != 0) {
            text += fmt::format("{} {}{}={:#x}", text.empty() ? "  #" : ",", field.name,
                                reached == field.place.mask() ? "" : " (part)", field.place.extract(bits & mask));
        }
    }
    return text;
}

std::string describe_instruction(uint32_t word, Arch arch) {
    const Opcode opcode = opcode_of(word);
    std::string text = disassemble_tensix(word, arch);
    if (opcode == Opcode::Setc16) {
        const auto op = op::Setc16::decode(word);
        text += fields_written(arch, true, op.index, 0xffff, op.value);
    } else if (opcode >= Opcode::Rmwcib0 && opcode <= Opcode::Rmwcib3) {
        const auto op = op::Rmwcib0::decode(word);
        const unsigned shift = 8 * (static_cast<unsigned>(opcode) - static_cast<unsigned>(Opcode::Rmwcib0));
        text += fields_written(arch, false, op.index, op.mask << shift, op.value << shift);
    }
    return text;
}

std::string describe_step(const Program& program, const Step& step) {
    if (step.kind == Step::Kind::Push) {
        return describe_instruction(step.value, program.arch);
    }
    if (step.kind == Step::Kind::Capture) {
        return fmt::format("copy {:#x} to {}", step.address, describe_address(program, step.value));
    }
    if (const uint32_t index = (step.address - kMopRegisters) / 4; index < kMopRegisterCount) {
        return fmt::format("MOP register {}: {}", index,
                           index < 2 ? std::to_string(step.value) : describe_instruction(step.value, program.arch));
    }
    return fmt::format("store {:#x} to {:#x}", step.value, step.address);
}

}  // namespace

OpcodeSet opcodes_in(const Program& program) {
    OpcodeSet opcodes;
    for (const Step& step : program.steps) {
        if (step.kind == Step::Kind::Push && step.routine.empty()) {
            opcodes.set(static_cast<size_t>(opcode_of(step.value)));
        }
    }
    return opcodes;
}

std::string listing_of(const Program& program) {
    std::string text;
    for (const Step& step : program.steps) {
        if (step.routine.empty()) {
            text += fmt::format("  T{}  {}\n", step.thread, describe_step(program, step));
        } else if (!step.joined) {
            text += fmt::format("  T{}  ({})\n", step.thread, step.routine);
        }
    }
    return text;
}

const Area& area_at(const Program& program, uint32_t address) {
    return std::ranges::upper_bound(program.areas, address, {}, &Area::address)[-1];
}

std::string describe_address(const Program& program, uint32_t address) {
    const Area& area = area_at(program, address);
    return fmt::format("{} ({:#x} + {:#x})", area.name, area.address, address - area.address);
}

}  // namespace tilesim::fuzz
