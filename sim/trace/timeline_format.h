#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "models/events/core_events.h"
#include "sim/job/trace_units.h"
#include "sim/trace/text_cache.h"
#include "sim/trace/trace_format.h"

namespace tilesim {

// A place in the program: a RISC-V instruction, and the Tensix instruction that it pushed, if any.
struct Site {
    Site() = default;
    Site(const Cause& cause) : origin(cause.origin) {
        if (cause.issue != nullptr) {
            word = cause.issue->word;
        }
    }

    // A program counter's lowest two bits are 0, and its highest two tell no programs apart.
    uint64_t key() const {
        return uint64_t{word.value_or(0)} << 32 | (origin.pc << 2 & ~15U) | (word ? 8 : 0) |
               static_cast<unsigned>(origin.core);
    }

    Origin origin;
    std::optional<uint32_t> word;
};

// What a track shows from one cycle up to another. One track's spans come in order and never overlap.
struct Span {
    enum class Kind : uint8_t { Instruction, Stall, Call, Busy, Code, Wait };

    Kind kind;
    unsigned track;
    Cycle from;
    Cycle until;
    Site site;
    uint64_t detail = 0;  // an Instruction's serial, or the Stall or CoreStall
};

// The API call at a place or, without one, its function.
std::string_view activity_at(const SourceLocation& source);
std::string_view wait_name(CoreStall reason);

// A format that shows one tile's threads, engines and cores as spans on tracks.
class TimelineFormat : public TraceFormat {
public:
    using TraceFormat::on;
    void start() override { started_ = true; }
    void forget_sources() override;

    void on(const InstructionIssued& event) override;
    void on(const ThreadStalled& event) override;
    void on(const EngineOccupied& event) override;
    void on(const CoreExecuted& event) override;
    void on(const CoreStalled& event) override;

protected:
    // Tracks are numbered in the order in which they are shown. A thread has its calls and then its instructions.
    static constexpr unsigned kFindingTrack = 0;
    static constexpr unsigned kFirstThreadTrack = 1;
    static constexpr unsigned kFirstEngineTrack = kFirstThreadTrack + 2 * kThreadCount;
    static constexpr unsigned kTransferTrack = kFirstEngineTrack + kEngineCount;
    static constexpr unsigned kFirstCoreTrack = kTransferTrack + 1;
    static constexpr unsigned kFirstZoneTrack = kFirstCoreTrack + kCoreCount;
    static constexpr unsigned kTrackCount = kFirstZoneTrack + kCoreCount;
    static std::string track_name(unsigned track);

    explicit TimelineFormat(const TraceSetup& setup) : setup_(setup), units_(setup.options.units) {}

    // Gets only what lies in the range of cycles, and belongs to the chosen units.
    virtual void write(const Span& span) = 0;

    // Writes the spans that are still open. A stall lasts to the end of `last_cycle`.
    void close_spans(Cycle last_cycle);
    // The chosen zones, cut to the range of cycles, each with its track.
    std::vector<std::pair<unsigned, RunSummary::Zone>> zones_of(const RunSummary& summary) const;

    const TraceSetup& setup() const { return setup_; }
    const TraceUnits& units() const { return units_; }
    bool started() const { return started_; }

private:
    struct OpenSpan {
        std::optional<Span> span;
        uint64_t identity = 0;
    };

    bool cut_to_range(Cycle& from, Cycle& until) const;
    void close(unsigned track);
    void end_stall(unsigned thread, Cycle cycle);
    void extend(const Span& span, uint64_t identity, Cycle longest_gap);
    void extend_call(const Issue& issue);
    uint64_t activity_identity(Origin origin);

    TraceSetup setup_;
    TraceUnits units_;
    std::array<OpenSpan, kTrackCount> open_;
    TextCache<uint64_t> activities_;
    Cycle now_ = 0;
    bool started_ = false;
};

}  // namespace tilesim
