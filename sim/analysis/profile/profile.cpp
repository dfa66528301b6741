#include "sim/analysis/profile/profile.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

namespace tilesim {
namespace {

template <typename Reason>
Shares largest_first(std::span<const Cycle> cycles, unsigned first) {
    Shares shares;
    for (unsigned reason = first; reason < cycles.size(); ++reason) {
        if (cycles[reason] != 0) {
            shares.emplace_back(name_of(static_cast<Reason>(reason)), cycles[reason]);
        }
    }
    std::ranges::stable_sort(shares, std::greater(), &Shares::value_type::second);
    return shares;
}

}  // namespace

Shares stalls_in(const CyclesBy<CoreUse>& tally) { return largest_first<CoreUse>(tally.cycles, 1); }
Shares stalls_in(const CyclesBy<Stall>& tally) { return largest_first<Stall>(tally.cycles, 1); }
Shares critical_path_of(const Profile& profile) {
    return largest_first<Limit>(std::span(profile.critical_path).first(kLimitCount - 1), 0);
}
Shares engines_in(const std::array<Cycle, kEngineCount>& engines) { return largest_first<Engine>(engines, 0); }

std::string percentage(Cycle part, Cycle whole) {
    const double percent = whole == 0 ? 0 : 100.0 * static_cast<double>(part) / static_cast<double>(whole);
    return part != 0 && percent < 0.5 ? "<1%" : fmt::format("{:.0f}%", percent);
}

}  // namespace tilesim
