#include "sim/trace/html_flow.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/trace/json_text.h"

namespace tilesim {

namespace {

constexpr unsigned kOffsetBits = 20;

std::string_view bytes_of(std::span<const uint32_t> words) {
    return {reinterpret_cast<const char*>(words.data()), words.size_bytes()};
}

}  // namespace

void HtmlFlow::on(const DataFlow& flow) {
    // The page has valid flags from their own records.
    const auto holds_data = [](const Region& region) { return region.space != Space::DstFlags; };
    regions_.clear();
    std::ranges::copy_if(flow.writes, std::back_inserter(regions_), holds_data);
    const auto writes = static_cast<uint32_t>(regions_.size());
    if (writes == 0 || records_.is_full()) {
        return;
    }
    std::ranges::copy_if(flow.reads, std::back_inserter(regions_), holds_data);
    const auto reads = static_cast<uint32_t>(regions_.size()) - writes;
    const bool is_copy = flow.engine == Engine::Noc0 || flow.engine == Engine::Noc1 || flow.engine == Engine::Mover;
    const bool in_detail = !is_copy && pattern_words_ < kMostPatternWords;
    const uint32_t pattern = in_detail ? pattern_of(flow, writes) : 0;
    const uint32_t settings = in_detail ? settings_of(flow) : 0;
    words_ = {pattern, settings, writes, reads};
    for (const Region& region : regions_) {
        words_.insert(words_.end(), {static_cast<uint32_t>(region.space) | uint32_t{region.bank} << 8,
                                     static_cast<uint32_t>(region.first), static_cast<uint32_t>(region.count)});
    }
    records_.open(Record::Step, is_copy ? 1 : 0, flow.cycle, flow.cause);
    records_.put_sized(bytes_of(words_));
}

void HtmlFlow::on_l1_store(const CoreAccessed& store) {
    records_.open(Record::Step, 1, store.cycle, Cause(store.origin));
    records_.put_sized(
        bytes_of(std::array<uint32_t, 7>{0, 0, 1, 0, static_cast<uint32_t>(Space::L1), store.address, store.bytes}));
}

uint32_t HtmlFlow::pattern_of(const DataFlow& flow, size_t writes) {
    const Derive derive = flow.derive();
    if (!derive) {
        return 0;
    }
    words_.clear();
    for (size_t written = 0; written < writes; ++written) {
        const Region region = regions_[written];  // a copy, since regions_ may grow
        for (uint64_t index = region.first; index < region.first + region.count; ++index) {
            const Derivation derivation = derive({region.space, region.bank, index});
            const size_t head = words_.size();
            words_.push_back(static_cast<uint32_t>(derivation.kind) | number_of(derivation.note) << 4);
            if (derivation.accumulator) {
                add_cells(*derivation.accumulator);
            }
            for (const Datum& operand : derivation.operands) {
                add_cells(operand);
            }
            words_[head] |= (words_.size() - head - 1) << 16;
        }
    }
    pattern_words_ += words_.size();
    return patterns_.get(std::hash<std::string_view>()(bytes_of(words_)), [&] {
        records_.open(Record::Pattern, 0, flow.cycle, flow.cause);
        records_.put_sized(bytes_of(words_));
        return ++pattern_count_;
    });
}

void HtmlFlow::add_cells(const Datum& datum) {
    for (const Cell cell : datum.cells) {
        auto region = std::ranges::find_if(regions_, [&](const Region& each) {
            return each.holds(cell) && cell.index - each.first < 1U << kOffsetBits;
        });
        if (region == regions_.end()) {  // it follows those that the step counts as read
            region = regions_.insert(region, {cell.space, cell.bank, cell.index, 1U << kOffsetBits});
        }
        words_.push_back((region - regions_.begin()) << kOffsetBits | (cell.index - region->first));
    }
}

uint32_t HtmlFlow::number_of(std::string_view note) {
    auto known = std::ranges::find(notes_, note);
    if (known == notes_.end()) {
        known = notes_.insert(known, note);
        records_.note("remarks", json_string(note));
    }
    return known - notes_.begin();
}

uint32_t HtmlFlow::settings_of(const DataFlow& flow) {
    std::vector<std::string> shown;
    for (const Setting& setting : flow.settings()) {
        if (setting.kind == Setting::Kind::BankTag) {
            shown.push_back(fmt::format("{}={}", setting.name(), name_of(static_cast<DataFormat>(setting.value))));
        } else if (setting.role != Setting::Role::Address && setting.value != 0) {
            shown.push_back(fmt::format("{}={}", setting.name(), setting.value));
        }
    }
    const std::string text = fmt::format("{}", fmt::join(shown, ", "));
    return settings_.get(std::hash<std::string>()(text), [&] {
        records_.note("settings", json_string(text));
        return ++settings_count_;
    });
}

}  // namespace tilesim
