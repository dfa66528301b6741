#include "models/riscv/csrs.h"

#include "models/riscv/core_options.h"

namespace tilesim {
namespace {

constexpr uint32_t kStatus = 0x300;
constexpr uint32_t kIsa = 0x301;
constexpr uint32_t kCountInhibit = 0x320;
constexpr uint32_t kLastScratch = 0x7c6;
constexpr uint32_t kHartId = 0xf14;

// mcycle and minstret, their high halves, and the user-level aliases of all four.
constexpr uint32_t kCountsInstructions = 0x002;
constexpr uint32_t kHighHalf = 0x080;

bool is_counter(uint32_t number) {
    const uint32_t base = number & ~(kCountsInstructions | kHighHalf);
    return base == 0xb00 || base == 0xc00;
}

auto counter_of(uint32_t number) {
    return (number & kCountsInstructions) != 0 ? &Csrs::Counts::instructions : &Csrs::Counts::cycles;
}

unsigned half_shift(uint32_t number) { return (number & kHighHalf) != 0 ? 32 : 0; }

}  // namespace

Csrs::Csrs() : plain_{{kFloatStatus, 0}, {kCountInhibit, 0}, {kConfiguration, CoreOptions::kAtReset}} {
    for (uint32_t number = kConfiguration + 1; number <= kLastScratch; ++number) {
        plain_[number] = 0;
    }
}

std::optional<uint32_t> Csrs::read(uint32_t number, Counts counts) const {
    if (is_counter(number)) {
        return (counts.*counter_of(number) + written_offsets_.*counter_of(number)) >> half_shift(number);
    }
    switch (number) {
        case kStatus: return 0x80006600;
        case kIsa: return 0x40201123;
        case kHartId: return 0;
        default: return plain_.contains(number) ? std::optional(plain_.at(number)) : std::nullopt;
    }
}

void Csrs::write(uint32_t number, uint32_t value, Counts counts) {
    if (is_counter(number)) {
        const uint64_t change = uint64_t{value} - read(number, counts).value_or(0);
        written_offsets_.*counter_of(number) += change << half_shift(number);
    } else if (plain_.contains(number)) {
        plain_[number] = number == kFloatStatus ? value & 0xff : value;
    }
}

}  // namespace tilesim
