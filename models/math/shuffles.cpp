#include <algorithm>

#include "models/events/unmodelled.h"
#include "models/formats/decode.h"
#include "models/math/instructions.h"
#include "models/math/math_flow.h"

namespace tilesim {
namespace {

using Shuffle = math_flow::Shuffle::Kind;

// Moves each datum one column, and the one that falls off to the other end, or else a zero there.
void rotate(WideRow& row, bool left, bool shift_in_zero) {
    for (Row* cells : {&row.high, &row.low}) {
        std::rotate(cells->begin(), left ? cells->begin() + 1 : cells->end() - 1, cells->end());
        if (shift_in_zero) {
            (left ? cells->back() : cells->front()) = 0;
        }
    }
}

}  // namespace

[[gnu::flatten]] void execute(const op::Trnspsrcb& /*op*/, const MathContext& math) {
    constexpr unsigned kFirstRow = 16;
    const OpenStep step =
        math_flow::wanted(math)
            ? math_flow::shuffle(math, {Src::B, kFirstRow, Src::B, kFirstRow, kFaceRows, Shuffle::Transpose})
            : nullptr;
    transpose_face(std::span(math.bank(Src::B).rows).subspan<kFirstRow, kFaceRows>());
    math.wrote_src(Src::B, kFirstRow, kFaceRows);
}

void execute(const op::Shiftxa& op, unsigned addressed_row, const MathContext& math) {
    enum Direction : uint32_t { kRight = 2, kLeft = 3 };
    if (op.direction < kRight || op.log2_amount != 0) {
        unmodelled(math.issue, "an undocumented direction or amount");
    }
    unsigned from = 0;
    if (math.settings.traits.shifts_addressed_face) {
        math.report(Rule::ShiftOfUnnamedRows);
        from = addressed_row & (SrcBank::kRows - kFaceRows);
    }
    const OpenStep step = math_flow::wanted(math)
                              ? math_flow::shuffle(math, {Src::A, from, Src::A, 0, kFaceRows,
                                                          op.direction == kLeft ? Shuffle::Left : Shuffle::Right})
                              : nullptr;
    auto& rows = math.bank(Src::A).rows;
    const WideRow* face = math.as_read(Src::A, &rows[from], kFaceRows);
    for (unsigned i = 0; i < kFaceRows; ++i) {
        rows[i] = face[i];
        rotate(rows[i], op.direction == kLeft, true);
    }
    math.wrote_src(Src::A, 0, kFaceRows);
}

void execute(const op::Shiftxb& op, const MathContext& math) {
    const unsigned row = math.src_row(Src::B, op.src_row, 1);
    const OpenStep step = math_flow::wanted(math)
                              ? math_flow::shuffle(math, {Src::B, row, Src::B, row, 1,
                                                          op.shift_in_zero != 0 ? Shuffle::Left : Shuffle::RotateLeft})
                              : nullptr;
    rotate(math.bank(Src::B).rows[row], true, op.shift_in_zero != 0);
    math.wrote_src(Src::B, row, 1);
    math.advance(op.addr_mod);
}

}  // namespace tilesim
