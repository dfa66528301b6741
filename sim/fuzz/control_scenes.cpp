#include "sim/fuzz/machine_code.h"
#include "sim/fuzz/registers.h"
#include "sim/fuzz/scenes.h"

namespace tilesim::fuzz {
namespace {

constexpr uint32_t kGprsInUse = 4;

// Returns the first of a few neighbouring GPRs, which now hold random words.
uint32_t fill_gprs(Builder& b) {
    const uint32_t first = kGprsInUse * b.random.below(15);
    for (uint32_t gpr = first; gpr < first + kGprsInUse; ++gpr) {
        const uint32_t any = b.random.bits(32);
        const uint32_t value = b.random.pick({any, any, any, 0, 0xffff, 0x80000000, 0xffffffff});
        b.random.one_in(4) ? b.store(kGprRegisters + 4 * gpr, value) : b.set_gpr(gpr, value);
    }
    return first;
}

void capture_gprs(Builder& b, uint32_t first) {
    for (uint32_t gpr = first; gpr < first + kGprsInUse; ++gpr) {
        b.capture(kGprRegisters + 4 * gpr, "a GPR");
    }
}

}  // namespace

void scalar_scene(Builder& b) {
    Random& random = b.random;
    const uint32_t first = fill_gprs(b);
    const auto gpr = [&] { return first + random.below(kGprsInUse); };
    const auto draw = [&] {
        switch (random.below(6)) {
            case 0: return op::Dmanop{}.encode();
            case 1:
                return op::Setdmareg{.value_high = random.bits(2),
                                     .value_low = random.bits(14),
                                     .half_register = 2 * first + random.below(2 * kGprsInUse)}
                    .encode();
            case 2:
            case 3: return op::Adddmareg{.result = gpr(), .right = gpr(), .left = gpr()}.encode();
            default: return op::Muldmareg{.result = gpr(), .right = gpr(), .left = gpr()}.encode();
        }
    };
    for (uint32_t count = random.between(1, 6); count != 0; --count) {
        random.one_in(3) ? issue_expanded(b, draw) : b.push_word(draw());
    }
    b.push(op::Nop{});
    capture_gprs(b, first);

    // Circular buffers keep their 16-bit counts in these two registers of each stream.
    const uint32_t stream = kStreamRegisters + 0x1000 * random.below(64);
    constexpr PerArch<std::array<uint32_t, 2>> kCounts{{0x20, 0x28}, {0x0C, 0x10}};
    const uint32_t address = stream + random.among(kCounts[b.arch]);
    b.set_gpr(first, random.bits(16));
    b.push(op::Storereg{.gpr = first, .address = address % 0x100000 / 4});
    b.capture(address, "a stream register");
}

void config_scene(Builder& b) {
    // Neighbouring words of which every bit exists, and which the peer can read.
    constexpr PerArch<std::pair<ConfigField, uint32_t>> kRuns{{cfg::PCK0_ADDR_CTRL_XY_REG_0_Xstride, 4},
                                                              {cfg::THCON_SEC_REG3_Base_address[0], 2}};
    const uint32_t first_word = kRuns[b.arch].first.on(b.arch).word;
    const uint32_t words = kRuns[b.arch].second;
    Random& random = b.random;
    const uint32_t first = fill_gprs(b);
    for (uint32_t count = random.between(2, 8); count != 0; --count) {
        const uint32_t index = first_word + random.below(words);
        const uint32_t gpr = first + random.below(kGprsInUse);
        switch (random.below(6)) {
            case 0: b.push(op::Wrcfg{.gpr = gpr, .index = index}); break;
            case 1: b.push(op::Wrcfg{.gpr = first, .wide = words / 4, .index = first_word}); break;
            case 2:
                b.together([&] {
                    b.push(op::Nop{});
                    b.push(op::Rdcfg{.gpr = gpr, .index = index});
                    b.push(op::Nop{});
                });
                break;
            case 3: {
                if (!b.has(Opcode::Cfgshiftmask)) {
                    break;
                }
                const uint32_t scratch = random.bits(2);
                b.set_word(cfg::SCRATCH_SEC_val[scratch < kThreadCount ? scratch : b.thread].on(b.arch).word,
                           random.bits(32));
                b.push(op::Cfgshiftmask{
                    .keep_masked_bits = 1, .operation = 3, .mask_width = 31, .scratch = scratch, .index = index});
                break;
            }
            default: {
                const op::Rmwcib0 op{.mask = random.bits(8), .value = random.bits(8), .index = index};
                b.push_word(op.encode() + (random.bits(2) << 24));
            }
        }
    }
    capture_gprs(b, first);
    for (uint32_t index = first_word; index < first_word + words; ++index) {
        b.capture(kConfigRegisters + 4 * index, "a configuration word");
        b.push(op::Rdcfg{.gpr = first + index - first_word, .index = index});
    }
    capture_gprs(b, first);
    for (uint32_t index = first_word; index < first_word + words; ++index) {
        b.forget_word(index);
        b.set_word(index, 0);
    }
}

void sync_scene(Builder& b) {
    Random& random = b.random;
    const uint32_t index = random.below(kFreeSemaphores);
    const uint32_t address = kSemaphoreRegisters + 4 * index;
    const uint32_t semaphores = 1U << index;
    const uint32_t maximum = random.between(1, 15);
    uint32_t value = random.between(0, maximum);
    b.push(op::Seminit{.maximum = maximum, .value = value, .semaphores = semaphores});
    b.push(op::Atgetm{});
    for (uint32_t count = random.between(1, 8); count != 0; --count) {
        const bool posts = value == 0 || (value < maximum && random.one_in(2));
        if (random.one_in(2)) {
            b.push(op::Semwait{
                .block = random.between(1, kBlockEverything), .semaphores = semaphores, .conditions = posts ? 2U : 1U});
            b.push(op::Stallwait{.block = random.between(1, kBlockEverything), .conditions = random.between(1, 0x1f)});
        }
        if (random.one_in(4)) {
            b.store(address, posts ? 0 : 1);
        } else {
            b.push_word(posts ? op::Sempost{.semaphores = semaphores}.encode()
                              : op::Semget{.semaphores = semaphores}.encode());
        }
        value += posts ? 1 : -1;
    }
    b.push(op::Atrelm{});
    b.capture(address, "a semaphore");
}

}  // namespace tilesim::fuzz
