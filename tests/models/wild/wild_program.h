#pragma once

#include <cstdint>
#include <random>
#include <vector>

#include "models/isa/tensix.h"
#include "models/spec/basics.h"

namespace tilesim::test {

// Seeded RISC-V programs that set every register that they can reach to hostile values, and then use them.
class WildProgram {
public:
    explicit WildProgram(uint32_t seed) : random_(seed) {}

    std::vector<uint32_t> for_core(Core core);
    uint32_t hostile_word();

private:
    uint32_t below(uint32_t limit) { return random_() % limit; }
    uint32_t sparse(unsigned sparseness);
    void set(uint32_t reg, uint32_t value);
    void store(uint32_t address, uint32_t value, uint32_t log2_bytes = 2);
    void push(uint32_t word);

    void configure();
    void issue(Unit unit);
    void access_register();
    void start_noc_transfer();
    void command_mover();
    void run_noise();

    std::mt19937 random_;
    std::vector<uint32_t> code_;
};

}  // namespace tilesim::test
