#pragma once

#include "isa/ops.h"
#include "models/math/math_context.h"

namespace tilesim {

// What each matrix instruction does. MatrixUnit decides when.

// arithmetic.cpp
void execute(const op::Mvmul& op, const MathContext& math);
void execute(const op::Dotpv& op, const MathContext& math);
void execute(const op::Gapool& op, const MathContext& math);
void execute(const op::Gmpool& op, const MathContext& math);
void execute(const op::Elwadd& op, const MathContext& math);
void execute(const op::Elwsub& op, const MathContext& math);
void execute(const op::Elwmul& op, const MathContext& math);
// Each of these stands for the other legacy instructions with its operands too.
void execute(const op::Conv3s1& op, const MathContext& math);
void execute(const op::Apool3s1& op, const MathContext& math);
void execute(const op::Mpool3s1& op, const MathContext& math);

// moves.cpp
void execute(const op::Movdbga2d& op, const MathContext& math);
void execute(const op::Movdbgb2d& op, const MathContext& math);
void execute(const op::Mova2d& op, const MathContext& math);
void execute(const op::Movb2d& op, const MathContext& math);
void execute(const op::Movd2a& op, const MathContext& math);
void execute(const op::Movd2b& op, const MathContext& math);
void execute(const op::Movb2a& op, const MathContext& math);

// shuffles.cpp
void execute(const op::Trnspsrcb& op, const MathContext& math);
// `addressed_row` is the row of SrcA that the previous instruction worked out.
void execute(const op::Shiftxa& op, unsigned addressed_row, const MathContext& math);
void execute(const op::Shiftxb& op, const MathContext& math);

// control.cpp
unsigned half_cleared_by(const op::Zeroacc& op, const MathContext& math);  // the lower one if it clears both
void execute(const op::Zeroacc& op, const MathContext& math);
void execute(const op::Zerosrc& op, const MathContext& math);
void execute(const op::Cleardvalid& op, const MathContext& math);
void execute(const op::Setrwc& op, const MathContext& math);
void execute(const op::Incrwc& op, const MathContext& math);

inline void execute(const op::Clrexphist& /*op*/, const MathContext& math) { math.state.packed_exponents = {}; }

// It empties an operand cache, which no program can observe.
inline void execute(const op::Gatesrcrst& /*op*/, const MathContext& /*math*/) {}

}  // namespace tilesim
