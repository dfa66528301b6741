#pragma once

#include <set>

#include "sim/fuzz/sample.h"

namespace tilesim::fuzz {

struct InstructionStatus {
    bool runs = false;              // in at least one form
    std::set<std::string> missing;  // what the model named when it stopped
};

// Runs the instruction with each operand and each configuration field varied in turn.
InstructionStatus probe_instruction(Opcode opcode, Arch arch);

// The text of docs/instructions.md.
std::string instruction_page(const std::filesystem::path& samples);

}  // namespace tilesim::fuzz
