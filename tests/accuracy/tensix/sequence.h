// Tensix instruction sequences that are put together at compile time, and pushed as straight code.
#pragma once

#include "api/compute/common.h"
#include "math/common.h"

namespace probe {

struct Sequence {
    constexpr Sequence() = default;
    constexpr Sequence(uint32_t word) : words{word}, size(1) {}

    uint32_t words[128] = {};
    uint32_t size = 0;
};

constexpr Sequence operator+(Sequence first, const Sequence& second) {
    for (uint32_t i = 0; i < second.size; ++i) {
        first.words[first.size++] = second.words[i];
    }
    return first;
}

template <typename... Parts>
constexpr Sequence join(const Parts&... parts) {
    return (Sequence{} + ... + Sequence{parts});
}

// What `part` gives for 0, 1, ...
template <typename Part>
constexpr Sequence each(uint32_t count, Part part) {
    Sequence all;
    for (uint32_t i = 0; i < count; ++i) {
        all = all + part(i);
    }
    return all;
}

template <typename... Parts>
constexpr Sequence times(uint32_t count, const Parts&... parts) {
    return each(count, [&](uint32_t) { return join(parts...); });
}

template <const Sequence& Words, uint32_t From = 0>
ALWI void push() {
    if constexpr (From < Words.size) {
        constexpr uint32_t word = Words.words[From];
        TTI_PUSH(word);
        push<Words, From + 1>();
    }
}

// Fusion and the data cache, which are on after reset and which our firmware turns off.
ALWI void undo_firmware_settings() { asm volatile("csrc 0x7c0, %0" ::"r"(1 << 18 | 8)); }

inline void record(const Sequence& sequence) {
    tilesim::llk::record(0, sequence.size);
    for (uint32_t i = 0; i < sequence.size; ++i) {
        TT_PUSH(sequence.words[i]);
    }
}

constexpr uint32_t nop = TT_OP_NOP;
constexpr uint32_t mop = TT_OP_MOP(1, 0, 0);
constexpr uint32_t both_banks = p_setrwc::CLR_AB;

constexpr uint32_t mvmul(uint32_t row, uint32_t modifier = 0, uint32_t release = 0) {
    return TT_OP_MVMUL(release, 0, modifier, row);
}
constexpr uint32_t elwmul(uint32_t row, uint32_t modifier = 0, uint32_t release = 0) {
    return TT_OP_ELWMUL(release, 0, 0, modifier, row);
}
constexpr uint32_t gapool(uint32_t row, uint32_t modifier = 0, uint32_t release = 0) {
    return TT_OP_GAPOOL(release, 1, modifier, 0, row);
}
constexpr uint32_t gmpool(uint32_t row, uint32_t release = 0) { return TT_OP_GMPOOL(release, 1, 0, 0, row); }
constexpr uint32_t reset(uint32_t counters, uint32_t release = 0) {
    return TT_OP_SETRWC(release, 0, 0, 0, 0, counters);
}
constexpr uint32_t next_block(uint32_t release = 0) {
    return TT_OP_SETRWC(release, p_setrwc::CR_D, 8, 0, 0, p_setrwc::SET_D);
}
constexpr uint32_t dst_offset(uint32_t row) { return TT_OP_SETC16(DEST_TARGET_REG_CFG_MATH_Offset_ADDR32, row); }

// Multiplies two blocks element by element, one fidelity phase after another, and releases the banks.
inline void program_face_product(uint32_t phases) {
    using namespace tilesim::llk;
    constexpr math::Step on{.rows = 8};
    constexpr math::Step back{.to_zero = true};
    math::set_address_modifier(5, {.a = on, .b = on, .dst = on});
    math::set_address_modifier(6, {.a = back, .b = back, .dst = {.from_mark = true}, .next_phase = 1});
    math::set_address_modifier(7, {.a = back, .b = back, .dst = {.rows = 8, .set_mark = true}, .first_phase = true});
    program_loops({.outer = phases,
                   .inner = 2,
                   .body = elwmul(0, 5),
                   .inner_last = elwmul(0, 6),
                   .outer_last = elwmul(0, 7, both_banks)});
}

}  // namespace probe
