#include "models/control/packer_signals.h"

#include <cstring>

#include "models/control/gprs.h"
#include "models/events/unmodelled.h"
#include "models/isa/tensix.h"
#include "models/spec/traits/packer.h"
#include "models/spec/traits/tile.h"

namespace tilesim {
namespace {

using Signals = std::array<uint32_t, 4>;

enum SignalSource : unsigned {
    kSizes,
    kZeroRows,
    kFirstHeader,
    kLowBins = 6,
    kHighBins,
    kFirstZeroRows,
    kLargestExponent
};
enum SignalSize : unsigned { kHalfWord, kOneWord, kFourWords, kTileHeader };

constexpr Signals kTileHeaderBits = {0xffff, 0xff0000, 0xffffffff, 0};

Signals tile_header(unsigned packer, unsigned thread, const TensixState& state) {
    using namespace cfg;
    const auto own = [&](const auto& even, const auto& odd) {
        return state.config.get(thread, (packer % 2 == 0 ? even : odd)[packer / 2]);
    };
    const uint32_t format = own(THCON_SEC_REG1_Out_data_format, THCON_SEC_REG8_Out_data_format);
    const uint32_t is_plain =
        state.config.get(thread, THCON_SEC_REG1_All_pack_disable_zero_compress_ovrd[0]) != 0
            ? state.config.get(thread, THCON_SEC_REG1_All_pack_disable_zero_compress[0]) >> packer & 1
            : own(THCON_SEC_REG1_Disable_zero_compress, THCON_SEC_REG8_Disable_zero_compress);
    const PackedTiles& tiles = state.tdma.packers[packer];
    return {(tiles.last_size(thread) + 1U) & 0xffff, format << 16 | is_plain << 20, tiles.last.zero_rows, 0};
}

// `packers` has a bit for each whose totals kFirstZeroRows clears.
Signals tile_signals(unsigned source, unsigned packers, unsigned thread, TensixState& state) {
    if (source >= kFirstHeader && source < kLowBins) {
        return tile_header(source - kFirstHeader, thread, state);
    }
    Signals signals{};
    for (unsigned packer = 0; packer < signals.size(); ++packer) {
        PackedTiles& tiles = state.tdma.packers[packer];
        if (source == kFirstZeroRows) {
            signals[0] |= (tiles.last.zero_rows & 1) << packer;
            tiles.total_size = (packers >> packer & 1) != 0 ? decltype(tiles.total_size){} : tiles.total_size;
        } else {
            signals[packer] = source == kZeroRows ? tiles.last.zero_rows
                                                  : uint32_t{tiles.total_size[thread]} << 16 | tiles.last_size(thread);
        }
    }
    return signals;
}

// Blackhole has one packer, so the bits that choose among Wormhole's four are inferred to do nothing.
Signals signals_from(unsigned source, unsigned packers, const Issue& issue, TensixState& state) {
    Signals signals{};
    if (source == kLowBins || source == kHighBins) {
        const ExponentStatistics& exponents = state.packed_exponents[packers % kPackerTraits[issue.arch].packers];
        std::memcpy(signals.data(), &exponents.histogram[(source - kLowBins) * sizeof signals], sizeof signals);
    } else if (source == kLargestExponent) {
        signals[0] = state.packed_exponents[0].largest();
    } else if (source < kLargestExponent) {
        if (!kTileTraits[issue.arch].tdma_is_documented) {
            unmodelled(issue, "the packer's tile sizes, tile header or zero flags");
        }
        signals = tile_signals(source, packers, issue.thread, state);
    }
    return signals;
}

}  // namespace

void read_packer_signals(const Issue& issue, TensixState& state) {
    const auto op = op::Setdmareg::decode(issue.word);
    const Signals signals = signals_from(op.value_low / 8 % 16, op.value_low / 128 % 16, issue, state);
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
