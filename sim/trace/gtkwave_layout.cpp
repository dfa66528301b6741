#include "sim/trace/gtkwave_layout.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "sim/job/trace_options.h"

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

constexpr Cycle kCyclesBeforeMark = 20;
constexpr Cycle kCyclesAroundMark = 29;

// GTKWave draws 200 / 2^-zoom pixels for each unit of time.
double zoom_for(Cycle cycles) {
    constexpr double kWavePixels = 900;
    return -std::log2(200 * static_cast<double>(cycles) / kWavePixels);
}

// Each signal has an alias, because GTKWave would hide its scope.
std::string lines_for(const std::vector<VcdSignal*>& signals, GtkwaveLayout::Colour colour) {
    std::string lines;
    for (const VcdSignal* signal : signals) {
        if (signal != nullptr) {
            lines += fmt::format("@{:x}\n[color] {}\n+{{{} {}}} {}\n", signal->width == 32 ? kHexadecimal : kDecimal,
                                 static_cast<int>(colour), signal->scope, signal->name, signal->full_name());
        }
    }
    return lines;
}

}  // namespace

void GtkwaveLayout::show(const std::vector<VcdSignal*>& signals, Colour colour) {
    shown_ += lines_for(signals, colour);
}

void GtkwaveLayout::add_closed_group(std::string_view name, const std::vector<VcdSignal*>& signals, Colour colour) {
    if (const std::string lines = lines_for(signals, colour); !lines.empty()) {
        groups_ += fmt::format("@{:x}\n-{}\n{}@{:x}\n-{}\n", kBlank | kClosed | kGroupBegin, name, lines,
                               kBlank | kClosed | kGroupEnd | kCollapsed, name);
    }
}

void GtkwaveLayout::write(const std::filesystem::path& path, Cycle first_cycle, Cycle last_cycle,
                          std::optional<Cycle> marked) const {
    const Cycle start = marked ? *marked - std::min(*marked - first_cycle, kCyclesBeforeMark) : first_cycle;
    const Cycle cycles = marked ? kCyclesAroundMark : std::max(last_cycle, first_cycle) - first_cycle + 1;
    TraceFile file(path);
    file << fmt::format("[dumpfile] \"{}\"\n[savefile] \"{}\"\n[timestart] {}\n[size] 1400 900\n*{:.3f} {}\n",
                        path.filename().replace_extension(".vcd").string(), path.filename().string(), start,
                        zoom_for(cycles), marked ? std::to_string(*marked) : "-1")
         << "[signals_width] 420\n[sst_expanded] 0\n"
         << shown_ << groups_;
    file.commit();
}

}  // namespace tilesim
