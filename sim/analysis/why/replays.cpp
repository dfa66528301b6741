#include "sim/analysis/why/replays.h"

#include <algorithm>

#include "sim/analysis/history/recorder.h"

namespace tilesim::why {
namespace {

constexpr Cycle kSpanCycles = 6000;
constexpr Cycle kWakeInterval = 256;
// Replays may take this many times the run's cycles, and any short run may be replayed more often.
constexpr Cycle kReplayedRuns = 3;
constexpr Cycle kFreeCycles = 500'000;
constexpr unsigned kMostSpans = 6;
constexpr unsigned kMostSpansIfThorough = 16;

// Finds since when a cell has only been added to.
class SumWatch : public Observer {
public:
    SumWatch(Cell cell, Cycle until) : found{cell, {0, until}} {}

    Interests interests() const override {
        using namespace interest;
        return kScalarFlow |
               (found.cell.space == Space::Dst ? kMatrixFlow | kVectorFlow | kUnpackFlow : kPackFlow | kNocFlow);
    }
    using Observer::on;
    void on(const DataFlow& event) override {
        const auto holding = [](std::span<const Region> regions, Cell cell) {
            const auto region = std::ranges::find_if(regions, [&](const Region& each) { return each.holds(cell); });
            return region == regions.end() ? nullptr : &*region;
        };
        if (event.cycle >= found.span.until || holding(event.writes, found.cell) == nullptr) {
            return;
        }
        const Cell flag{Space::DstFlags, 0, found.cell.index / kColumns};
        const Region* flags = holding(event.reads, flag);
        if (holding(event.reads, found.cell) != nullptr && (flags == nullptr || flags->value(flag.index) != 0)) {
            ++found.steps;
        } else {
            found.span.from = event.cycle;
            found.steps = 0;
        }
    }

    Accumulation found;
};

}  // namespace

// What the first run notes of all its cycles.
class Replays::Survey : public Observer {
public:
    explicit Survey(Replays& replays) : replays_(replays) {}

    Interests interests() const override { return interest::kTransfers; }
    using Observer::on;
    void on(const L1Packed& event) override { note(event.cycle, {Space::L1, 0, event.address, event.bytes}); }
    void on(const NocTransferred& event) override {
        note(event.cycle, !event.write ? Region{Space::L1, 0, event.local_address, event.bytes}
                          : event.remote == replays_.job_.chip->worker
                              ? Region{Space::L1, 0, event.remote_address, event.bytes}
                              : Region{Space::Remote, remote_bank(event.remote), event.remote_address, event.bytes});
    }

private:
    void note(Cycle cycle, const Region& region) {
        const Transfer transfer{cycle, region.first, static_cast<uint32_t>(region.count)};
        for_each_page(region, [&](uint64_t page) { replays_.transfers_[page].push_back(transfer); });
        if (cycle >= replays_.wakes_.back() + kWakeInterval) {
            replays_.wakes_.push_back(cycle);
        }
    }

    Replays& replays_;
};

Replays::Replays(Job& job, const PreparedJob& prepared, bool is_thorough)
    : job_(job), prepared_(prepared), spans_left_(is_thorough ? kMostSpansIfThorough : kMostSpans) {
    constexpr CycleSpan kFirst{0, kSpanCycles};
    Survey survey(*this);
    Recorder recorder(history_, *job.chip, kFirst);
    RunOptions options{.observers = {&survey, &recorder}};
    options.on_stage_end = [&](Cycle end, bool /*finished*/) { kernel_ends_.push_back(end); };
    result_ = run(prepared, options);
    history_.close(kFirst);
    cycles_left_ = is_thorough ? kNever : kFreeCycles + kReplayedRuns * kernel_ends_.back();
}

size_t Replays::kernel_at(Cycle cycle) const {
    return std::lower_bound(kernel_ends_.begin(), kernel_ends_.end() - 1, cycle) - kernel_ends_.begin();
}

std::optional<Cycle> Replays::last_transfer(Cell cell, Cycle before) const {
    const auto page = transfers_.find(page_of(cell));
    if (page == transfers_.end()) {
        return std::nullopt;
    }
    const auto earlier =
        std::make_reverse_iterator(std::ranges::lower_bound(page->second, before, {}, &Transfer::cycle));
    const auto found = std::find_if(earlier, page->second.rend(),
                                    [&](const Transfer& each) { return cell.index - each.first < each.bytes; });
    return found == page->second.rend() ? std::nullopt : std::optional(found->cycle);
}

const Accumulation* Replays::accumulation(Cell cell, CycleSpan over) const {
    const auto found = std::ranges::find_if(accumulations_, [&](const Accumulation& each) {
        // A Dst cell's other half is added to with it.
        const bool is_same = each.cell.space == cell.space &&
                             (cell.space == Space::Dst ? (each.cell.index ^ cell.index) % (8 * kColumns) == 0 &&
                                                             (each.cell.index ^ cell.index) < 16 * kColumns
                                                       : cell.index - each.cell.index < 4);
        return is_same && each.span.from <= over.from && over.until <= each.span.until;
    });
    return found == accumulations_.end() ? nullptr : &*found;
}

void Replays::replay(Observer& observer, Cycle until) {
    job_.max_cycles = std::min(until, kernel_ends_.back()) + 1;
    cycles_left_ -= std::min(cycles_left_, until);
    run(prepared_, {.observers = {&observer}});
}

void Replays::record(CycleSpan span) {
    const Cycle wake = span.from == 0 ? 0 : *(std::ranges::lower_bound(wakes_, span.from) - 1);
    Recorder recorder(history_, *job_.chip, span, wake);
    replay(recorder, span.until);
    history_.close(span);
    --spans_left_;
}

bool Replays::record_up_to(Cycle last, std::optional<Cell> sum) {
    if (spans_left_ == 0 || last > cycles_left_ || history_.recorded_from(last) <= last) {
        return false;
    }
    const bool is_far = history_.unrecorded_span(last, kNever).from + 2 * kSpanCycles < last;
    if (sum && is_far && accumulation(*sum, {last, last}) == nullptr) {
        SumWatch watch(*sum, history_.recorded_from(last + 1));
        cycles_left_ -= std::min(cycles_left_, last / 2);  // watching is dearer than running
        replay(watch, watch.found.span.until);
        accumulations_.push_back(watch.found);
        last = std::min(last, watch.found.span.from + kSpanCycles / 2);
        if (history_.recorded_from(watch.found.span.from) <= watch.found.span.from) {
            return true;
        }
    }
    record(history_.unrecorded_span(last, kSpanCycles));
    return true;
}

}  // namespace tilesim::why
