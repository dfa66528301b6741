#include "sim/run/simd.h"

#include <hwy/targets.h>

#include <algorithm>

#include "sim/job/input_error.h"
#include "sim/toolchain/subprocess.h"

namespace tilesim {

namespace {

// Each target is a bit, and better ones are lower.
std::vector<int64_t> each_of(int64_t targets) {
    std::vector<int64_t> each;
    for (; targets != 0; targets &= targets - 1) {
        each.push_back(targets & -targets);
    }
    return each;
}

Names names_of(int64_t targets) {
    Names names;
    std::ranges::transform(each_of(targets), std::back_inserter(names), hwy::TargetName);
    return names;
}

}  // namespace

void limit_simd() {
    const std::string limit = environment("TILESIM_SIMD");
    if (limit.empty()) {
        return;
    }
    const Names names = names_of(HWY_TARGETS);
    const std::optional<size_t> best = find_name(limit, names);
    if (!best) {
        throw InputError("TILESIM_SIMD: " + unknown_name("instruction set", limit, names));
    }
    hwy::DisableTargets(each_of(HWY_TARGETS)[*best] - 1);
}

Names usable_simd() {
    limit_simd();
    return names_of(hwy::SupportedTargets() & HWY_TARGETS);
}

}  // namespace tilesim
