#include "sim/job/trace_units.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

namespace tilesim {

TraceUnits::TraceUnits(const std::vector<std::string>& names) {
    std::vector<std::string_view> known;
    const auto chosen = [&](std::string_view name) {
        known.push_back(name);
        return names.empty() || std::ranges::find(names, name) != names.end();
    };
    for (unsigned thread = 0; thread < kThreadCount; ++thread) {
        threads_[thread] = chosen(thread_name(thread));
    }
    noc_ = chosen("noc");
    for (auto unit = static_cast<unsigned>(Unit::Sync); unit < kUnitCount; ++unit) {
        units_[unit] = chosen(name_of(static_cast<Unit>(unit)));
    }
    for (const std::string& name : names) {
        if (std::ranges::find(known, name) == known.end()) {
            throw std::invalid_argument(fmt::format("unknown unit '{}'; choose from {}", name, fmt::join(known, ", ")));
        }
    }
}

}  // namespace tilesim
