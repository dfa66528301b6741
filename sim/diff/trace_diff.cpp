#include "sim/diff/trace_diff.h"

#include <algorithm>
#include <future>

#include "sim/diff/lane_comparison.h"

namespace tilesim {

namespace {

void keep_earlier(std::optional<Difference>& first, const std::optional<Difference>& other) {
    if (other && (!first || other->cycle() < first->cycle())) {
        first = other;
    }
}

std::vector<Difference> first_of(const std::vector<LaneDiff>& lanes, FirstDifferences LaneDiff::*kind) {
    std::optional<Difference> paired;
    for (const LaneDiff& lane : lanes) {
        keep_earlier(paired, (lane.*kind).paired);
    }
    std::optional<Difference> alone;
    for (const LaneDiff& lane : lanes) {
        if (const std::optional<Difference>& stray = (lane.*kind).alone) {
            const unsigned side = stray->sites[0] ? 0 : 1;
            if (!paired || stray->cycle() < paired->sites[side].value_or(TraceSite{}).cycle) {
                keep_earlier(alone, stray);
            }
        }
    }
    std::vector<Difference> firsts;
    for (const std::optional<Difference>& difference : {alone, paired}) {
        if (difference) {
            firsts.push_back(*difference);
        }
    }
    return firsts;
}

void add_settings(const std::vector<LaneDiff>& lanes, bool compares_addresses, TraceDiff& diff) {
    std::map<std::string, std::optional<Difference>> firsts;
    for (const LaneDiff& lane : lanes) {
        for (const auto& [name, difference] : lane.settings) {
            keep_earlier(firsts[name], difference);
        }
    }
    for (const auto& [name, first] : firsts) {
        if (first) {
            (is_l1_address(name) && !compares_addresses ? diff.addresses : diff.settings).push_back(*first);
        }
    }
}

void add_findings(const Both<Survey>& surveys, TraceDiff& diff) {
    for (const unsigned side : {0, 1}) {
        for (const auto& [key, group] : surveys[side].findings) {
            if (!surveys[1 - side].findings.contains(key)) {
                diff.findings[side].push_back(group);
            }
        }
        std::ranges::stable_sort(diff.findings[side], {}, [](const FindingGroup& group) {
            return std::pair(group.severity != "error", group.first.cycle);
        });
    }
}

void add_endings(const Both<Survey>& surveys, TraceDiff& diff) {
    std::map<std::string, Difference> endings;
    for (const unsigned side : {0, 1}) {
        for (const auto& [thread, wait] : surveys[side].waits) {
            Difference& ending =
                endings.try_emplace(thread, Difference{thread, {"finishes", "finishes"}}).first->second;
            ending.values[side] = "waits for " + wait.reason;
            ending.sites[side] = wait.site;
        }
    }
    for (const auto& [thread, ending] : endings) {
        if (ending.values[0] != ending.values[1]) {
            diff.endings.push_back(ending);
        }
    }
}

}  // namespace

bool TraceDiff::differs() const {
    return instructions.size() + settings.size() + data.size() + dst.size() + endings.size() + findings[0].size() +
               findings[1].size() >
           0;
}

TraceDiff diff_traces(const Both<TraceOpener>& traces, bool compares_addresses) {
    Both<TraceReader> readers{traces[0](), traces[1]()};  // a foreign file is refused before a long one is read
    std::future<Survey> second = std::async(std::launch::async, [&] { return Survey(std::move(readers[1])); });
    const Both<Survey> surveys{Survey(std::move(readers[0])), second.get()};

    auto names = surveys[0].lanes;
    names.insert(surveys[1].lanes.begin(), surveys[1].lanes.end());
    std::vector<std::future<LaneDiff>> running;
    running.reserve(names.size());
    for (const std::string& name : names) {
        running.push_back(std::async(std::launch::async, [&] { return compare_lane(name, traces, surveys); }));
    }
    TraceDiff diff{.headers = {surveys[0].header, surveys[1].header}};
    std::vector<LaneDiff> lanes;
    for (std::future<LaneDiff>& future : running) {
        const LaneDiff& lane = lanes.emplace_back(future.get());
        diff.threads.push_back(lane.alignment);
        if (lane.instruction) {
            diff.instructions.push_back(*lane.instruction);
        }
    }
    add_settings(lanes, compares_addresses, diff);
    diff.data = first_of(lanes, &LaneDiff::data);
    diff.dst = first_of(lanes, &LaneDiff::dst);
    add_findings(surveys, diff);
    // A range of cycles ends wherever each thread happens to be.
    if (!diff.headers[0].is_partial && !diff.headers[1].is_partial) {
        add_endings(surveys, diff);
    }
    for (std::vector<Difference>* list : {&diff.instructions, &diff.settings, &diff.addresses, &diff.endings}) {
        std::ranges::stable_sort(*list, {}, &Difference::cycle);
    }
    return diff;
}

}  // namespace tilesim
