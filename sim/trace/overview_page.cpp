// The page of a run on several workers: a row for each, which leads to that worker's own page. It needs no script.
#include <fmt/format.h>

#include <algorithm>

#include "sim/job/worker_names.h"
#include "sim/trace/overview.h"
#include "sim/trace/trace_file.h"

namespace tilesim {

namespace {

constexpr double kWidth = 1200;
constexpr unsigned kLabelWidth = 50;
constexpr unsigned kAxisHeight = 20;
constexpr unsigned kLaneHeight = 3;
constexpr unsigned kRowHeight = 4 + kLaneHeight * (Stretch::kFirstWaits - Stretch::kReads);
constexpr unsigned kTicks = 6;

constexpr std::string_view kOpening = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<meta name="viewport" content="width=device-width">
<link rel="icon" href="data:,">
<style>
:root { color-scheme: light dark; font: 14px system-ui, sans-serif }
svg { width: 100% } svg text { font-size: 11px; fill: currentColor } svg a text { fill: #3b82f6; text-decoration: underline }
pre { white-space: pre-wrap; max-height: 14em; overflow: auto } span { border-left: 1em solid var(--c); padding: 0 1em 0 .3em }
rect { fill: var(--c) } rect:hover { stroke: currentColor; stroke-width: .5 }
.l0 { --c: #8883 } .l1 { --c: #e11d48 } .l2 { --c: #0ea5e9 } .l3 { --c: #14b8a6 }
.l4 { --c: #f59e0b } .l5 { --c: #a855f7 } .l6 { --c: #65a30d } .l7 { --c: #4f46e5 }
</style>
)";

std::string escaped(std::string_view text) {
    std::string result;
    for (const char letter : text) {
        result += letter == '<' ? "&lt;" : letter == '&' ? "&amp;" : std::string(1, letter);
    }
    return result;
}

// Stretches that would be drawn on top of each other become one, so the page's size does not grow with the run.
std::vector<Stretch> coarsened(std::vector<Stretch> stretches, double cycles_per_pixel) {
    std::ranges::stable_sort(stretches, {}, [](const Stretch& each) { return std::pair(each.lane, each.from); });
    std::vector<Stretch> kept;
    for (Stretch& stretch : stretches) {
        Stretch* last = kept.empty() || kept.back().lane != stretch.lane ? nullptr : &kept.back();
        if (last == nullptr || static_cast<double>(stretch.until - last->from) > 4 * cycles_per_pixel) {
            kept.push_back(std::move(stretch));
            continue;
        }
        last->until = std::max(last->until, stretch.until);
        last->busy += stretch.busy;
        last->bytes += stretch.bytes;
    }
    // Findings are drawn last.
    std::stable_partition(kept.begin(), kept.end(),
                          [](const Stretch& each) { return each.lane != Stretch::kFindings; });
    return kept;
}

void draw(const Stretch& stretch, unsigned top, Cycle first, double cycles_per_pixel, TraceFile& file) {
    const bool is_tall = stretch.lane < Stretch::kReads;
    const auto cycles = static_cast<double>(stretch.until - stretch.from);
    file << fmt::format(
        R"(<rect class="l{}" x="{:.1f}" y="{}" width="{:.1f}" height="{}" opacity="{:.2f}">)"
        "<title>{}: {} {}\ncycles {} to {}, {} busy{}</title></rect>\n",
        stretch.lane, kLabelWidth + static_cast<double>(stretch.from - first) / cycles_per_pixel,
        top + (is_tall ? 0 : 1 + kLaneHeight * (stretch.lane - Stretch::kReads)),
        std::max(stretch.lane == Stretch::kFindings ? 2 : 0.5, cycles / cycles_per_pixel - 0.5),
        is_tall ? kRowHeight - 2 : kLaneHeight, 0.35 + 0.65 * std::min(1.0, static_cast<double>(stretch.busy) / cycles),
        Stretch::lane_name(stretch.lane), escaped(stretch.name), escaped(stretch.detail),
        fmt::group_digits(stretch.from), fmt::group_digits(stretch.until), fmt::group_digits(stretch.busy),
        stretch.bytes == 0 ? "" : fmt::format(", {} bytes", fmt::group_digits(stretch.bytes)));
}

}  // namespace

void write_overview_page(const std::filesystem::path& path, const std::vector<const OverviewRow*>& rows,
                         const RunSummary& summary) {
    Cycle first = kNever;
    Cycle last = 0;
    for (const OverviewRow* row : rows) {
        for (const Stretch& stretch : row->stretches) {
            first = std::min(first, stretch.from);
            last = std::max(last, stretch.until);
        }
    }
    first = std::min(first, last);
    const double cycles_per_pixel = static_cast<double>(std::max<Cycle>(last - first, 1)) / kWidth;

    TraceFile file(path);
    file << kOpening
         << fmt::format("<title>{0}</title>\n<h1>{0}: {1}</h1>\n", escaped(summary.title), escaped(summary.status));
    if (!summary.ending.empty()) {
        file << "<pre>" << escaped(fmt::to_string(fmt::join(summary.ending, "\n"))) << "</pre>\n";
    }
    file << "<p>";
    for (unsigned lane = 0; lane < Stretch::kFirstWaits; ++lane) {
        file << fmt::format(R"(<span class="l{}">{}</span> )", lane, Stretch::lane_name(lane));
    }
    file << "\n<p>Point at a bar for its figures. An underlined core has a page with every instruction; "
            "<code>--trace-cores</code> chooses which.\n"
         << fmt::format(R"(<svg viewBox="0 0 {} {}" role="img" aria-label="Timeline of all cores">)",
                        kLabelWidth + kWidth, kAxisHeight + kRowHeight * rows.size());
    for (unsigned tick = 0; tick < kTicks; ++tick) {
        file << fmt::format(R"(<text x="{}" y="12">|{}</text>)", kLabelWidth + kWidth * tick / kTicks,
                            fmt::group_digits(first + (last - first) * tick / kTicks));
    }
    unsigned top = kAxisHeight;
    for (const OverviewRow* row : rows) {
        const std::string label = fmt::format(R"(<text x="4" y="{}">{}</text>)", top + 14, place_name(row->worker));
        file << (row->has_page
                     ? fmt::format(R"(<a href="{}">{}</a>)", trace_file_name(kHtmlFileName, row->worker), label)
                     : label);
        for (const Stretch& stretch : coarsened(row->stretches, cycles_per_pixel)) {
            draw(stretch, top, first, cycles_per_pixel, file);
        }
        top += kRowHeight;
    }
    file << "</svg>\n";
    file.commit();
}

}  // namespace tilesim
