#include "sim/trace/timeline_format.h"

#include <fmt/core.h>

#include <algorithm>

#include "models/events/engine_names.h"
#include "sim/trace/trace_text.h"

namespace tilesim {

namespace {

// Shorter waits stay part of a core's span, or a full FIFO would cut it up at every push.
constexpr Cycle kShortestWait = 16;

constexpr std::array<Unit, kEngineCount> kUnitOfEngine = {Unit::Unpacker, Unit::Unpacker, Unit::Matrix, Unit::Vector,
                                                          Unit::Packer,   Unit::Scalar,   Unit::Config, Unit::Mover};

}  // namespace

std::string_view activity_at(const SourceLocation& source) {
    if (!source.in_kernel) {
        return "firmware";
    }
    return !source.api_call.empty()   ? source.api_call
           : !source.function.empty() ? source.function
                                      : std::string_view("kernel");
}

std::string_view wait_name(CoreStall reason) {
    switch (reason) {
        case CoreStall::FifoFull: return "fifo_full";
        case CoreStall::Register: return "register";
        case CoreStall::Polling: return "polling";
        default: return "pipeline";
    }
}

std::string TimelineFormat::track_name(unsigned track) {
    if (track >= kFirstCoreTrack) {
        return fmt::format("{}{}", name_of(static_cast<Core>((track - kFirstCoreTrack) % kCoreCount)),
                           track >= kFirstZoneTrack ? " zones" : "");
    }
    if (track == kTransferTrack || track == kFindingTrack) {
        return track == kTransferTrack ? "noc transfers" : "findings";
    }
    if (track >= kFirstEngineTrack) {
        return fmt::format("{} engine", name_of(static_cast<Engine>(track - kFirstEngineTrack)));
    }
    const unsigned index = track - kFirstThreadTrack;
    return fmt::format("{} {}", thread_name(index / 2), index % 2 == 0 ? "calls" : "thread");
}

void TimelineFormat::forget_sources() {
    close_spans(now_);
    activities_ = {};
}

void TimelineFormat::on(const InstructionIssued& event) {
    const Issue& issue = event.issue;
    end_stall(issue.thread, issue.cycle);
    if (units_.accepts(issue)) {
        extend_call(issue);
        write({Span::Kind::Instruction, kFirstThreadTrack + 2 * issue.thread + 1, issue.cycle, issue.cycle + 1,
               Cause(issue), issue.serial});
    }
}

// A thread without an instruction leaves a gap.
void TimelineFormat::on(const ThreadStalled& event) {
    end_stall(event.thread, event.cycle);
    if (event.reason == Stall::NoInstruction || !units_.accepts(event)) {
        return;
    }
    const unsigned track = kFirstThreadTrack + 2 * event.thread + 1;
    const Site site = event.waiting != nullptr ? Site(*event.waiting) : Site();
    open_[track].span = {Span::Kind::Stall, track, event.cycle, event.cycle, site, static_cast<uint64_t>(event.reason)};
}

void TimelineFormat::on(const EngineOccupied& event) {
    const auto engine = static_cast<unsigned>(event.engine);
    if (units_.accepts(event.cause) || units_.has(kUnitOfEngine[engine])) {
        Site site(event.cause);
        site.word = site.word ? std::optional(*site.word & 0xff000000) : std::nullopt;  // joins a run of one opcode
        extend({Span::Kind::Busy, kFirstEngineTrack + engine, event.from, event.until, site}, site.key(), 0);
    }
}

void TimelineFormat::on(const CoreExecuted& event) {
    if (event.cycle >= setup_.options.first_cycle && event.cycle <= setup_.options.last_cycle &&
        units_.accepts(Cause(event.origin))) {
        extend({Span::Kind::Code, kFirstCoreTrack + static_cast<unsigned>(event.origin.core), event.cycle,
                event.cycle + 1, Cause(event.origin)},
               activity_identity(event.origin), kNever);
    }
}

void TimelineFormat::on(const CoreStalled& event) {
    const unsigned track = kFirstCoreTrack + static_cast<unsigned>(event.origin.core);
    if (event.reason == CoreStall::Halted || event.reason == CoreStall::Reset) {
        close(track);
    } else if (event.until - event.from < kShortestWait) {
        if (std::optional<Span>& span = open_[track].span) {
            span->until = std::max(span->until, event.until);
        }
    } else if (units_.accepts(Cause(event.origin))) {
        close(track);
        open_[track].span = {
            Span::Kind::Wait, track, event.from, event.until, Cause(event.origin), static_cast<uint64_t>(event.reason)};
        close(track);
    }
}

void TimelineFormat::close_spans(Cycle last_cycle) {
    for (unsigned thread = 0; thread < kThreadCount; ++thread) {
        end_stall(thread, last_cycle + 1);
    }
    for (unsigned track = 0; track < kTrackCount; ++track) {
        close(track);
    }
}

std::vector<std::pair<unsigned, RunSummary::Zone>> TimelineFormat::zones_of(const RunSummary& summary) const {
    std::vector<std::pair<unsigned, RunSummary::Zone>> zones;
    for (RunSummary::Zone zone : summary.zones) {
        for (unsigned core = 0; core < kCoreCount; ++core) {
            const Origin origin{0, static_cast<Core>(core)};
            if (zone.core == name_of(origin.core) && units_.accepts(Cause(origin)) &&
                cut_to_range(zone.from, zone.until)) {
                zones.emplace_back(kFirstZoneTrack + core, zone);
            }
        }
    }
    // A zone comes before those within it.
    std::ranges::stable_sort(zones, {},
                             [](const auto& zone) { return std::pair(zone.second.from, ~zone.second.until); });
    return zones;
}

bool TimelineFormat::cut_to_range(Cycle& from, Cycle& until) const {
    from = std::max(from, setup_.options.first_cycle);
    until = std::min(until, setup_.options.last_cycle + 1);
    return from < until;
}

void TimelineFormat::close(unsigned track) {
    std::optional<Span>& span = open_[track].span;
    if (span && cut_to_range(span->from, span->until)) {
        write(*span);
    }
    span.reset();
}

void TimelineFormat::end_stall(unsigned thread, Cycle cycle) {
    now_ = std::max(now_, cycle);
    const unsigned track = kFirstThreadTrack + 2 * thread + 1;
    if (std::optional<Span>& stall = open_[track].span) {
        stall->until = cycle;
        close(track);
    }
}

void TimelineFormat::extend(const Span& span, uint64_t identity, Cycle longest_gap) {
    OpenSpan& open = open_[span.track];
    if (open.span && open.identity == identity && span.from <= open.span->until + longest_gap) {
        open.span->until = span.until;
        return;
    }
    if (open.span) {
        open.span->until = std::min(open.span->until, span.from);  // fused instructions share a cycle
    }
    close(span.track);
    open = {span, identity};
}

void TimelineFormat::extend_call(const Issue& issue) {
    extend({Span::Kind::Call, kFirstThreadTrack + 2 * issue.thread, issue.cycle, issue.cycle + 1, Cause(issue.origin)},
           activity_identity(issue.origin), kNever);
}

uint64_t TimelineFormat::activity_identity(Origin origin) {
    return activities_.get(key_of(origin), [&] {
        const SourceLocation source = setup_.find_source(origin.core, origin.pc);
        return std::hash<std::string_view>()(activity_at(source)) + (source.api_call.empty() ? 0 : source.line);
    });
}

}  // namespace tilesim
