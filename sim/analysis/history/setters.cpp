#include "sim/analysis/history/setters.h"

#include <algorithm>

namespace tilesim {

void Setters::Word::note(uint32_t changed, const Deed& deed) {
    if (changed == 0) {
        return;
    }
    for (auto& [bits, earlier] : changes_) {
        bits &= ~changed;
    }
    std::erase_if(changes_, [](const auto& change) { return change.first == 0; });
    changes_.emplace_back(changed, deed);
}

std::optional<Deed> Setters::Word::last_change(uint32_t mask) const {
    const auto found = std::find_if(changes_.rbegin(), changes_.rend(),
                                    [&](const auto& change) { return (change.first & mask) != 0; });
    return found == changes_.rend() ? std::nullopt : std::optional(found->second);
}

void Setters::note(const ConfigWritten& event) {
    words_[index_of(event.per_thread, event.bank, event.word)].note(event.before ^ event.after,
                                                                    {event.cycle, event.cause});
}

void Setters::note(const BankChanged& event) {
    if (event.owner == BankOwner::Matrix) {
        tags_[2 * static_cast<unsigned>(event.src) + event.bank] = Deed(event.cycle, event.cause);
    }
}

std::optional<Deed> Setters::of(const Setting& setting) const {
    switch (setting.kind) {
        case Setting::Kind::BankTag: return tags_[setting.bank];
        case Setting::Kind::DebugFeature: return debug_features_.last_change(setting.place.mask());
        case Setting::Kind::Counter: return std::nullopt;
        default:
            return words_[index_of(setting.kind == Setting::Kind::ThreadConfig, setting.bank, setting.place.word)]
                .last_change(setting.place.mask());
    }
}

}  // namespace tilesim
