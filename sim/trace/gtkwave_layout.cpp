#include "sim/trace/gtkwave_layout.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "sim/trace/trace_options.h"

namespace tilesim {

namespace {

// GTKWave's flags for a line of the signal list.
constexpr unsigned kHexadecimal = 0x2;
constexpr unsigned kDecimal = 0x4;
constexpr unsigned kBlank = 0x200;
constexpr unsigned kClosed = 0x400000;
constexpr unsigned kGroupBegin = 0x800000;
constexpr unsigned kGroupEnd = 0x1000000;
constexpr unsigned kCollapsed = 0x1000;

constexpr Cycle kCyclesBeforeMark = 24;
constexpr Cycle kCyclesAroundMark = 36;

// GTKWave draws 200 / 2^-zoom pixels for each unit of time.
double zoom_for(Cycle cycles) {
    constexpr double kWavePixels = 1000;
    return -std::log2(200 * static_cast<double>(cycles) / kWavePixels);
}

}  // namespace

void GtkwaveLayout::add_group(std::string_view name, const std::vector<VcdSignal*>& signals, Colour colour, Fold fold) {
    std::string lines;
    for (const VcdSignal* signal : signals) {
        if (signal != nullptr) {
            lines += fmt::format("@{:x}\n[color] {}\n{}\n", signal->width == 32 ? kHexadecimal : kDecimal,
                                 static_cast<int>(colour), signal->full_name());
        }
    }
    if (!lines.empty()) {
        const bool closed = fold == Fold::Closed;
        traces_ += fmt::format("@{:x}\n-{}\n{}@{:x}\n-{}\n", kBlank | kGroupBegin | (closed ? kClosed : 0), name, lines,
                               kBlank | kGroupEnd | (closed ? kClosed | kCollapsed : 0), name);
    }
}

void GtkwaveLayout::write(const std::filesystem::path& path, Cycle first_cycle, Cycle last_cycle,
                          std::optional<Cycle> marked) const {
    const Cycle start = marked ? *marked - std::min(*marked - first_cycle, kCyclesBeforeMark) : first_cycle;
    const Cycle cycles = marked ? kCyclesAroundMark : std::max(last_cycle, first_cycle) - first_cycle + 1;
    TraceFile file(path);
    file << fmt::format("[dumpfile] \"{}\"\n[savefile] \"{}\"\n[timestart] {}\n[size] 1400 900\n*{:.3f} {}\n",
                        kVcdFileName, kLayoutFileName, start, zoom_for(cycles), marked ? std::to_string(*marked) : "-1")
         << "[signals_width] 360\n[sst_expanded] 0\n"
         << traces_;
    file.commit();
}

}  // namespace tilesim
