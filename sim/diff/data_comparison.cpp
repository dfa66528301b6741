#include "sim/diff/data_comparison.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "sim/trace/trace_text.h"

namespace tilesim {

using Space = DataWrite::Space;

namespace {

constexpr size_t kMostStrays = 64;

std::string value_text(Space space, uint32_t value) {
    switch (space) {
        case Space::Dst:  // a cell without an exponent is more likely a low half than a number
            return (value & 0xff) == 0 ? fmt::format("{:04x}", value)
                                       : fmt::format("{:04x} ({} as bf16)", value, register_value(value, 0));
        case Space::Lreg: return fmt::format("{:08x} ({})", value, std::bit_cast<float>(value));
        default: return fmt::format("{:08x} ({})", value, register_value(value >> 16, value & 0xffff));
    }
}

// Contents that differ in their flags alone count only where no values were written: a 32-bit row has one flag.
template <typename Content>
std::optional<Difference> describe(Space space, uint32_t index, const Content& a, const Content& b, bool has_values) {
    constexpr std::array kNames = {"physical row", "SrcA row", "SrcB row", "LReg"};
    const std::string row = fmt::format("{} {}", kNames[static_cast<unsigned>(space)], index);
    const size_t column = std::ranges::mismatch(a.values, b.values).in1 - a.values.begin();
    if (has_values && column < a.values.size()) {
        size_t count = 0;
        for (size_t i = column; i < a.values.size(); ++i) {
            count += a.values[i] != b.values[i] ? 1 : 0;
        }
        return Difference{fmt::format("{}, {} {}{}", row, space == Space::Lreg ? "lane" : "column", column,
                                      count > 1 ? fmt::format(" and {} more", count - 1) : ""),
                          {value_text(space, a.values[column]), value_text(space, b.values[column])}};
    }
    if (!has_values && a.valid != b.valid) {
        return Difference{row, {a.valid ? "valid" : "cleared", b.valid ? "valid" : "cleared"}};
    }
    return std::nullopt;
}

}  // namespace

DataComparison::Changes DataComparison::apply(unsigned side, const LaneStep& step, bool lists_changes) {
    Changes changes;
    for (const DataWrite& write : step.writes) {
        if (is_done(write.space)) {
            continue;
        }
        for (uint32_t row = 0; row < (write.is_flags ? write.count : 1); ++row) {
            const Place place{write.space, write.index + row};
            Content& content = contents_[side][place];
            Change* change = lists_changes ? &changes.try_emplace(place, Change{content}).first->second : nullptr;
            content.valid = write.valid;
            if (!write.is_flags) {
                content.values = write.values;
            }
            if (change != nullptr) {
                change->has_values |= !write.is_flags;
                change->after = content;
            }
        }
    }
    return changes;
}

void DataComparison::pair(const LaneStep& a, const LaneStep& b) {
    const bool may_differ = a.writes != b.writes;
    const Changes of_a = apply(0, a, may_differ);
    const Changes of_b = apply(1, b, may_differ);
    compare({&of_a, &of_b}, {&a.site, &b.site});
}

// Where one run writes a row and the other does not, the other's is what this lane last left there.
void DataComparison::compare(const Both<const Changes*>& changes, const Both<const TraceSite*>& sites) {
    for (const unsigned side : {0, 1}) {
        for (const auto& [place, change] : *changes[side]) {
            const auto other = changes[1 - side]->find(place);
            const bool by_both = other != changes[1 - side]->end();
            if (is_done(place.first) || (by_both && side == 1)) {
                continue;
            }
            Both<const Content*> contents{};
            contents[side] = &change.after;
            contents[1 - side] = by_both ? &other->second.after : &contents_[1 - side][place];
            if (auto difference = describe(place.first, place.second, *contents[0], *contents[1],
                                           change.has_values || (by_both && other->second.has_values))) {
                difference->values[1 - side] += by_both ? "" : ", untouched";
                difference->sites = {*sites[0], *sites[1]};
                first_in(place.first).paired = difference;
            }
        }
    }
}

void DataComparison::alone(unsigned side, const LaneStep& step) {
    Changes changes = apply(side, step);
    if (changes.empty()) {
        return;
    }
    const auto twin =
        std::ranges::find_if(strays_, [&](const Stray& stray) { return stray.side != side && stray.key == step.key; });
    if (twin != strays_.end()) {
        side == 0 ? compare({&changes, &twin->changes}, {&step.site, &twin->site})
                  : compare({&twin->changes, &changes}, {&twin->site, &step.site});
        strays_.erase(twin);
        return;
    }
    strays_.push_back({side, step.key, step.site, std::move(changes)});
    if (strays_.size() > kMostStrays) {
        give_up_oldest_stray();
    }
}

void DataComparison::give_up_oldest_stray() {
    const Stray& stray = strays_.front();
    for (const auto& [place, change] : stray.changes) {
        std::optional<Difference>& first = first_in(place.first).alone;
        if (first) {
            continue;
        }
        first = describe(place.first, place.second, change.after, change.before, change.has_values);
        if (first) {
            const std::string written = fmt::format("{} over {}", first->values[0], first->values[1]);
            first->values = {};
            first->values[stray.side] = written;
            first->sites[stray.side] = stray.site;
        }
    }
    strays_.pop_front();
}

void DataComparison::finish() {
    while (!strays_.empty()) {
        give_up_oldest_stray();
    }
}

}  // namespace tilesim
