// The matrix unit's steps, for observers of data flow. Each function opens one, which lasts while its result does.
#pragma once

#include "models/math/math_context.h"
#include "models/state/flow_step.h"

namespace tilesim::math_flow {

inline bool wanted(const MathContext& math) { return math.state.events.wants(interest::kMatrixFlow); }

enum class Arithmetic : uint8_t { Matrices, Maxima, IndexedMaxima, Add, Subtract, Multiply };

[[gnu::cold]] OpenStep arithmetic(const MathContext& math, const datapath::Operands& operands, Arithmetic kind,
                                  datapath::Broadcast broadcast = {}, bool accumulates = true);

// `flagged` has the rows whose valid flags it sets.
[[gnu::cold]] OpenStep move_to_dst(const MathContext& math, Src src, const WideRow* from, const DstSpan& to,
                                   const DstSpan& flagged, datapath::Target target, datapath::Broadcast broadcast);
[[gnu::cold]] OpenStep move_from_dst(const MathContext& math, const DstSpan& from, Src src, unsigned first_row,
                                     bool reads_low, bool low_half);

// Rows of the matrix unit's banks that go to others.
struct Shuffle {
    enum class Kind : uint8_t { Copy, Transpose, Left, Right, RotateLeft };

    Src from;
    unsigned from_row;
    Src to;
    unsigned to_row;
    unsigned rows;
    Kind kind;
};
[[gnu::cold]] OpenStep shuffle(const MathContext& math, Shuffle how);

[[gnu::cold]] OpenStep fill(const MathContext& math, Src src, unsigned bank);
// For ZEROACC, whose rows may follow from the Dst address.
[[gnu::cold]] OpenStep set_flags(const MathContext& math, unsigned first_row, unsigned rows, bool addressed);

}  // namespace tilesim::math_flow
