#include "sim/analysis/profile/costs.h"

#include <algorithm>
#include <map>
#include <tuple>

namespace tilesim {
namespace {

// Sums the costs that agree in everything but their figures.
std::vector<Cost> merged(const std::vector<Cost>& costs) {
    std::map<std::tuple<Core, std::string, unsigned, std::string, bool>, Cost> sums;
    for (const Cost& cost : costs) {
        const auto [entry, is_new] =
            sums.try_emplace({cost.core, cost.file, cost.line, cost.call, cost.in_kernel}, cost);
        if (Cost& sum = entry->second; !is_new) {
            sum.calls += cost.calls;
            sum.on_core += cost.on_core;
            sum.on_thread += cost.on_thread;
            std::ranges::transform(sum.on_engines, cost.on_engines, sum.on_engines.begin(), std::plus());
        }
    }
    const auto weight = [](const Cost& cost) { return std::max(cost.on_core.total(), cost.on_thread.total()); };
    std::vector<Cost> result;
    for (const auto& [key, sum] : sums) {
        if (weight(sum) != 0) {
            result.push_back(sum);
        }
    }
    std::ranges::stable_sort(result, std::greater(), weight);
    return result;
}

}  // namespace

std::vector<Cost> costs_by_call(const std::vector<Cost>& costs) {
    std::vector<Cost> calls = costs;
    for (Cost& call : calls) {
        call.file.clear();
        call.line = 0;
        call.calls = call.call.empty() ? 0 : call.calls;
        // Time in reset or halted belongs to no code.
        call.on_core[CoreUse::Reset] = call.on_core[CoreUse::Halted] = 0;
    }
    return merged(calls);
}

std::vector<Cost> costs_by_line(const std::vector<Cost>& costs) {
    std::vector<Cost> lines;
    for (Cost line : costs) {
        if (line.in_kernel) {
            line.call.clear();
            line.calls = 0;
            line.on_core[CoreUse::Reset] = line.on_core[CoreUse::Halted] = 0;
            lines.push_back(std::move(line));
        }
    }
    return merged(lines);
}

}  // namespace tilesim
