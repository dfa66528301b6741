#pragma once

#include "models/sfpu/lanes.h"
#include "models/sfpu/random_bits.h"

namespace tilesim::sfpu {

// LRegs 0 to 7 are general, 8 to 15 hold constants, and only macros reach 16.
constexpr unsigned kGeneralRegisters = 8;
constexpr unsigned kIndexRegister = 7;  // names each lane's operand or result in the indirect modes
constexpr unsigned kZeroRegister = 9;
constexpr unsigned kOneRegister = 10;
constexpr unsigned kMacroRegister = 16;
constexpr unsigned kNoRegister = 17;  // takes the results that hardware drops
using Registers = std::array<Lanes, kNoRegister + 1>;

// LRegs 11 to 14 after reset. SFPCONFIG can change them, and restore these values.
constexpr unsigned kFirstProgrammable = 11;
constexpr std::array<uint32_t, 4> kProgrammableDefaults = {0xbf800000, 0x3b000000, 0xbf2cc4c7, 0xbeb08ff9};

// The lanes' flags, and in which lanes the flag decides whether an instruction acts.
struct Predicate {
    LaneMask flags = 0;
    LaneMask in_use = 0;

    LaneMask passing() const { return flags | ~in_use; }
    bool operator==(const Predicate&) const = default;
};

// Eight entries under a four-bit pointer, which wraps when it is misused.
class FlagStack {
public:
    bool empty() const { return size_ == 0; }
    bool full() const { return size_ >= kDepth; }

    Predicate& top() { return entries_[(size_ - 1) % kDepth]; }
    Predicate top_or(Predicate otherwise) { return empty() ? otherwise : top(); }
    void push(Predicate entry) {
        size_ = (size_ + 1) % (2 * kDepth);
        top() = entry;
    }
    void copy_top_to_bottom() { entries_[0] = top(); }
    void pop() { size_ = (size_ - 1) % (2 * kDepth); }

private:
    static constexpr unsigned kDepth = 8;

    std::array<Predicate, kDepth> entries_{};
    unsigned size_ = 0;
};

// The bits of LaneConfig.
enum class LaneOption : uint8_t {
    Fp16Infinity,
    NoBackdoor,
    TrackIndices,
    CaptureIndices,
    BlockStores,
    BlockLoads,
    LoadOddColumns,
    StoreOddColumns,
    ReverseSwaps,
    BlockEvenMoves,
    BlockOddMoves,
    MaskFirstRow = 12,
};
constexpr unsigned kLaneOptionBits = 18;

// The configuration registers, as SFPCONFIG and SFPMOV number them.
constexpr unsigned kFirstTemplate = 0;
constexpr unsigned kFirstSequence = 4;
constexpr unsigned kMacroOptions = 8;
constexpr unsigned kLaneConfig = 15;

struct VectorState {
    VectorState();
    VectorState(const VectorState&) = delete;
    VectorState& operator=(const VectorState&) = delete;

    LaneMask enabled() const { return predicate.passing() & ~masked_rows; }
    LaneMask lanes_with(LaneOption option) const { return lane_options[static_cast<unsigned>(option)]; }

    Registers lregs{};
    // What a read of each LReg gives: the register itself, or its old value while a write is on its way.
    std::array<const Lanes*, kNoRegister + 1> visible{};

    Predicate predicate{kAllLanes, kAllLanes};  // as every start-up code leaves it
    FlagStack stack;
    RandomBits random;
    std::array<uint32_t, kLaneRows> carried_round{};  // in each row, by the last rotation of lanes

    std::array<Lanes, kLaneConfig + 1> configuration{};
    // These follow from `configuration`.
    std::array<LaneMask, kLaneOptionBits> lane_options{};
    LaneMask masked_rows = 0;
    uint32_t uneven_configuration = 0;  // a bit for each register whose lanes differ
};

}  // namespace tilesim::sfpu
