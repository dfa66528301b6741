#pragma once

#include <cstdint>

// The values and bits of each instruction's mode operand.
namespace tilesim::sfpu {

// Of SFPLOAD, SFPSTORE and SFPLOADMACRO.
enum class DstFormat : uint8_t {
    Configured,
    Fp16,
    Bf16,
    Fp32,
    Int32,
    Int8,
    UInt16,
    High16,
    Int16,
    Low16,
    Stack,
    Zero,
    Int32SignMagnitude,
    Int8Wide,
    Low16Only,
    High16Only,
};

namespace load_immediate {
enum : uint8_t { kBf16 = 0, kFp16 = 1, kUnsigned = 2, kSigned = 4, kHighHalf = 8, kLowHalf = 10 };
}

// The instructions of the multiply-add sub-unit share these.
namespace mad {
enum : uint8_t { kNegateProduct = 1, kNegateAddend = 2, kIndirectOperand = 4, kIndirectResult = 8 };
enum : uint8_t { kUpperBits = 1 };                                  // SFPMUL24
enum : uint8_t { kLastCutAt4 = 1, kFp16Table = 2, kKeepSign = 4 };  // the lookups
}  // namespace mad

// Bit 0 puts the immediate in the place of a register for several instructions.
constexpr uint8_t kUseImmediate = 1;
// Bit 3 inverts the flags that SFPIADD, SFPEXEXP and SFPLZ leave.
constexpr uint8_t kInvertFlags = 8;

namespace integer_add {
enum : uint8_t { kSubtract = 2, kKeepFlags = 4 };
}
namespace shift {
enum : uint8_t { kArithmetic = 2, kShiftVc = 4 };
}
namespace logic {
enum : uint8_t { kUseVb = 1 };
}
namespace absolute {
enum : uint8_t { kFloat = 1 };
}
namespace leading_zeros {
enum : uint8_t { kFlagNonZero = 2, kIgnoreSign = 4 };
}
namespace field {
enum : uint8_t { kKeepBias = 1, kFlagNegative = 2 };  // SFPEXEXP
enum : uint8_t { kNoHiddenBit = 1 };                  // SFPEXMAN
enum : uint8_t { kFromExponent = 2 };                 // SFPSETEXP
enum : uint8_t { kAddToExponent = 1 };                // SFPDIVP2
}  // namespace field
namespace approximate {
enum : uint8_t { kReciprocal = 0, kReciprocalIfNegative = 1 };
}
namespace move {
enum : uint8_t { kNegate = 1, kEveryLane = 2, kReserved = 4, kFromSpecial = 8 };
constexpr unsigned kRandomSource = 9;
}  // namespace move
namespace swap {
enum : uint8_t { kAlways = 0, kLastDefined = 9 };
}
namespace shuffle {
enum : uint8_t { kCopy4, kChainedCopy4, kRotateAndCopy4, kRotateLanes, kShiftLanes, kShiftBits, kShiftBitsImmediate };
}
namespace cast {
enum : uint8_t { kToFloat, kToFloatStochastic, kAbsolute, kFlipRepresentation };
}
namespace rounding {
enum : uint8_t { kTo10Bits, kTo7Bits, kToUInt8, kToInt8, kIntToUInt8, kIntToInt8, kToUInt16, kToInt16 };
enum : uint8_t { kImmediateShift = 8 };
enum : uint8_t { kNearest, kStochastic, kTowardsZero };  // an operand of its own
constexpr bool from_integer(unsigned mode) { return mode % 8 == kIntToUInt8 || mode % 8 == kIntToInt8; }
}  // namespace rounding
namespace set_flags {
enum : uint8_t { kTestZero = 2, kInvert = 4, kClear = 8 };
}
namespace enable_flags {
enum : uint8_t { kToggleUse = 1, kSetUse = 2, kSetFlags = 8 };
}
namespace compare {
enum : uint8_t { kSetFlags = 1, kChangeStack = 2, kOrIntoStack = 4, kSetResult = 8 };
}
namespace configure {
enum : uint8_t { kOperator = 6, kOr = 2, kAnd = 4, kXor = 6, kImmediateIsLaneMask = 8 };
}

}  // namespace tilesim::sfpu
