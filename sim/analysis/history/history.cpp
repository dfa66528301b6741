#include "sim/analysis/history/history.h"

#include <algorithm>

namespace tilesim {
namespace {

const Snapshot* holding(const std::vector<Snapshot>& snapshots, Cell cell) {
    const auto found = std::ranges::find_if(snapshots, [&](const Snapshot& each) { return each.region.holds(cell); });
    return found == snapshots.end() ? nullptr : &*found;
}

std::optional<uint32_t> value_in(const Snapshot* snapshot, std::vector<uint8_t> Snapshot::*copy, Cell cell) {
    if (snapshot == nullptr || (snapshot->*copy).empty()) {
        return std::nullopt;
    }
    Region region = snapshot->region;
    region.data = (snapshot->*copy).data();
    return region.value(cell.index);
}

bool comes_first(const Step* one, const Step* other) { return one->is_before(*other); }

unsigned page_bits(Space space) {
    return space == Space::Remote ? 11 : space == Space::DstFlags ? 6 : space == Space::Lreg ? 5 : 8;
}

}  // namespace

uint64_t page_of(Cell cell) {
    return (cell.index >> page_bits(cell.space)) << 20 | uint64_t{cell.bank} << 4 | static_cast<unsigned>(cell.space);
}

void for_each_page(const Region& region, const std::function<void(uint64_t)>& visit) {
    const uint64_t size = uint64_t{1} << page_bits(region.space);
    for (uint64_t index = region.first / size * size; index < region.first + region.count; index += size) {
        visit(page_of({region.space, region.bank, index}));
    }
}

bool Step::reads_cell(Cell cell) const { return holding(reads, cell) != nullptr; }
bool Step::writes_cell(Cell cell) const { return holding(writes, cell) != nullptr; }
std::optional<uint32_t> Step::value_read(Cell cell) const {
    return value_in(holding(reads, cell), &Snapshot::before, cell);
}
std::optional<uint32_t> Step::value_before(Cell cell) const {
    return value_in(holding(writes, cell), &Snapshot::before, cell);
}
std::optional<uint32_t> Step::value_after(Cell cell) const {
    return value_in(holding(writes, cell), &Snapshot::after, cell);
}

History::Key History::key_of(const Deed& deed) {
    return deed.issue ? Key{deed.issue->thread, deed.issue->cycle} : Key{kThreadCount + deed.origin.pc, deed.cycle};
}

Step& History::add(Step step) {
    step.order = steps_.size();
    Step& added = steps_.emplace_back(std::move(step));
    in_order_.push_back(&added);
    by_instruction_[key_of(added)].push_back(&added);
    for (const Snapshot& written : added.writes) {
        for_each_page(written.region, [&](uint64_t page) { writes_[page].push_back(&added); });
    }
    return added;
}

void History::add(const Finding& finding) {
    std::vector<Raised>& raised = findings_[key_of({finding.cycle, finding.cause})];
    if (std::ranges::count(raised, finding.rule, &Raised::rule) == 0) {
        raised.push_back({finding.rule, std::string(finding.detail)});
    }
}

void History::close(CycleSpan span) {
    const auto restore_order = [](std::vector<const Step*>& steps) {
        if (!std::ranges::is_sorted(steps, comes_first)) {
            std::ranges::stable_sort(steps, comes_first);
        }
    };
    restore_order(in_order_);
    for (auto& [page, steps] : writes_) {
        restore_order(steps);
    }
    std::erase_if(spans_, [&](CycleSpan other) {
        const bool touches = other.until >= span.from && other.from <= span.until;
        span = touches ? CycleSpan{std::min(span.from, other.from), std::max(span.until, other.until)} : span;
        return touches;
    });
    spans_.insert(std::ranges::upper_bound(spans_, span.from, {}, &CycleSpan::from), span);
}

Cycle History::recorded_from(Cycle cycle) const {
    const auto found = std::ranges::find_if(spans_, [&](CycleSpan span) { return span.holds(cycle); });
    return found == spans_.end() ? cycle + 1 : found->from;
}

CycleSpan History::unrecorded_span(Cycle last, Cycle length) const {
    CycleSpan wanted{last + 1 - std::min(last + 1, length), recorded_from(last)};
    for (const CycleSpan span : spans_) {
        wanted.from = span.until <= wanted.until ? std::max(wanted.from, span.until) : wanted.from;
    }
    return wanted;
}

const Step* History::last_write(Cell cell, const Step& reader) const {
    const auto page = writes_.find(page_of(cell));
    if (page == writes_.end()) {
        return nullptr;
    }
    const std::vector<const Step*>& steps = page->second;
    const auto earlier = std::make_reverse_iterator(std::ranges::lower_bound(steps, &reader, comes_first));
    const auto found = std::find_if(earlier, steps.rend(), [&](const Step* step) { return step->writes_cell(cell); });
    return found == steps.rend() ? nullptr : *found;
}

std::vector<const Step*> History::readers(Cell cell, const Step& writer, const Step& until) const {
    std::vector<const Step*> found;
    for (auto at = std::ranges::upper_bound(in_order_, &writer, comes_first);
         at != in_order_.end() && (*at)->is_before(until); ++at) {
        if ((*at)->reads_cell(cell)) {
            found.push_back(*at);
        }
    }
    return found;
}

std::span<const Step* const> History::steps_of(const Deed& deed) const {
    const auto found = by_instruction_.find(key_of(deed));
    return found == by_instruction_.end() ? std::span<const Step* const>() : found->second;
}

std::span<const History::Raised> History::findings_of(const Deed& deed) const {
    const auto found = findings_.find(key_of(deed));
    return found == findings_.end() ? std::span<const Raised>() : found->second;
}

}  // namespace tilesim
