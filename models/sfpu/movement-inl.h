// The instructions that move data between registers and between lanes. Compiled once for each target.
#if defined(TILESIM_SFPU_MOVEMENT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TILESIM_SFPU_MOVEMENT_INL_H
#undef TILESIM_SFPU_MOVEMENT_INL_H
#else
#define TILESIM_SFPU_MOVEMENT_INL_H
#endif

#include <algorithm>

#include "models/sfpu/simple-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tilesim::sfpu::HWY_NAMESPACE {

inline void sfploadi(const Operation& op, const VectorContext& vector) {
    using namespace load_immediate;
    uint32_t value = op.immediate;
    if (op.mode == kBf16 || op.mode == kHighHalf) {
        value <<= 16;
    } else if (op.mode == kFp16) {
        value = (value << 16 & kSign) | (((value & 0x7fff) << 13) + (kFp16Rebias << kMantissaBits));
    } else if (op.mode == load_immediate::kSigned) {
        value = static_cast<uint32_t>(static_cast<int16_t>(value));
    }
    const uint32_t kept = op.mode == kHighHalf ? 0xffff : op.mode == kLowHalf ? 0xffff0000 : 0;
    write_result(
        op, vector, [=](Words old) { return (old & all(kept)) | all(value); }, vector[op.vd]);
}

inline void sfpmov(const Operation& op, const VectorContext& vector) {
    Lanes& result = vector.state.lregs[op.result];
    if (op.has(move::kFromSpecial)) {
        const bool random = op.vc == move::kRandomSource;
        return copy_lanes(result, vector.enabled,
                          random ? vector.draw_random_bits() : vector.state.configuration[op.vc]);
    }
    const LaneMask lanes = (op.mode & ~move::kReserved) == move::kEveryLane ? kAllLanes : vector.enabled;
    const Words sign = all(op.has(move::kNegate) ? kSign : 0);
    assign(
        result.data(), lanes, [=](Words c) { return c ^ sign; }, vector[op.vc]);
}

// It compares in its first cycle and moves in its second, so it moves values that the comparison may have missed.
inline void sfpswap(const Operation& op, const VectorContext& vector) {
    // For each mode, the lanes in which VD gets the minimum.
    static constexpr std::array<LaneMask, 16> kMinimumToVd = {0,    kAllLanes, 0xffff,   0x00ff00ff, 0xff0000ff,
                                                              0xff, 0xff00,    0xff0000, 0xff000000};
    VectorState& state = vector.state;
    LaneMask swapped = vector.enabled;
    if (op.mode != swap::kAlways) {
        // Magnitudes are compared and the sign turns the answer round, so equal negative values count as smaller.
        const auto vc_is_smaller = [](Words b, Words c) {
            return hn::Or(less(in_total_order(c), in_total_order(b)), hn::And(b == c, is_negative(c)));
        };
        swapped &= lanes_where(vc_is_smaller, vector[op.vb], vector[op.vc]) ^ ~kMinimumToVd[op.mode] ^
                   state.lanes_with(LaneOption::ReverseSwaps);
    }

    // With index tracking, LRegs 4 to 7 follow the values in 0 to 3, and hold no values themselves.
    const LaneMask tracked = swapped & state.lanes_with(LaneOption::TrackIndices);
    const auto value_lanes = [&](unsigned lreg) { return lreg < 4 ? swapped : swapped & ~tracked; };
    const Lanes from_vd = state.lregs[op.vb];
    copy_lanes(state.lregs[op.result], value_lanes(op.vd), state.lregs[op.vc]);
    copy_lanes(state.lregs[op.vc < kGeneralRegisters ? op.vc : kNoRegister], value_lanes(op.vc), from_vd);
    if (tracked != 0) {
        Lanes& vc_indices = state.lregs[4 + op.vc % 4];
        Lanes& vd_indices = state.lregs[4 + op.vd % 4];
        const Lanes from_vc = vc_indices;
        copy_lanes(vc_indices, tracked, vd_indices);
        copy_lanes(vd_indices, op.vd < kGeneralRegisters ? tracked : 0, from_vc);
    }
}

// In each group of four registers, row j of register i changes places with row i of register j.
inline void sfptransp(const Operation& /*op*/, const VectorContext& vector) {
    std::array<Lanes, kGeneralRegisters> transposed;
    for (unsigned lreg = 0; lreg < kGeneralRegisters; ++lreg) {
        const size_t i = lreg % kLaneRows;
        for (size_t j = 0; j < kLaneRows; ++j) {
            hwy::CopyBytes<sizeof(Lanes) / kLaneRows>(&vector[lreg - i + j][i * kLaneColumns],
                                                      &transposed[lreg][j * kLaneColumns]);
        }
    }
    for (unsigned lreg = 0; lreg < kGeneralRegisters; ++lreg) {
        copy_lanes(vector.state.lregs[lreg], vector.enabled, transposed[lreg]);
    }
}

// Each row of VC moves one column up. Its first column gets the last one, or in a shift what should be zero.
inline Lanes moved_one_column(const Operation& op, const VectorContext& vector) {
    const Lanes& from = vector[op.vc];
    const bool rotates = op.mode != shuffle::kShiftLanes;
    auto& carried = vector.state.carried_round;
    Lanes moved;
    std::copy(from.begin(), from.end() - 1, moved.begin() + 1);
    uint32_t entered = 0;
    for (size_t row = 0; row < kLaneRows; ++row) {
        carried[row] = rotates ? from[(row + 1) * kLaneColumns - 1] : carried[row];
        entered |= moved[row * kLaneColumns] = rotates || op.traits().lane_shift_leaks ? carried[row] : 0;
    }
    if (!rotates && entered != 0) {
        vector.report(Rule::LaneShiftLeaks);
    }
    return moved;
}

inline void sfpshft2(const Operation& op, const VectorContext& vector) {
    using namespace shuffle;
    Registers& lregs = vector.state.lregs;
    if (op.mode == kShiftBitsImmediate) {
        write_shifted(op, vector, vector[op.vb], broadcast(op.immediate), false);
    } else if (op.mode >= kShiftBits) {
        write_shifted(op, vector, vector[op.vb], vector[op.vc], false);
    } else if (op.mode >= kRotateLanes) {
        copy_lanes(lregs[op.result], vector.enabled, moved_one_column(op, vector));
    } else {
        Lanes last = op.mode == kRotateAndCopy4 ? moved_one_column(op, vector) : Lanes{};
        if (op.mode == kChainedCopy4) {
            std::copy(vector[0].begin() + kLaneColumns, vector[0].end(), last.begin());
        }
        for (unsigned lreg = 0; lreg < 4; ++lreg) {
            copy_lanes(lregs[lreg], vector.enabled, lreg < 3 ? vector[lreg + 1] : last);
        }
    }
}

}  // namespace tilesim::sfpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
