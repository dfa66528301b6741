#include "models/control/packer_signals.h"

#include <cstring>

#include "models/control/gprs.h"
#include "models/events/unmodelled.h"
#include "models/isa/tensix.h"

namespace tilesim {
namespace {

using Signals = std::array<uint32_t, 4>;

enum SignalSource : unsigned { kLowBins = 6, kHighBins = 7, kLargestExponent = 9 };
enum SignalSize : unsigned { kHalfWord, kOneWord, kFourWords, kTileHeader };

constexpr Signals kTileHeaderBits = {0xffff, 0xff0000, 0xffffffff, 0};

// Blackhole has one packer, so the bits that choose among Wormhole's four are inferred to do nothing.
Signals signals_from(unsigned source, const Issue& issue, const ExponentStatistics& exponents) {
    Signals signals{};
    if (source == kLowBins || source == kHighBins) {
        std::memcpy(signals.data(), &exponents.histogram[(source - kLowBins) * sizeof signals], sizeof signals);
    } else if (source == kLargestExponent) {
        signals[0] = exponents.largest();
    } else if (source < kLargestExponent) {
        unmodelled(issue, "the packer's tile sizes, tile header or zero flags");
    }
    return signals;
}

}  // namespace

void read_packer_signals(const Issue& issue, TensixState& state) {
    const auto op = op::Setdmareg::decode(issue.word);
    const Signals signals = signals_from(op.value_low / 8 % 16, issue, state.packed_exponents);
    const unsigned half = op.value_low % 8;
    const unsigned gpr = op.half_register / 2;
    if (op.value_high == kHalfWord) {
        write_half_gpr(state, issue, op.half_register, signals[half / 2] >> half % 2 * 16);
    } else if (op.value_high == kOneWord) {
        write_gpr(state, issue.thread, gpr, signals[half / 2], issue.cycle, issue);
    } else {
        for (unsigned i = 0; i < signals.size(); ++i) {
            const unsigned index = gpr - gpr % 4 + i;
            const uint32_t mask = op.value_high == kTileHeader ? kTileHeaderBits[i] : UINT32_MAX;
            const uint32_t kept = state.gprs[issue.thread][index] & ~mask;
            write_gpr(state, issue.thread, index, kept | (signals[i] & mask), issue.cycle, issue);
        }
    }
}

}  // namespace tilesim
