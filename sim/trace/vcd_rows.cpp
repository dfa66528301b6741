#include "sim/trace/vcd_rows.h"

#include <fmt/core.h>

#include "sim/trace/trace_text.h"

namespace tilesim {

namespace {

constexpr std::string_view kInvalid = "invalid";
constexpr unsigned kRowsInFocus = 8;

}  // namespace

VcdRows::VcdRows(VcdFile& file, const std::optional<WatchedRows>& watched, bool show_dst, bool show_src)
    : file_(file), watched_by_name_(watched.has_value()) {
    if (watched) {
        watched_ = *watched;
    } else {
        if (show_dst) {
            watched_.dst.set();
        }
        if (show_src) {
            watched_.src.fill(std::bitset<SrcBank::kRows>().set());
        }
    }
    map_physical_rows();
}

void VcdRows::set_dst_view(bool wide, DstLayout layout) {
    wide_ = wide;
    if (layout.remap != layout_.remap || layout.swizzle != layout_.swizzle) {
        layout_ = layout;
        map_physical_rows();
        for (unsigned row = 0; row < Dst::kRows; ++row) {
            touch(false, row, false);
            touch(true, row, false);
        }
    }
}

void VcdRows::map_physical_rows() {
    for (unsigned row = 0; row < Dst::kRows; ++row) {
        narrow_row_of_[layout_.narrow_row(row)] = row;
    }
    for (unsigned row = 0; row < kWideRows; ++row) {
        for (const unsigned half : {0U, DstLayout::kLowHalfOffset}) {
            wide_row_of_[layout_.wide_row(row) + half] = row;
            flagged_wide_row_of_[layout_.wide_flag_row(row) + half] = row;
        }
    }
}

[[gnu::noinline]] void VcdRows::add_dst_signals(bool wide, unsigned row) {
    DstSignals& signals = dst_signals_[wide][row];
    signals.values.signal = &file_.add_text(wide ? "dst32" : "dst16", fmt::format("row{}", row));
    if (wide) {
        signals.high.signal = &file_.add_text("dst32", fmt::format("row{}_high", row));
        signals.low.signal = &file_.add_text("dst32", fmt::format("row{}_low", row));
    }
}

inline VcdRows::DstSignals& VcdRows::dst_signals(bool wide, unsigned row) {
    if (dst_signals_[wide][row].values.signal == nullptr) [[unlikely]] {
        add_dst_signals(wide, row);
    }
    return dst_signals_[wide][row];
}

[[gnu::noinline]] VcdSignal* VcdRows::add_src_signal(Src src, unsigned bank, unsigned row) {
    return &file_.add_text(fmt::format("{}{}", name_of(src), bank), fmt::format("row{}", row));
}

inline VcdRows::RowSignal& VcdRows::src_signal(Src src, unsigned bank, unsigned row) {
    RowSignal& shown = src_signals_[static_cast<unsigned>(src)][bank][row];
    if (shown.signal == nullptr) [[unlikely]] {
        shown.signal = add_src_signal(src, bank, row);
    }
    return shown;
}

[[gnu::always_inline]] inline bool VcdRows::RowSignal::take(const Row& high, const Row& low) {
    if (shows == Shows::Cells && same_cells(cells.high, high) && same_cells(cells.low, low)) {
        return false;
    }
    shows = Shows::Cells;
    cells.high = high;
    cells.low = low;
    return true;
}

[[gnu::always_inline]] inline void VcdRows::show(RowSignal& row, const Row& high, const Row& low, bool valid) {
    if (valid) {
        if (row.take(high, low)) {
            file_.change_text(*row.signal, RowNumbers{numbers_, high, low});
        }
    } else if (row.shows != RowSignal::Shows::Invalid) {
        row.shows = RowSignal::Shows::Invalid;
        file_.change_text(*row.signal, kInvalid);
    }
}

[[gnu::always_inline]] inline void VcdRows::touch(bool wide, unsigned row, bool may_add) {
    DstRow& state = dst_rows_[wide][row];
    if (state == DstRow::Shown || (state == DstRow::Absent && may_add && watched_.dst[row])) {
        state = DstRow::Changed;
        changed_.push_back({wide, row});
    }
}

void VcdRows::on(const DstWritten& event) {
    dst_.rows[event.row] = event.cells;
    dst_.valid[event.row] = event.valid;
    touch(false, narrow_row_of_[event.row], !wide_);
    touch(true, wide_row_of_[event.row], wide_);
    touch(true, flagged_wide_row_of_[event.row], false);
}

void VcdRows::on(const DstFlagsWritten& event) {
    for (unsigned row = event.first_row; row < event.first_row + event.rows; ++row) {
        if (dst_.valid[row] != event.valid) {
            dst_.valid[row] = event.valid;
            touch(false, narrow_row_of_[row], false);
            touch(true, flagged_wide_row_of_[row], false);
        }
    }
}

void VcdRows::on(const SrcWritten& event) {
    if (watched_.src[static_cast<unsigned>(event.src)][event.row]) {
        show(src_signal(event.src, event.bank, event.row), event.datums.high, event.datums.low);
    }
}

void VcdRows::flush() {
    if (!focus_ && !changed_.empty()) {
        focus_ = changed_.front();
    }
    for (const auto& [wide, row] : changed_) {
        DstSignals& signals = dst_signals(wide, row);
        dst_rows_[wide][row] = DstRow::Shown;
        if (wide) {
            const Row& high = dst_.rows[layout_.wide_row(row)];
            const Row& low = dst_.rows[layout_.wide_row(row) + DstLayout::kLowHalfOffset];
            show(signals.values, high, low, dst_.valid[layout_.wide_flag_row(row)]);
            show(signals.high, high, kZeroCells);
            if (signals.low.take(kZeroCells, low)) {
                file_.change_text(*signals.low.signal, HexRow(low));
            }
        } else {
            const unsigned physical = layout_.narrow_row(row);
            show(signals.values, dst_.rows[physical], kZeroCells, dst_.valid[physical]);
        }
    }
    changed_.clear();
}

void VcdRows::add_unwritten_rows() {
    if (!watched_by_name_) {
        return;
    }
    for (unsigned row = 0; row < Dst::kRows; ++row) {
        if (watched_.dst[row] && dst_signals_[0][row].values.signal == nullptr) {
            dst_signals((wide_ && row < kWideRows) || dst_signals_[1][row].values.signal != nullptr, row);
        }
    }
    for (const Src src : {Src::A, Src::B}) {
        for (unsigned row = 0; row < SrcBank::kRows; ++row) {
            if (watched_.src[static_cast<unsigned>(src)][row]) {
                src_signal(src, 0, row);
                src_signal(src, 1, row);
            }
        }
    }
}

void VcdRows::add_to(GtkwaveLayout& layout) const {
    using enum GtkwaveLayout::Colour;
    const auto dst_column = [&](bool wide, RowSignal DstSignals::*member) {
        std::vector<VcdSignal*> column;
        for (const DstSignals& signals : dst_signals_[wide]) {
            column.push_back((signals.*member).signal);
        }
        return column;
    };
    if (focus_) {
        const auto [wide, row] = *focus_;
        const std::vector<VcdSignal*> rows = dst_column(wide, &DstSignals::values);
        const auto first = rows.begin() + (row - row % kRowsInFocus);
        layout.show({first, first + kRowsInFocus}, Green);
    }
    for (const Src src : {Src::A, Src::B}) {
        for (const unsigned bank : {0U, 1U}) {
            std::vector<VcdSignal*> rows;
            for (const RowSignal& row : src_signals_[static_cast<unsigned>(src)][bank]) {
                rows.push_back(row.signal);
            }
            layout.add_closed_group(fmt::format("Src{} bank {} rows", src == Src::A ? 'A' : 'B', bank), rows, Green);
        }
    }
    layout.add_closed_group("Dst high halves", dst_column(true, &DstSignals::high), Green);
    layout.add_closed_group("Dst low halves", dst_column(true, &DstSignals::low), Green);
    layout.add_closed_group("Dst, 32-bit rows", dst_column(true, &DstSignals::values), Green);
    layout.add_closed_group("Dst, 16-bit rows", dst_column(false, &DstSignals::values), Green);
}

}  // namespace tilesim
