#pragma once

#include "models/math/datapath.h"
#include "models/math/math_settings.h"
#include "models/state/address_modifier.h"
#include "models/state/tensix_state.h"

namespace tilesim {

using datapath::Style;

// The part of each Dst datum that an instruction writes.
enum class DstPart : uint8_t { Narrow, Wide, LowHalf };

// Room for a face of each Src file.
using OperandCopies = std::array<std::array<WideRow, 16>, 2>;

// One instruction's view of the tile.
struct MathContext {
    TensixState& state;
    const Issue& issue;
    const MathSettings& settings;
    const AddressModifiers& modifiers;
    OperandCopies& copies;
    bool ignores_dst_flags;
    Cycle start;  // later than the issue if the instruction waits in the unit's entry

    RowCounters& counters() const { return state.rwc[issue.thread]; }
    void advance(unsigned addr_mod) const {
        modifiers.chosen(addr_mod, counters(), state.config, issue.thread).advance(counters());
    }
    unsigned fidelity_phase() const { return (counters().fidelity_phase + settings.base_phase) % 4; }
    void report(Rule rule, std::string_view detail = {}) const;

    // SrcA's format setting governs both files; without one, `tag` does.
    Style style(DataFormat tag) const {
        const DataFormat format = settings.src_format.value_or(tag);
        if (!has_8_bit_exponent(format) || !settings.unmodelled_data.empty()) [[unlikely]] {
            require_modelled(format);
            return Style::Fp16;
        }
        return format == DataFormat::Tf32 ? Style::Tf32 : Style::Bf16;
    }

    // The first of `rows` aligned rows in the matrix unit's bank, at `offset` from the file's counter.
    unsigned src_row(Src src, unsigned offset, unsigned rows) const {
        return (offset + (src == Src::A ? counters().src_a : counters().src_b).value) & (SrcBank::kRows - rows);
    }
    SrcFile& file(Src src) const { return state.src[static_cast<unsigned>(src)]; }
    SrcBank& bank(Src src) const { return file(src).matrix_bank(); }
    // Rows of a bank as the lanes get them: the same, or truncated copies that last until the next call for that file.
    const WideRow* as_read(Src src, const WideRow* rows, unsigned count) const {
        return settings.traits.truncates_sources ? truncated(src, rows, count) : rows;
    }
    void wrote_src(Src src, unsigned first_row, unsigned rows) const {
        file(src).wrote(file(src).matrix_index, first_row, rows, issue.cycle, issue);
    }

    // Moves on to the other bank of SrcA (bit 0) and SrcB (bit 1), and unless disabled hands the old one back.
    void flip(unsigned sources) const {
        if (sources != 0) {
            pass_banks(sources & settings.releasable, sources);
        }
    }
    void pass_banks(unsigned release, unsigned flip) const;

    unsigned dst_row(unsigned offset) const {
        const unsigned tile = state.config.get(issue.thread, cfg::DEST_TARGET_REG_CFG_MATH_Offset);
        return (offset + tile + counters().dst.value + settings.dst_base) % Dst::kRows;
    }
    bool narrow_is_high_half() const { return (state.debug_features & TensixState::kNarrowDstIsHighHalf) != 0; }

    unsigned dst_half(unsigned row) const {
        return DstHalves::half_of(row, settings.wide_dst || narrow_is_high_half());
    }

    // The `rows` aligned rows that hold `row`, as a 32-bit or a 16-bit access finds them.
    DstSpan dst_span(unsigned row, unsigned rows, bool wide) const {
        const unsigned first = row & ~(rows - 1);
        DstSpan span = wide || narrow_is_high_half() ? DstSpan::wide(state.dst, settings.layout, first, rows)
                                                     : DstSpan::narrow(state.dst, settings.layout, first, rows);
        span.ignores_flags = ignores_dst_flags;
        return span;
    }

    // Whoever reads low halves calls this first.
    void check_low_halves(const DstSpan& span) const {
        if (span.holds_unspecified_low_half()) [[unlikely]] {
            report(Rule::UnspecifiedLowHalf);
        }
    }

    // Whoever writes Dst calls this last, after setting the valid flags.
    void wrote_dst(const DstSpan& span, DstPart part) const {
        if (part != DstPart::Narrow || narrow_is_high_half()) {
            span.set_low_half_unspecified(part == DstPart::Narrow);
        }
        if (state.events.wants(interest::kRows)) {
            announce(span, part);
        }
    }

    void set_flags(unsigned first_row, unsigned rows, bool valid) const;

private:
    static constexpr bool has_8_bit_exponent(DataFormat format) {
        using enum DataFormat;
        return format == Float32 || (format >= Tf32 && format <= UInt16) || format == Bfp2_b;
    }
    const WideRow* truncated(Src src, const WideRow* rows, unsigned count) const;
    void require_modelled(DataFormat format) const;
    void announce(const DstSpan& span, DstPart part) const;
};

}  // namespace tilesim
