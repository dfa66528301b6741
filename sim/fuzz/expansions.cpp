#include "sim/fuzz/registers.h"
#include "sim/fuzz/scenes.h"

namespace tilesim::fuzz {
namespace {

constexpr uint32_t kReplayEntries = 32;
constexpr uint32_t kNopWord = op::Nop{}.encode();

// Records a few instructions, and returns the REPLAY that plays them or their tail.
uint32_t record_replay(Builder& b, Unit unit, const std::function<uint32_t()>& draw) {
    const uint32_t count = b.random.between(1, 4);
    const uint32_t first = b.random.below(kReplayEntries - count + 1);
    b.push_word(op::Replay{.first = first, .count = count, .execute = b.random.bits(1), .load = 1}.encode(), unit);
    for (uint32_t i = 0; i < count; ++i) {
        b.push_word(draw(), unit);
    }
    const uint32_t skipped = count > 1 ? b.random.rarely(4) : 0;
    return op::Replay{.first = first + skipped, .count = count - skipped}.encode();
}

void issue_mop(Builder& b, Unit unit, const std::function<uint32_t()>& draw) {
    Random& random = b.random;
    const bool nested = random.one_in(2);
    std::array<uint32_t, kMopRegisterCount> registers{random.between(1, 2),
                                                      nested ? random.between(1, 2) : random.bits(2)};
    for (uint32_t index = 2; index < registers.size(); ++index) {
        registers[index] = random.one_in(3) ? kNopWord : draw();
    }
    if (random.one_in(3)) {
        const uint32_t play = record_replay(b, unit, draw);
        b.push_word(play, unit);
        registers[random.between(2, registers.size() - 1)] = play;
    }
    // The upper half of the mask matters only from the 17th round, so long MOPs skip to a NOP.
    const bool is_long = !nested && random.one_in(4);
    if (is_long) {
        registers[7] = registers[8] = kNopWord;
    }
    for (uint32_t index = 0; index < registers.size(); ++index) {
        b.store(kMopRegisters + 4 * index, registers[index]);
    }
    if (nested) {
        b.push_word(op::Mop{.template_number = 1}.encode(), unit);
    } else if (is_long) {
        b.push_word(op::MopCfg{.mask_high = 0xffff ^ 1U << random.below(16)}.encode(), unit);
        b.push_word(op::Mop{.count = random.between(16, 31), .mask_low = 0xffff ^ 1U << random.below(16)}.encode(),
                    unit);
    } else {
        b.push_word(op::Mop{.count = random.below(3), .mask_low = random.bits(16)}.encode(), unit);
    }
}

}  // namespace

void issue_expanded(Builder& b, const std::function<uint32_t()>& draw) {
    const Unit unit = instruction_info(draw()).unit;
    b.together([&] {
        if (b.random.one_in(2)) {
            issue_mop(b, unit, draw);
        } else {
            b.push_word(record_replay(b, unit, draw), unit);
        }
    });
}

}  // namespace tilesim::fuzz
