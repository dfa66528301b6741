#include "models/frontend/mop_template.h"

namespace tilesim {
namespace {

bool is_used(uint32_t word) { return opcode_of(word) != Opcode::Nop; }

// Template 0: each round issues one sequence or, where the mask has a 1, another.
void expand_masked_rounds(unsigned rounds, uint32_t mask, const MopRegisters& registers, std::vector<uint32_t>& words) {
    const auto [unused, flags, b, a0, a1, a2, a3, skip_a, skip_b] = registers;
    const bool has_b = (flags & 1) != 0;
    const bool has_four_a = (flags & 2) != 0;
    for (; rounds != 0; --rounds, mask >>= 1) {
        const bool skipped = (mask & 1) != 0;
        words.push_back(skipped ? skip_a : a0);
        if (has_four_a && !skipped) {
            words.insert(words.end(), {a1, a2, a3});
        }
        if (has_b) {
            words.push_back(skipped ? skip_b : b);
        }
    }
}

// Template 1: two nested loops, in which another instruction takes the place of each inner loop's last.
void expand_nested_loops(const MopRegisters& registers, std::vector<uint32_t>& words) {
    const auto [outer_count, inner_count, start, end0, end1, body0, body1, last_of_all, last_of_round] = registers;
    const unsigned steps = inner_count % 128;
    unsigned rounds = outer_count % 128;
    if (rounds == 1 && steps == 0 && !is_used(start) && is_used(end0)) {
        rounds += 128;  // a documented hardware bug
    }
    const auto add_if_used = [&words](uint32_t word) {
        if (is_used(word)) {
            words.push_back(word);
        }
        return is_used(word);
    };
    for (; rounds != 0; --rounds) {
        add_if_used(start);
        for (unsigned step = 0; step < steps; ++step) {
            words.push_back(body0);
            add_if_used(body1);
        }
        if (steps != 0) {
            words.back() = rounds == 1 ? last_of_all : last_of_round;
        }
        if (add_if_used(end0)) {
            add_if_used(end1);
        }
    }
}

}  // namespace

void expand_mop(const op::Mop& mop, uint32_t mask_high, const MopRegisters& registers, std::vector<uint32_t>& words) {
    words.clear();
    if (mop.template_number == 0) {
        expand_masked_rounds(mop.count + 1, mask_high << 16 | mop.mask_low, registers, words);
    } else {
        expand_nested_loops(registers, words);
    }
}

}  // namespace tilesim
