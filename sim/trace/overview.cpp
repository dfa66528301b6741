#include "sim/trace/overview.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "sim/job/worker_names.h"
#include "sim/trace/timeline_format.h"
#include "sim/trace/trace_text.h"

namespace tilesim {

namespace {

// Spans join across a gap that grows with each stretch, so a lane's stretches grow as the root of a launch's cycles.
constexpr Cycle kFirstGap = 32;
constexpr Cycle kGapGrowth = 8;
constexpr Cycle kShortestWait = 64;

}  // namespace

std::string Stretch::lane_name(unsigned lane) {
    constexpr std::array kNames{"launches",    "findings",    "noc reads", "unpackers",
                                "matrix unit", "vector unit", "packer",    "noc writes"};
    return lane < kFirstWaits ? kNames[lane]
                              : fmt::format("{} {}", name_of(static_cast<Core>((lane - kFirstWaits) % kCoreCount)),
                                            lane < kFirstZones ? "waits" : "zones");
}

void Overview::begin(const std::string& name, Cycle cycle) {
    end(0);
    launch_ = {.from = cycle, .until = cycle, .count = 1, .name = name.empty() ? "kernel" : name};
    findings_.clear();
}

void Overview::end(Cycle cycle) {
    if (!launch_) {
        return;
    }
    for (Open& open : open_) {
        open.stretch.until = cycle == 0 ? open.stretch.until : std::min(open.stretch.until, cycle);
        close(open);
        open.closed = 0;
    }
    launch_->until = cycle == 0 ? launch_->until : cycle;
    launch_->busy = launch_->until - launch_->from;
    emit(*launch_);
    launch_.reset();
}

void Overview::add_zone(const RunSummary::Zone& zone) {
    for (unsigned core = 0; core < kCoreCount; ++core) {
        if (zone.core == name_of(static_cast<Core>(core))) {
            emit({Stretch::kFirstZones + core, zone.from, zone.until, zone.until - zone.from, 1, 0,
                  zone.name.empty() ? "zone" : zone.name, zone.source});
        }
    }
}

void Overview::emit(Stretch stretch) const {
    stretch.from = std::max(stretch.from, options_.first_cycle);
    stretch.until = std::min(stretch.until, options_.last_cycle + 1);
    if (stretch.from < stretch.until) {
        stretch.busy = std::min(stretch.busy, stretch.until - stretch.from);
        sink_(stretch);
    }
}

void Overview::close(Open& open) {
    if (open.stretch.count != 0) {
        emit(std::exchange(open.stretch, {}));
        open.longest = 0;
        ++open.closed;
    }
}

Stretch* Overview::extend(unsigned lane, Cycle from, Cycle until, uint64_t bytes) {
    if (!launch_ || until <= std::max(launch_->from, options_.first_cycle) || from > options_.last_cycle) {
        return nullptr;
    }
    from = std::max(from, launch_->from);
    Open& open = open_[lane];
    Stretch& stretch = open.stretch;
    if (from > stretch.until + kFirstGap + kGapGrowth * open.closed) {
        close(open);
    }
    if (stretch.count++ == 0) {
        stretch.lane = lane;
        stretch.from = stretch.until = from;
    }
    stretch.busy += std::max(until, stretch.until) - std::max(from, stretch.until);
    stretch.until = std::max(stretch.until, until);
    stretch.bytes += bytes;
    launch_->until = std::max(launch_->until, until);
    return until - from > std::exchange(open.longest, std::max(open.longest, until - from)) ? &stretch : nullptr;
}

void Overview::on(const EngineOccupied& event) {
    using enum Stretch::Lane;
    constexpr std::array kLaneOfEngine{kUnpackers, kUnpackers, kMatrix, kVector, kPacker};
    const auto engine = static_cast<unsigned>(event.engine);
    if (Stretch* stretch =
            engine < kLaneOfEngine.size() ? extend(kLaneOfEngine[engine], event.from, event.until) : nullptr) {
        const SourceLocation source = find_source_(event.cause.origin.core, event.cause.origin.pc);
        stretch->name = activity_at(source);
        stretch->detail = short_place(source);
    }
}

void Overview::on(const NocTransferred& event) {
    if (Stretch* stretch = extend(event.write ? Stretch::kWrites : Stretch::kReads, std::min(event.start, event.cycle),
                                  event.cycle + 1, event.bytes)) {
        const bool is_multicast = event.remote_end != event.remote;
        stretch->name = event.is_atomic ? "noc_atomic"
                        : is_multicast  ? "noc_multicast"
                        : event.write   ? "noc_write"
                                        : "noc_read";
        stretch->detail = place_name(event.remote) + (is_multicast ? ":" + place_name(event.remote_end) : "");
    }
}

void Overview::on(const CoreStalled& event) {
    const bool is_wait = event.reason == CoreStall::Polling || event.reason == CoreStall::Register;
    if (!is_wait || event.until - event.from < kShortestWait) {
        return;
    }
    if (Stretch* stretch =
            extend(Stretch::kFirstWaits + static_cast<unsigned>(event.origin.core), event.from, event.until)) {
        const SourceLocation source = find_source_(event.origin.core, event.origin.pc);
        stretch->name = activity_at(source);
        stretch->detail = short_place(source);
    }
}

void Overview::on(const Finding& event) {
    const std::pair key{event.rule, event.cause.origin.pc};
    if (std::ranges::count(findings_, key) == 0) {
        findings_.push_back(key);
        emit({Stretch::kFindings, event.cycle, event.cycle + 1, 1, 1, 0, std::string(rule_info(event.rule).id),
              short_place(find_source_(event.cause.origin.core, event.cause.origin.pc))});
    }
}

}  // namespace tilesim
