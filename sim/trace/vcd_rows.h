#pragma once

#include <array>
#include <boost/container/static_vector.hpp>
#include <optional>
#include <vector>

#include "models/state/dst.h"
#include "models/state/src.h"
#include "sim/job/trace_options.h"
#include "sim/trace/gtkwave_layout.h"
#include "sim/trace/row_numbers.h"
#include "sim/trace/vcd_file.h"

namespace tilesim {

// The signals of watched Dst, SrcA and SrcB rows. Each shows its sixteen values, and appears when first written.
class VcdRows {
public:
    // Without `watched`, every row is. A file that is not shown has no signals.
    VcdRows(VcdFile& file, const std::optional<WatchedRows>& watched, bool show_dst, bool show_src);

    // Dst rows are shown as the matrix unit addresses them when they are written.
    void set_dst_view(bool wide, DstLayout layout);

    void on(const DstWritten& event);
    void on(const DstFlagsWritten& event);
    void on(const SrcWritten& event);

    // Shows the Dst rows that changed, once both halves are in. Call it before time advances.
    void flush();

    // The layout opens with the Dst rows around the next one to change.
    void focus_on_next_change() { focus_.reset(); }

    // Gives a signal to each row that was asked for by name but never written.
    void add_unwritten_rows();
    void add_to(GtkwaveLayout& layout) const;

private:
    static constexpr unsigned kWideRows = Dst::kRows / 2;

    // A signal and what it shows, since cells are cheaper to compare than their text.
    struct RowSignal {
        enum class Shows : uint8_t { Nothing, Invalid, Cells };

        // Returns false if it shows these already.
        bool take(const Row& high, const Row& low);

        VcdSignal* signal = nullptr;
        Shows shows = Shows::Nothing;
        WideRow cells;
    };
    enum class DstRow : uint8_t { Absent, Shown, Changed };
    struct DstSignals {
        RowSignal values;
        RowSignal high;
        RowSignal low;
    };
    using SrcSignals = std::array<RowSignal, SrcBank::kRows>;

    void map_physical_rows();
    void add_dst_signals(bool wide, unsigned row);
    VcdSignal* add_src_signal(Src src, unsigned bank, unsigned row);
    DstSignals& dst_signals(bool wide, unsigned row);
    RowSignal& src_signal(Src src, unsigned bank, unsigned row);
    void touch(bool wide, unsigned row, bool may_add);
    void show(RowSignal& row, const Row& high, const Row& low, bool valid = true);

    VcdFile& file_;
    WatchedRows watched_;
    bool watched_by_name_;

    Dst dst_;
    bool wide_ = false;
    DstLayout layout_;
    // For each physical row: the rows of the two views that it holds data of, and the wide row that its flag is for.
    std::array<uint16_t, Dst::kRows> narrow_row_of_{};
    std::array<uint16_t, Dst::kRows> wide_row_of_{};
    std::array<uint16_t, Dst::kRows> flagged_wide_row_of_{};
    std::array<std::array<DstSignals, Dst::kRows>, 2> dst_signals_{};  // the 16-bit view, then the 32-bit one
    std::array<std::array<DstRow, Dst::kRows>, 2> dst_rows_{};
    boost::container::static_vector<std::pair<bool, unsigned>, 2 * Dst::kRows> changed_;
    std::optional<std::pair<bool, unsigned>> focus_;

    std::array<std::array<SrcSignals, 2>, 2> src_signals_{};
    NumberTexts numbers_;
};

}  // namespace tilesim
