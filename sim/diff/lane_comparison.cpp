#include "sim/diff/lane_comparison.h"

#include <algorithm>

#include <utility>
#include "sim/diff/alignment.h"

namespace tilesim {

namespace {

// Instructions are aligned this many at a time. Only the first half of the result is kept, which has seen what follows.
constexpr size_t kWindow = 4096;

bool are_of_two_chips(const Both<Survey>& surveys) { return surveys[0].header.chip != surveys[1].header.chip; }

class LaneComparison {
public:
    LaneComparison(const std::string& lane, const Both<TraceOpener>& traces, const Both<Survey>& surveys)
        : readers_{StepReader(traces[0](), lane, are_of_two_chips(surveys)),
                   StepReader(traces[1](), lane, are_of_two_chips(surveys))},
          surveys_(surveys) {
        result_.alignment.thread = lane;
    }

    LaneDiff run() {
        for (;;) {
            const Both<size_t> sizes{readers_[0].fill(kWindow), readers_[1].fill(kWindow)};
            if (sizes[0] + sizes[1] == 0) {
                break;
            }
            const bool is_last = !readers_[0].has_more_than(sizes[0]) && !readers_[1].has_more_than(sizes[1]);
            Both<size_t> taken{};
            for (const Take take : align_window(sizes)) {
                if (!is_last && std::max(taken[0], taken[1]) >= kWindow / 2) {
                    break;
                }
                take == Take::Pair ? pair() : alone(static_cast<unsigned>(take));
                taken[0] += take != Take::B ? 1 : 0;
                taken[1] += take != Take::A ? 1 : 0;
            }
        }
        for (const unsigned side : {0, 1}) {
            apply_settings(side, readers_[side].trailing);
        }
        compare_settings();
        data_.finish();
        result_.data = data_.data;
        result_.dst = data_.dst;
        return result_;
    }

private:
    std::vector<Take> align_by(uint64_t LaneStep::*key, Both<size_t> from, Both<size_t> to) const {
        Both<std::vector<uint64_t>> keys;
        for (const unsigned side : {0, 1}) {
            for (size_t i = from[side]; i < to[side]; ++i) {
                keys[side].push_back(readers_[side].steps[i].*key);
            }
        }
        return align(keys[0], keys[1]);
    }

    // Pairs equal instructions and then, in each gap between those, ones that differ in their operands.
    std::vector<Take> align_window(Both<size_t> sizes) const {
        std::vector<Take> takes;
        Both<size_t> gap{};
        Both<size_t> at{};
        const auto close_gap = [&] {
            if (gap != at) {
                std::ranges::copy(align_by(&LaneStep::mnemonic_key, gap, at), std::back_inserter(takes));
            }
        };
        for (const Take take : align_by(&LaneStep::key, {}, sizes)) {
            if (take == Take::Pair) {
                close_gap();
                takes.push_back(take);
                gap = at = {at[0] + 1, at[1] + 1};
            } else {
                ++at[static_cast<unsigned>(take)];
            }
        }
        close_gap();
        return takes;
    }

    void pair() {
        Both<LaneStep> steps{readers_[0].take(), readers_[1].take()};
        ++result_.alignment.paired;
        if (steps[0].key != steps[1].key && !result_.instruction) {
            result_.instruction = {result_.alignment.thread, {}, {steps[0].site, steps[1].site}};
        }
        for (const unsigned side : {0, 1}) {
            apply_settings(side, steps[side].settings);
        }
        if (steps[0].uses_settings) {
            compare_settings();
        }
        data_.pair(steps[0], steps[1]);
    }

    void alone(unsigned side) {
        LaneStep step = readers_[side].take();
        ++result_.alignment.alone[side];
        if (!result_.instruction) {
            result_.instruction.emplace(Difference{result_.alignment.thread}).sites[side] = step.site;
        }
        apply_settings(side, step.settings);
        data_.alone(side, step);
    }

    void apply_settings(unsigned side, std::map<std::string, LaneSetting>& changes) {
        for (auto& [name, setting] : changes) {
            if (!result_.settings.contains(name)) {
                settings_[name][side] = std::move(setting);
                unchecked_.insert(name);
            }
        }
    }

    bool has_same_history(const std::string& name) const {
        const auto a = surveys_[0].histories.find(name);
        const auto b = surveys_[1].histories.find(name);
        return a != surveys_[0].histories.end() && b != surveys_[1].histories.end() && a->second == b->second;
    }

    // Settings count where they are used, so neither the order of the writes nor a passing value matters.
    void compare_settings() {
        using enum LaneSetting::Writer;
        for (const std::string& name : std::exchange(unchecked_, {})) {
            const Both<std::optional<LaneSetting>>& now = settings_[name];
            const auto is_by = [&](LaneSetting::Writer writer) {
                return std::ranges::any_of(now,
                                           [&](const auto& setting) { return setting && setting->writer == writer; });
            };
            Difference difference{name, {"0", "0"}};
            for (const unsigned side : {0, 1}) {
                if (const std::optional<LaneSetting>& setting = now[side]) {
                    difference.values[side] = setting->value;
                    difference.sites[side] = setting->site;
                }
            }
            const bool is_ours = is_by(OwnInstruction) || is_by(OwnStore);
            const bool is_timing = (is_by(OwnStore) || is_by(Other)) && has_same_history(name);
            if (difference.values[0] != difference.values[1] && is_ours && !is_timing) {
                result_.settings.emplace(name, difference);
            }
        }
    }

    Both<StepReader> readers_;
    const Both<Survey>& surveys_;
    std::map<std::string, Both<std::optional<LaneSetting>>> settings_;
    std::set<std::string> unchecked_;
    DataComparison data_;
    LaneDiff result_;
};

}  // namespace

LaneDiff compare_lane(const std::string& lane, const Both<TraceOpener>& traces, const Both<Survey>& surveys) {
    return LaneComparison(lane, traces, surveys).run();
}

}  // namespace tilesim
