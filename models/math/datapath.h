#pragma once

#include "models/math/dst_span.h"

namespace tilesim::datapath {

// The matrix unit's lanes, vectorised for the host. They change cells, and leave flags and events to the caller.

// How the matrix unit reads a Src datum. Several formats share a style.
enum class Style : uint8_t { Bf16, Tf32, Fp16, Integer };

// Which SrcB datum meets each Dst datum.
struct Broadcast {
    unsigned bits = 0;  // as the instructions encode it

    bool row() const { return (bits & 2) != 0; }     // the first row serves for all
    bool column() const { return (bits & 1) != 0; }  // column 0 serves for all
};

struct Operands {
    const WideRow* a;
    const WideRow* b;
    DstSpan dst;
    Style style;
    bool wide;
    bool flush_b;  // a SrcB datum with a zero exponent is zero
    unsigned phase;
    bool* misnormalised = nullptr;  // given if the lanes have that erratum, and set when it strikes
};

// Dst += SrcB @ SrcA, over sixteen rows of SrcA.
void multiply_matrices(const Operands& operands);
// Dst += SrcA * SrcB, over eight rows.
void multiply_elements(const Operands& operands, Broadcast broadcast);
// Dst = SrcA + SrcB, over eight rows, or with the old Dst or the negated SrcB.
void add_elements(const Operands& operands, Broadcast broadcast, bool subtract, bool accumulate);
// Folds sixteen rows of SrcA, each scaled by the exponent of a SrcB datum, into the first Dst row.
void fold_maxima(const Operands& operands);
// For each column, the last of SrcA's first eight rows to reach the maximum so far, counted from 1; or else 0.
Row leaders_of(const Operands& operands);

// Where a move puts a Src datum's high cell.
enum class Target : uint8_t {
    High,
    HighWithLowBits,  // the datum's last three mantissa bits go to the low half
    Low,
    BothHalves,
    Fp16High,  // these two pack the datum as FP16 first
    Fp16Low,
};
void move_to_dst(const WideRow* from, const DstSpan& to, Target target, Broadcast broadcast, bool flush_denormals);
void move_to_src(const WideRow* from, WideRow* to, unsigned rows, bool flush_denormals);

// Whether any datum has one of these bits in its high or its low cell.
bool holds_bits(const WideRow* rows, unsigned count, uint16_t high, uint16_t low);

}  // namespace tilesim::datapath
