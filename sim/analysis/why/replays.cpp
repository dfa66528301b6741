#include "sim/analysis/why/replays.h"

#include <algorithm>

#include "sim/analysis/history/recorder.h"
#include "sim/analysis/why/elements.h"
#include "sim/job/workers.h"

namespace tilesim::why {
namespace {

constexpr Cycle kSpanCycles = 6000;
constexpr Cycle kWakeInterval = 256;
// Replays may take this many times the run's cycles, and any short run may be replayed more often.
constexpr Cycle kReplayedRuns = 3;
constexpr Cycle kFreeCycles = 500'000;
constexpr unsigned kMostSpans = 6;
constexpr unsigned kMostSpansIfThorough = 16;
constexpr size_t kWorkersBudgeted = 3;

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

// What the first run notes of all a worker's cycles.
class Replays::Survey : public Observer {
public:
    Survey(Track& track, Coordinate worker) : track_(track), worker_(worker) {}

    Interests interests() const override { return interest::kTransfers; }
    using Observer::on;
    void on(const L1Packed& event) override { note(event.cycle, {Space::L1, 0, event.address, event.bytes}); }
    void on(const NocTransferred& event) override {
        note(event.cycle, !event.write ? Region{Space::L1, 0, event.local_address, event.bytes}
                          : event.remote == worker_
                              ? Region{Space::L1, 0, event.remote_address, event.bytes}
                              : Region{Space::Remote, remote_bank(event.remote), event.remote_address, event.bytes});
    }
    void on(const NocArrived& event) override {
        note(event.cycle, {Space::L1, 0, event.address, event.bytes});
        track_.arrivals.emplace(event.cycle, event);
    }

private:
    void note(Cycle cycle, const Region& region) {
        const Transfer transfer{cycle, region.first, static_cast<uint32_t>(region.count)};
        for_each_page(region, [&](uint64_t page) { track_.transfers[page].push_back(transfer); });
        if (cycle >= track_.wakes.back() + kWakeInterval) {
            track_.wakes.push_back(cycle);
        }
    }

    Track& track_;
    Coordinate worker_;
};

Replays::Replays(Job& job, const PreparedJob& prepared, bool is_thorough)
    : job_(job), prepared_(prepared), spans_left_(is_thorough ? kMostSpansIfThorough : kMostSpans) {
    constexpr CycleSpan kFirst{0, kSpanCycles};
    const Coordinate first = prepared.workers().front();
    std::deque<Survey> surveys;
    RunOptions options{.on_launch_end = [&](Cycle end) { launch_ends_.push_back(end); }};
    for (const Coordinate worker : prepared.workers()) {
        options.followers.push_back({worker, {&surveys.emplace_back(tracks_[worker], worker)}});
    }
    Recorder recorder(tracks_[first].history, *job.chip, kFirst, 0, first);
    options.followers.push_back({first, {&recorder}});
    result_ = run(prepared, options);
    tracks_[first].history.close(kFirst);
    // A replay records one worker.
    const unsigned scale = std::min<size_t>(prepared.workers().size(), kWorkersBudgeted);
    spans_left_ *= scale;
    cycles_left_ = is_thorough ? kNever : scale * (kFreeCycles + kReplayedRuns * launch_ends_.back());
}

const Stage& Replays::stage_at(Coordinate worker, Cycle cycle) const {
    const Stage* stage = nullptr;
    for (size_t launch = 0; launch < launch_ends_.size() && (stage == nullptr || launch_ends_[launch - 1] < cycle);
         ++launch) {
        const Stage* own = prepared_.launches()[launch].stage_on(worker);
        stage = own != nullptr ? own : stage;
    }
    return stage != nullptr ? *stage : prepared_.launches().front().stages.front();
}

std::optional<Cycle> Replays::last_transfer(Coordinate worker, Cell cell, Cycle before) const {
    const auto& transfers = tracks_.at(worker).transfers;
    const auto page = transfers.find(page_of(cell));
    if (page == transfers.end()) {
        return std::nullopt;
    }
    const auto earlier =
        std::make_reverse_iterator(std::ranges::lower_bound(page->second, before, {}, &Transfer::cycle));
    const auto found = std::find_if(earlier, page->second.rend(),
                                    [&](const Transfer& each) { return cell.index - each.first < each.bytes; });
    return found == page->second.rend() ? std::nullopt : std::optional(found->cycle);
}

const NocArrived* Replays::arrival_of(const Step& step) const {
    const auto [from, until] = tracks_.at(step.worker).arrivals.equal_range(step.cycle);
    const auto found = std::find_if(from, until, [&](const auto& arrival) {
        return step.origin.core == Core::Host && step.writes_cell({Space::L1, 0, arrival.second.address});
    });
    return found == until ? nullptr : &found->second;
}

std::optional<Replays::Source> Replays::source_of(Cell remote, const Step& reader) const {
    const Coordinate place = place_of_bank(remote.bank);
    if (tracks_.contains(place)) {
        const NocArrived* arrival = arrival_of(reader);  // the sender may since have reused its L1
        return Source{place, Space::L1, 0, arrival != nullptr ? arrival->sent_at : reader.cycle};
    }
    const std::optional<size_t> channel = channel_at(place, *job_.chip);
    std::optional<Source> latest;
    for (const Coordinate port : channel ? job_.chip->dram_ports[*channel] : std::vector{place}) {
        for (const Coordinate worker : prepared_.workers()) {
            const Cell cell{Space::Remote, remote_bank(port), remote.index};
            if (const auto cycle = last_transfer(worker, cell, reader.cycle);
                cycle && (!latest || *cycle > latest->cycle)) {
                latest = {worker, cell.space, cell.bank, *cycle};
            }
        }
    }
    return latest;
}

const Accumulation* Replays::accumulation(Coordinate worker, Cell cell, CycleSpan over) const {
    const std::vector<Accumulation>& known = tracks_.at(worker).accumulations;
    const auto found = std::ranges::find_if(known, [&](const Accumulation& each) {
        // A Dst cell's other half is added to with it.
        const bool is_same = each.cell.space == cell.space &&
                             (cell.space == Space::Dst ? (each.cell.index ^ cell.index) % (8 * kColumns) == 0 &&
                                                             (each.cell.index ^ cell.index) < 16 * kColumns
                                                       : cell.index - each.cell.index < 4);
        return is_same && each.span.from <= over.from && over.until <= each.span.until;
    });
    return found == known.end() ? nullptr : &*found;
}

void Replays::replay(Coordinate worker, Observer& observer, Cycle until) {
    job_.max_cycles = std::min(until, launch_ends_.back()) + 1;
    cycles_left_ -= std::min(cycles_left_, until);
    run(prepared_, {.followers = {{worker, {&observer}}}});
}

void Replays::record(Coordinate worker, CycleSpan span) {
    Track& track = tracks_.at(worker);
    const Cycle wake = span.from == 0 ? 0 : *(std::ranges::lower_bound(track.wakes, span.from) - 1);
    Recorder recorder(track.history, *job_.chip, span, wake, worker);
    replay(worker, recorder, span.until);
    track.history.close(span);
    --spans_left_;
}

bool Replays::record_up_to(Coordinate worker, Cycle last, std::optional<Cell> sum) {
    const History& known = history(worker);
    if (spans_left_ == 0 || last > cycles_left_ || known.recorded_from(last) <= last) {
        return false;
    }
    const bool is_far = known.unrecorded_span(last, kNever).from + 2 * kSpanCycles < last;
    if (sum && is_far && accumulation(worker, *sum, {last, last}) == nullptr) {
        SumWatch watch(*sum, known.recorded_from(last + 1));
        cycles_left_ -= std::min(cycles_left_, last / 2);  // watching is dearer than running
        replay(worker, watch, watch.found.span.until);
        tracks_.at(worker).accumulations.push_back(watch.found);
        last = std::min(last, watch.found.span.from + kSpanCycles / 2);
        if (known.recorded_from(watch.found.span.from) <= watch.found.span.from) {
            return true;
        }
    }
    record(worker, known.unrecorded_span(last, kSpanCycles));
    return true;
}

}  // namespace tilesim::why
