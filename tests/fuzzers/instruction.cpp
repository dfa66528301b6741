#include <algorithm>
#include <cstring>
#include <stdexcept>

#include "models/isa/riscv.h"
#include "models/isa/tensix.h"
#include "tests/fuzzers/targets.h"

namespace tilesim {

// Each word is taken for a RISC-V and for a Tensix instruction, at the address that the word before it gives.
void fuzz_instruction(std::string_view input) {
    constexpr unsigned kRegisters = 32;
    for (uint32_t pc = 0, word = 0; input.size() >= sizeof(word); input.remove_prefix(sizeof(word)), pc = word) {
        std::memcpy(&word, input.data(), sizeof(word));
        const RiscvInstruction decoded = decode_riscv(word);
        const FloatOperands floats(word);
        if (decoded.op == RiscvOp::Undecoded ||
            std::max<unsigned>({decoded.rd, decoded.rs1, decoded.rs2, floats.fd, floats.fs1, floats.fs2, floats.fs3}) >=
                kRegisters) {
            throw std::logic_error("a core would index past its registers, or decode for ever");
        }
        if (disassemble_riscv(word, pc, Arch::Blackhole).empty() || disassemble_tensix(word, Arch::Wormhole).empty() ||
            name_of(instruction_info(word).unit).empty()) {
            throw std::logic_error("an instruction has no text");
        }
    }
}

}  // namespace tilesim
