#include "models/math/math_context.h"

#include <string>

#include "models/events/unmodelled.h"
#include "models/spec/timing.h"

namespace tilesim {
namespace {

[[gnu::noinline]] const WideRow* truncated_copy(const MathContext& math, Src src, const WideRow* rows, unsigned count) {
    math.report(Rule::SrcTruncated, src == Src::A ? "the bank is SrcA's" : "the bank is SrcB's");
    const DroppedBits dropped = math.settings.dropped[static_cast<unsigned>(src)];
    WideRow* kept = math.copies[static_cast<unsigned>(src)].data();
    for (unsigned i = 0; i < count; ++i) {
        kept[i] = rows[i];
        for (unsigned column = 0; column < kColumns; ++column) {
            kept[i].high[column] &= ~dropped.high;
            kept[i].low[column] &= ~dropped.low;
        }
    }
    return kept;
}

}  // namespace

void MathContext::report(Rule rule, std::string_view detail) const {
    state.events.report(issue.cycle, issue, rule, detail);
}

void MathContext::pass_banks(unsigned release, unsigned flip) const {
#pragma GCC unroll 2
    for (unsigned i = 0; i < state.src.size(); ++i) {
        SrcFile& src = state.src[i];
        if ((release >> i & 1) != 0) {
            if (src.matrix_bank().owner != BankOwner::Matrix) {
                report(Rule::ReleaseOfUnownedBank, src.which == Src::A ? "the bank is SrcA's" : "the bank is SrcB's");
            }
            const Cycle from = start + state.timing.src_release_latency;
            src.give(src.matrix_index, BankOwner::Unpacker, from, issue.cycle, issue);
        }
        src.matrix_index ^= flip >> i & 1;
    }
}

void MathContext::set_flags(unsigned first_row, unsigned rows, bool valid) const {
    std::fill_n(&state.dst.valid[first_row], rows, valid);
    state.events.emit(DstFlagsWritten{issue.cycle, issue, first_row, rows, valid});
}

const WideRow* MathContext::truncated(Src src, const WideRow* rows, unsigned count) const {
    const DroppedBits dropped = settings.dropped[static_cast<unsigned>(src)];
    return datapath::holds_bits(rows, count, dropped.high, dropped.low) ? truncated_copy(*this, src, rows, count)
                                                                        : rows;
}

void MathContext::require_modelled(DataFormat format) const {
    if (!settings.unmodelled_data.empty()) {
        unmodelled(issue, settings.unmodelled_data);
    }
    if (format > DataFormat::Bfp2 && format < DataFormat::Int8) {
        unmodelled(issue, std::string(name_of(format)) + " data");
    }
}

void MathContext::announce(const DstSpan& span, DstPart part) const {
    const auto emit = [&](unsigned row) {
        state.events.emit_wanted(DstWritten{issue.cycle, issue, row, state.dst.rows[row], state.dst.valid[row]});
    };
    if (span.first_flag != span.first_row || span.gap != 0 || part == DstPart::LowHalf) {
        // These rows' flags lie elsewhere, so their own events do not carry them.
        for (unsigned i = 0; i < span.rows; ++i) {
            state.events.emit_wanted(DstFlagsWritten{issue.cycle, issue, span.first_flag + i, 1, span.valid(i)});
        }
    }
    for (unsigned i = 0; i < span.rows; ++i) {
        if (part != DstPart::LowHalf) {
            emit(span.physical_row(i));
        }
        if (part != DstPart::Narrow) {
            emit(span.physical_row(i) + DstLayout::kLowHalfOffset);
        }
    }
}

}  // namespace tilesim
