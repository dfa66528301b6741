#include "sim/trace/vcd_rows.h"

#include <fmt/core.h>

#include <bit>
#include <charconv>
#include <cstring>
#include <utility>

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

VcdRows::DstSignals& VcdRows::dst_signals(bool wide, unsigned row) {
    DstSignals& signals = dst_signals_[wide][row];
    if (signals.values == nullptr) {
        signals.values = &file_.add_text(wide ? "dst32" : "dst16", fmt::format("row{}", row));
        if (wide) {
            signals.high = &file_.add_text("dst32", fmt::format("row{}_high", row));
            signals.low = &file_.add_text("dst32", fmt::format("row{}_low", row));
        }
    }
    return signals;
}

VcdSignal* VcdRows::src_signal(Src src, unsigned bank, unsigned row) {
    VcdSignal*& signal = src_signals_[static_cast<unsigned>(src)][bank][row];
    if (signal == nullptr) {
        signal = &file_.add_text(fmt::format("{}{}", name_of(src), bank), fmt::format("row{}", row));
    }
    return signal;
}

void VcdRows::touch(bool wide, unsigned row, bool may_add) {
    DstSignals& signals = dst_signals_[wide][row];
    if (!signals.changed && (signals.values != nullptr || (may_add && watched_.dst[row]))) {
        signals.changed = true;
        changed_.emplace_back(wide, row);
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
        file_.set_text(src_signal(event.src, event.bank, event.row), values_of(event.datums.high, event.datums.low));
    }
}

void VcdRows::flush() {
    if (!focus_ && !changed_.empty()) {
        focus_ = changed_.front();
    }
    for (const auto& [wide, row] : changed_) {
        DstSignals& signals = dst_signals(wide, row);
        signals.changed = false;
        if (wide) {
            const Row& high = dst_.rows[layout_.wide_row(row)];
            const Row& low = dst_.rows[layout_.wide_row(row) + DstLayout::kLowHalfOffset];
            file_.set_text(signals.values, dst_.valid[layout_.wide_flag_row(row)] ? values_of(high, low) : kInvalid);
            file_.set_text(signals.high, values_of(high, {}));
            file_.set_text(signals.low, HexRow(low));
        } else {
            const unsigned physical = layout_.narrow_row(row);
            file_.set_text(signals.values, dst_.valid[physical] ? values_of(dst_.rows[physical], {}) : kInvalid);
        }
    }
    changed_.clear();
}

VcdRows::NumberText::NumberText(float value) {
    char* end = std::to_chars(text.begin(), text.end() - 1, value).ptr;
    *end = ',';
    size = end + 1 - text.begin();
}

inline const VcdRows::NumberText& VcdRows::text_of(uint16_t high, uint16_t low) {
    if (low != 0) {
        return wide_numbers_.get(uint32_t{low} << 16 | high, [&] { return NumberText(register_value(high, low)); });
    }
    // By exponent first, so that the values of one tensor lie close together.
    NumberText& number = narrow_numbers_[std::rotl(high, 8)];
    if (number.size == 0) [[unlikely]] {
        number = NumberText(register_value(high, 0));
    }
    return number;
}

std::string_view VcdRows::values_of(const Row& high, const Row& low) {
    if (const WideRow row{high, low}; std::exchange(last_row_, row) == row && !last_text_.empty()) {
        return last_text_;  // clears and broadcasts repeat one row many times
    }
    char* next = row_text_.data();
    for (unsigned column = 0; column < kColumns; ++column) {
        const NumberText& number = text_of(high[column], low[column]);
        std::memcpy(next, &number, sizeof(number));
        next += number.size;
    }
    last_text_ = {row_text_.data(), next - 1};
    return last_text_;
}

void VcdRows::add_unwritten_rows() {
    if (!watched_by_name_) {
        return;
    }
    for (unsigned row = 0; row < Dst::kRows; ++row) {
        if (watched_.dst[row] && dst_signals_[0][row].values == nullptr) {
            dst_signals((wide_ && row < kWideRows) || dst_signals_[1][row].values != nullptr, row);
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
    const auto dst_column = [&](bool wide, VcdSignal* DstSignals::*member) {
        std::vector<VcdSignal*> column;
        for (const DstSignals& signals : dst_signals_[wide]) {
            column.push_back(signals.*member);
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
            const SrcSignals& rows = src_signals_[static_cast<unsigned>(src)][bank];
            layout.add_closed_group(fmt::format("Src{} bank {} rows", src == Src::A ? 'A' : 'B', bank),
                                    {rows.begin(), rows.end()}, Green);
        }
    }
    layout.add_closed_group("Dst high halves", dst_column(true, &DstSignals::high), Green);
    layout.add_closed_group("Dst low halves", dst_column(true, &DstSignals::low), Green);
    layout.add_closed_group("Dst, 32-bit rows", dst_column(true, &DstSignals::values), Green);
    layout.add_closed_group("Dst, 16-bit rows", dst_column(false, &DstSignals::values), Green);
}

}  // namespace tilesim
