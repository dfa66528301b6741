// The recorded steps of one tile, for some spans of cycles.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <unordered_map>

#include "models/events/data_flow.h"

namespace tilesim {

// Who did something, and when.
struct Deed {
    Deed() = default;
    Deed(Cycle at, const Cause& cause)
        : cycle(at), origin(cause.origin), issue(cause.issue != nullptr ? std::optional(*cause.issue) : std::nullopt) {}

    Cycle cycle = 0;
    Origin origin;
    std::optional<Issue> issue;
    Coordinate worker;
};

struct SampledSetting : Setting {
    std::optional<Deed> setter;  // none for a counter, or for what is as reset left it
};

// A region with copies of its cells, which are empty where the model did not have them at hand.
struct Snapshot {
    Region region;
    std::vector<uint8_t> before;
    std::vector<uint8_t> after;
};

struct Step : Deed {
    bool is_before(const Step& other) const { return std::tie(cycle, order) < std::tie(other.cycle, other.order); }
    bool reads_cell(Cell cell) const;
    bool writes_cell(Cell cell) const;
    std::optional<uint32_t> value_read(Cell cell) const;
    std::optional<uint32_t> value_before(Cell cell) const;
    std::optional<uint32_t> value_after(Cell cell) const;

    uint64_t order = 0;
    Engine engine = Engine::Scalar;
    std::vector<Snapshot> reads;
    std::vector<Snapshot> writes;
    std::vector<SampledSetting> settings;
    Derive derive;
};

// The cycles from `from` up to `until`.
struct CycleSpan {
    bool holds(Cycle cycle) const { return cycle >= from && cycle < until; }

    Cycle from = 0;
    Cycle until = kNever;
};

// Runs are deterministic, so each may add another span. Spans must not overlap.
class History {
public:
    struct Raised {
        Rule rule;
        std::string detail;
    };

    // A step must come before its span is closed.
    Step& add(Step step);
    void add(const Finding& finding);
    void close(CycleSpan span);

    // The start of the unbroken recording that holds this cycle, or the cycle after it if none does.
    Cycle recorded_from(Cycle cycle) const;
    // The span of this length that ends with `last`, less what is recorded already.
    CycleSpan unrecorded_span(Cycle last, Cycle length) const;

    // The latest recorded step before `reader` whose written regions hold the cell.
    const Step* last_write(Cell cell, const Step& reader) const;
    // The recorded steps between these two that read the cell.
    std::vector<const Step*> readers(Cell cell, const Step& writer, const Step& until) const;

    // All steps of the Tensix instruction behind a deed, in order.
    std::span<const Step* const> steps_of(const Deed& deed) const;
    std::span<const Raised> findings_of(const Deed& deed) const;
    const std::vector<const Step*>& steps() const { return in_order_; }

private:
    using Key = std::pair<uint64_t, uint64_t>;
    static Key key_of(const Deed& deed);

    std::deque<Step> steps_;
    std::vector<const Step*> in_order_;
    std::vector<CycleSpan> spans_;                                   // in order, and joined where they touch
    std::unordered_map<uint64_t, std::vector<const Step*>> writes_;  // by page
    std::map<Key, std::vector<const Step*>> by_instruction_;
    std::map<Key, std::vector<Raised>> findings_;
};

// Calls `visit` with a number for each page of the region. A page is a few neighbouring cells.
void for_each_page(const Region& region, const std::function<void(uint64_t)>& visit);
uint64_t page_of(Cell cell);

}  // namespace tilesim
