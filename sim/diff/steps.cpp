#include "sim/diff/steps.h"

#include <algorithm>
#include <cstring>

#include "sim/diff/across_chips.h"
#include "sim/diff/survey.h"

namespace tilesim {

using Kind = TraceEvent::Kind;

namespace {

// An instruction's effects are taken to land before its thread has issued this many more.
constexpr size_t kLandingSteps = 512;
constexpr size_t kMostWritesHeld = 1 << 21;

// A line that is not spaced as tilesim writes it is parsed in any case.
bool concerns_lane(std::string_view line, std::string_view quoted_lane) {
    constexpr std::string_view kKey = R"(event":")";
    const size_t at = line.find(kKey);
    if (at == std::string_view::npos || at == 0 || line[at - 1] != '"') {
        return true;
    }
    std::string_view name = line.substr(at + kKey.size());
    name = name.substr(0, name.find('"'));
    if (name == "srcb" || name == "srca" || name == "dst" || name == "instruction" || name == "dst_flags") {
        return memmem(line.data(), line.size(), quoted_lane.data(), quoted_lane.size()) != nullptr;
    }
    return name == "bank" || name == "lreg" || name == "config" || name == "thread_config" || name == "debug_features";
}

DataWrite write_of(const TraceEvent& event) {
    using enum DataWrite::Space;
    const DataWrite::Space space = event.kind == Kind::Lreg  ? Lreg
                                   : event.kind != Kind::Src ? Dst
                                   : event.name == "srca"    ? SrcA
                                                             : SrcB;
    return {space, event.valid || space != Dst, event.kind == Kind::DstFlags, event.index, event.count, event.values};
}

}  // namespace

StepReader::StepReader(TraceReader reader, const std::string& lane, bool across_chips)
    : reader_(std::move(reader)), lane_(lane), across_chips_(across_chips) {
    reader_.skim(concerns_lane, '"' + lane + '"');
}

size_t StepReader::fill(size_t wanted) {
    while (!has_ended_ && steps.size() < wanted + kLandingSteps) {
        const TraceEvent* event = reader_.next();
        has_ended_ = event == nullptr;
        if (event != nullptr) {
            add(*event);
        }
    }
    return std::min(wanted, steps.size());
}

LaneStep StepReader::take() {
    LaneStep step = std::move(steps.front());
    steps.pop_front();
    writes_held_ -= step.writes.size();
    return step;
}

void StepReader::add(const TraceEvent& event) {
    const bool is_own = lane_of(event) == lane_;
    if (is_own && event.kind == Kind::Instruction) {
        if (!across_chips_) {
            start_step(event, event.text);
        } else if (const std::string text = common_text(event); !text.empty()) {
            start_step(event, text);
        } else {
            skipped_[event.serial.value_or(0)] = TraceSite::of(event);
            if (skipped_.size() > kLandingSteps) {
                skipped_.erase(skipped_.begin());
            }
        }
        return;
    }
    LaneStep* step = is_own && event.serial ? step_with(*event.serial) : nullptr;
    if (is_own && writes_data(event)) {
        step = event.serial ? step : &start_step(event, {});
        if (step != nullptr) {  // or else its instruction issued before the traced cycles
            step->writes.push_back(write_of(event));
            if (++writes_held_ > kMostWritesHeld) {
                reader_.fail("its instructions write more rows than any can");
            }
        }
    }
    for (auto& [name, value] : settings_changed_by(event)) {
        if (across_chips_ && !is_common_setting(name)) {
            continue;
        }
        if (step != nullptr) {
            step->settings[name] = {std::move(value), LaneSetting::Writer::OwnInstruction, step->site};
        } else if (const auto skipped = is_own && event.serial ? skipped_.find(*event.serial) : skipped_.end();
                   skipped != skipped_.end()) {
            trailing[name] = {std::move(value), LaneSetting::Writer::OwnInstruction, skipped->second};
        } else {
            const bool is_ours = event.thread.empty() || event.thread == lane_;
            trailing[name] = {std::move(value), is_ours ? LaneSetting::Writer::OwnStore : LaneSetting::Writer::Other,
                              TraceSite::of(event)};
        }
    }
}

LaneStep& StepReader::start_step(const TraceEvent& event, std::string_view text) {
    LaneStep& step = steps.emplace_back(LaneStep{TraceSite::of(event), event.serial.value_or(0)});
    const std::hash<std::string_view> hash;
    step.mnemonic_key = hash(step.site.mnemonic());
    // The scalar unit's operands are mostly addresses, and count once they have reached a setting.
    step.key = event.unit == "scalar" ? step.mnemonic_key : hash(text);
    step.uses_settings = event.unit == "unpacker" || event.unit == "matrix" || event.unit == "vector" ||
                         event.unit == "packer" || event.unit == "mover";
    step.settings.swap(trailing);
    return step;
}

LaneStep* StepReader::step_with(uint64_t serial) {
    if (!steps.empty() && steps.back().serial == serial) {
        return &steps.back();
    }
    const auto found = std::ranges::partition_point(steps, [&](const LaneStep& step) { return step.serial < serial; });
    return found != steps.end() && found->serial == serial ? &*found : nullptr;
}

}  // namespace tilesim
