#include "sim/diff/survey.h"
#include <utility>

#include <fmt/format.h>

#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <span>

namespace tilesim {

using Kind = TraceEvent::Kind;

namespace {

// LRegs from here on hold constants, which outlive the code that sets them as settings do.
constexpr uint32_t kFirstConstantLreg = 8;
constexpr uint32_t kLastConstantLreg = 15;

// They bound the time and the memory that a made-up trace can take.
constexpr size_t kMostLanes = 16;
constexpr size_t kMostNames = 1 << 14;

bool sets_constant(const TraceEvent& event) {
    return event.kind == Kind::Lreg && event.index >= kFirstConstantLreg && event.index <= kLastConstantLreg;
}

// Lanes are shown up to where they start to repeat.
std::string lanes_text(std::span<const uint32_t> lanes) {
    size_t period = 1;
    while (period < lanes.size() &&
           !std::equal(lanes.begin() + static_cast<long>(period), lanes.end(), lanes.begin())) {
        ++period;
    }
    return fmt::format("{:08x}", fmt::join(lanes.first(period), ","));
}

}  // namespace

TraceSite TraceSite::of(const TraceEvent& event) {
    return {event.cycle, std::string(lane_of(event)),
            std::string(event.serial || event.core.empty() ? event.text : "a RISC-V instruction"),
            std::string(event.api_call), std::string(event.source)};
}

std::string_view lane_of(const TraceEvent& event) { return event.serial ? event.thread : event.core; }

bool writes_data(const TraceEvent& event) {
    return event.kind == Kind::Dst || event.kind == Kind::DstFlags || event.kind == Kind::Src ||
           (event.kind == Kind::Lreg && !sets_constant(event));
}

std::vector<std::pair<std::string, std::string>> settings_changed_by(const TraceEvent& event) {
    std::vector<std::pair<std::string, std::string>> settings;
    for (const auto& [field, value] : event.changed) {
        settings.emplace_back(!event.subject.empty() ? fmt::format("{} of {}", field, event.subject)
                              : event.index != 0     ? fmt::format("{} in state {}", field, event.index)
                                                     : std::string(field),
                              value > UINT8_MAX ? fmt::format("{:#x}", value) : std::to_string(value));
    }
    for (uint32_t bits = event.before ^ event.after; bits != 0; bits &= bits - 1) {
        const int bit = std::countr_zero(bits);
        settings.emplace_back(fmt::format("debug feature bit {}", bit), std::to_string(event.after >> bit & 1));
    }
    // Which of the two banks is in use means nothing, so the tag is that of the latest to be handed over.
    if (event.kind == Kind::Bank && event.status == "matrix") {
        settings.emplace_back(event.subject == "srca" ? "SrcA format tag" : "SrcB format tag", event.message);
    }
    if (sets_constant(event)) {
        settings.emplace_back(fmt::format("LReg {}", event.index),
                              lanes_text(std::span(event.values).first(event.count)));
    }
    return settings;
}

bool is_l1_address(std::string_view setting) {
    const auto has = [&](std::string_view part) { return setting.find(part) != std::string_view::npos; };
    return setting.starts_with("THCON_") &&
           (has("_L1_Dest_addr") || has("_l1_addr") || has("_limit_addr") ||
            (has("_address") && (has("_Base_") || has("_Source_") || has("_Destination_"))));
}

Survey::Survey(TraceReader reader) : header(reader.header()) {
    std::map<std::string, std::string> values;
    while (const TraceEvent* event = reader.next()) {
        const std::string_view lane = lane_of(*event);
        if ((event->kind == Kind::Instruction || writes_data(*event)) && !lane.empty() && !lanes.contains(lane)) {
            lanes.emplace(lane);
        }
        if (event->kind == Kind::Stall && event->serial) {
            waits[std::string(event->thread)] = {std::string(event->subject), TraceSite::of(*event)};
        } else if (event->kind == Kind::Stall || event->kind == Kind::Instruction) {
            waits.erase(std::string(event->thread));
        } else if (event->kind == Kind::Finding) {
            const TraceSite site = TraceSite::of(*event);
            FindingGroup& group = findings[fmt::format("{} {} {}", event->subject, lane, site.mnemonic())];
            if (group.count++ == 0) {
                group = {std::string(event->subject), std::string(event->status), std::string(event->message), site, 1};
            }
        }
        for (const auto& [name, value] : settings_changed_by(*event)) {
            if (std::exchange(values[name], value) != value) {
                boost::hash_combine(histories[name], value);
            }
        }
        if (std::max(lanes.size(), waits.size()) > kMostLanes) {
            reader.fail(fmt::format("the trace has more than {} threads and cores", kMostLanes));
        }
        if (std::max(findings.size(), histories.size()) > kMostNames) {
            reader.fail(fmt::format("the trace has more than {} settings or kinds of finding", kMostNames));
        }
    }
}

}  // namespace tilesim
