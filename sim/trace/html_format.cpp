#include <bitset>
#include <utility>

#include "models/state/src.h"
#include "sim/trace/html_flow.h"
#include "sim/trace/html_notes.h"
#include "sim/trace/tracked_settings.h"

namespace tilesim {

namespace {

// The page numbers all rows through: Dst's physical ones, those of the four Src banks, and the vector registers.
constexpr uint32_t kFirstSrcRow = Dst::kRows;
constexpr uint32_t kFirstLregRow = kFirstSrcRow + 4 * SrcBank::kRows;
constexpr uint32_t kRowIsValid = 1U << 12;
constexpr uint32_t kDebugFeatureWord = 1U << 12;

enum TransferKind : uint8_t { kPacked, kNocRead, kNocWrite };

constexpr uint32_t bit(bool value) { return value ? 1 : 0; }

// Records what the viewer in page/ shows. As in a VCD, units choose which state there is.
class HtmlFormat final : public TimelineFormat {
public:
    explicit HtmlFormat(const TraceSetup& setup) : TimelineFormat(setup), records_(setup), settings_(setup.chip) {
        std::vector<std::string> tracks(kTrackCount);
        for (unsigned track = 0; track < kTrackCount; ++track) {
            tracks[track] = track_name(track);
        }
        records_.note("header", page_header(setup, tracks));
        choose_dst_rows({});
    }

    using TimelineFormat::on;
    Interests interests() const override { return interest::kTile | interest::kCores | interest::kFlow; }

    void forget_sources() override {
        TimelineFormat::forget_sources();
        records_.forget_sources();
    }

    void finish(Cycle last_cycle, const RunSummary& summary) override {
        close_spans(last_cycle);
        const Cycle first_cycle = setup().options.first_cycle;
        for (const auto& [track, zone] : zones_of(summary)) {
            records_.note("zones", page_zone(track, zone, first_cycle));
        }
        records_.note("summary", page_summary(summary, std::max(last_cycle, first_cycle) - first_cycle + 1));
        records_.commit();
    }

    void on(const DstWritten& event) override {
        if (dst_rows_[event.row]) {
            records_.open(Record::Row, event.row | (event.valid ? kRowIsValid : 0), event.cycle, event.cause);
            records_.put(event.cells);
        }
    }

    void on(const DstFlagsWritten& event) override {
        if (dst_rows_.any()) {
            records_.open(Record::Flags, event.first_row | event.rows << 10 | bit(event.valid) << 21, event.cycle,
                          event.cause);
        }
    }

    void on(const SrcWritten& event) override {
        const auto src = static_cast<unsigned>(event.src);
        const std::optional<WatchedRows>& watched = setup().options.watched;
        if (watched ? watched->src[src][event.row] : units().shows_src()) {
            const bool is_wide = event.datums.low != Row{};
            const uint32_t row = kFirstSrcRow + (2 * src + event.bank) * SrcBank::kRows + event.row;
            records_.open(is_wide ? Record::WideRow : Record::Row, row | kRowIsValid, event.cycle, event.cause);
            is_wide ? records_.put(event.datums) : records_.put(event.datums.high);
        }
    }

    void on(const LregWritten& event) override {
        if (units().shows_lregs()) {
            records_.open(Record::Lreg, (kFirstLregRow + event.index) | kRowIsValid, event.cycle, event.cause);
            records_.put(event.lanes);
        }
    }

    void on(const BankChanged& event) override {
        const uint32_t bank = 2 * static_cast<unsigned>(event.src) + event.bank;
        records_.open(Record::Bank,
                      bank | static_cast<unsigned>(event.owner) << 2 | static_cast<unsigned>(event.tag) << 3,
                      event.cycle, event.cause);
    }

    void on(const SemaphoreChanged& event) override {
        if (units().shows_semaphores()) {
            records_.open(Record::Semaphore, event.index | event.value << 8, event.cycle, event.cause);
        }
    }

    void on(const ConfigWritten& event) override { change_setting(event, event.word << 1 | bit(event.per_thread)); }
    void on(const DebugFeaturesWritten& event) override { change_setting(event, kDebugFeatureWord); }

    void on(const L1Packed& event) override { transfer(event, kPacked, {event.address, event.bytes, 0}); }
    void on(const NocTransferred& event) override {
        transfer(event, (event.write ? kNocWrite : kNocRead) | event.remote.x << 8 | event.remote.y << 16,
                 {event.local_address, event.bytes, static_cast<uint32_t>(event.remote_address)});
    }

    void on(const DataFlow& event) override { flow_.on(event); }
    void on(const CoreAccessed& event) override {
        if (event.is_store && event.address < setup().chip.l1_bytes) {
            flow_.on_l1_store(event);
        }
    }

    void on(const Finding& event) override {
        const auto rule = static_cast<unsigned>(event.rule);
        if (!described_rules_[rule]) {
            described_rules_.set(rule);
            records_.note("rules", page_rule(rule_info(event.rule)));
        }
        records_.open(Record::Finding, rule, event.cycle, event.cause);
        records_.put_sized(event.detail);
    }

private:
    void write(const Span& span) override {
        const bool is_instruction = span.kind == Span::Kind::Instruction;
        records_.open(Record::Span,
                      span.track | static_cast<unsigned>(span.kind) << 8 | (is_instruction ? 0 : span.detail << 12),
                      span.from, span.site, is_instruction ? span.detail : span.until - setup().options.first_cycle);
    }

    template <typename Event>
    void change_setting(const Event& event, uint32_t word) {
        if (event.before != event.after && started() && units().accepts(event.cause)) {
            records_.open(Record::Setting, word, event.cycle, event.cause);
            records_.put(std::array{event.before, event.after});
        }
        settings_.on(event);
        const DstLayout layout = settings_.dst_layout();
        const uint32_t view = bit(settings_.dst_is_wide()) | bit(layout.remap) << 1 | bit(layout.swizzle) << 2;
        if (std::exchange(dst_view_, view) != view) {
            records_.open(Record::DstView, view, event.cycle, event.cause);
            choose_dst_rows(layout);
        }
    }

    // A watched row stands for the physical rows that hold it in either view.
    void choose_dst_rows(DstLayout layout) {
        const std::optional<WatchedRows>& watched = setup().options.watched;
        for (unsigned row = 0; row < Dst::kRows; ++row) {
            if (watched ? watched->dst[row] : units().shows_dst()) {
                dst_rows_.set(layout.narrow_row(row));
                if (row < Dst::kRows / 2) {
                    dst_rows_.set(layout.wide_row(row)).set(layout.wide_row(row) + DstLayout::kLowHalfOffset);
                }
            }
        }
    }

    template <typename Event>
    void transfer(const Event& event, uint32_t argument, const std::array<uint32_t, 3>& words) {
        if (units().accepts(event.cause)) {
            records_.open(Record::Transfer, argument, event.cycle, event.cause);
            records_.put(words);
        }
    }

    HtmlRecords records_;
    HtmlFlow flow_{records_};
    TrackedSettings settings_;
    uint32_t dst_view_ = 0;
    std::bitset<Dst::kRows> dst_rows_;
    std::bitset<256> described_rules_;
};

}  // namespace

std::unique_ptr<TraceFormat> make_html_format(const TraceSetup& setup) { return std::make_unique<HtmlFormat>(setup); }

}  // namespace tilesim
