#pragma once

#include <algorithm>
#include <map>

#include "models/isa/riscv.h"
#include "sim/run/hang/loop_proof.h"

namespace tilesim {

// A RISC-V core of which only some values are known.
class PartialCore {
public:
    using Value = std::optional<uint32_t>;

    struct Step {
        bool is_understood = true;
        std::vector<uint32_t> next;  // none if the core halts, and two at a branch that may go either way
        int calls = 0;               // -1 for a return
        Value loaded;                // the address of a shared word
        Value stored;
    };

    explicit PartialCore(const std::vector<uint32_t>& registers) { std::ranges::copy(registers, x_.begin()); }

    Step execute(uint32_t pc, const Surroundings& surroundings);
    // Forgets whatever the other disagrees on, and says whether there was any.
    bool merge(const PartialCore& other, const Surroundings& surroundings);

private:
    Value word_at(uint32_t address, const Surroundings& surroundings) const;
    Value load(const RiscvInstruction& instruction, const Surroundings& surroundings, Step& step) const;
    void store(const RiscvInstruction& instruction, const Surroundings& surroundings, Step& step);

    std::array<Value, 32> x_;
    std::map<uint32_t, Value> stored_;  // by word
};

}  // namespace tilesim
