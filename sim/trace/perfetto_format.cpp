#include <fmt/core.h>

#include "sim/trace/json_text.h"
#include "sim/trace/perfetto_file.h"
#include "sim/trace/timeline_format.h"
#include "sim/trace/trace_text.h"

namespace tilesim {

namespace {

// One worker's tracks, with every instruction.
class PerfettoFormat final : public TimelineFormat {
public:
    explicit PerfettoFormat(const TraceSetup& setup)
        : TimelineFormat(setup),
          perfetto_(setup.perfetto ? setup.perfetto : std::make_shared<PerfettoFile>(setup.folder, setup.chip)),
          file_(perfetto_->text()),
          process_(perfetto_->process_of(setup.worker)) {}

    using TimelineFormat::on;
    Interests interests() const override {
        return interest::kIssues | interest::kTransfers | interest::kControl | interest::kCoreTime;
    }

    void forget_sources() override {
        TimelineFormat::forget_sources();
        endings_ = {};
    }

    void finish(Cycle last_cycle, const RunSummary& summary) override {
        close_spans(last_cycle);
        for (const auto& [track, zone] : zones_of(summary)) {
            open(track, zone.from) << R"(,"ph":"X","dur":)" << zone.until - zone.from << R"(,"cat":"zone","name":)"
                                   << json_string(zone.name.empty() ? "zone" : zone.name) << R"(,"args":{"source":)"
                                   << json_string(zone.source) << "}}";
        }
        if (!setup().perfetto) {
            perfetto_->commit();
        }
    }

    void on(const SemaphoreChanged& event) override {
        if (units().shows_semaphores()) {
            file_ << ",\n{\"ph\":\"C\",\"pid\":" << process_ << R"(,"ts":)" << event.cycle << R"(,"name":"semaphore)"
                  << event.index << R"(","args":{"count":)" << event.value << "}}";
        }
    }

    void on(const NocTransferred& event) override {
        if (units().accepts(event.cause)) {
            open(kTransferTrack, event.cycle)
                << R"(,"ph":"i","s":"t","cat":"noc","name":")" << (event.write ? "noc_write" : "noc_read")
                << R"(","args":{"x":)" << event.remote.x << R"(,"y":)" << event.remote.y << R"(,"remote_address":)"
                << event.remote_address << R"(,"address":)" << event.local_address << R"(,"bytes":)" << event.bytes
                << "}}";
        }
    }

    void on(const NocArrived& event) override {
        if (units().accepts(Cause(Origin{}))) {
            open(kTransferTrack, event.cycle)
                << R"(,"ph":"i","s":"t","cat":"noc","name":"noc_arrival","args":{"x":)" << event.sender.x << R"(,"y":)"
                << event.sender.y << R"(,"address":)" << event.address << R"(,"bytes":)" << event.bytes << "}}";
        }
    }

    void on(const Finding& event) override {
        const RuleInfo& rule = rule_info(event.rule);
        const Site site(event.cause);
        open(kFindingTrack, event.cycle) << fmt::format(
            R"(,"ph":"i","s":"t","cat":"{}","name":"{}","args":{{"message":{},"detail":{},{}}}}})",
            name_of(rule.severity), rule.id, json_string(rule.message), json_string(event.detail),
            arguments(site, source_of(site), true));
    }

private:
    void write(const Span& span) override {
        open(span.track, span.from) << R"(,"ph":"X","dur":)" << span.until - span.from;
        const bool has_reason = span.kind == Span::Kind::Stall || span.kind == Span::Kind::Wait;
        if (has_reason) {
            file_ << R"(,"name":")"
                  << (span.kind == Span::Kind::Stall ? name_of(static_cast<Stall>(span.detail))
                                                     : wait_name(static_cast<CoreStall>(span.detail)))
                  << "\"";
        }
        file_ << endings_[static_cast<unsigned>(span.kind)].get(span.site.key(), [&] {
            constexpr std::array kCategories = {"instruction", "stall", "call", "busy", "code", "wait"};
            const SourceLocation source = source_of(span.site);
            const std::string_view name = span.site.word                  ? instruction_info(*span.site.word).mnemonic
                                          : span.kind == Span::Kind::Busy ? "busy"
                                                                          : activity_at(source);
            return fmt::format(R"({},"cat":"{}","args":{{{}}}}})", has_reason ? "" : R"(,"name":)" + json_string(name),
                               kCategories[static_cast<unsigned>(span.kind)],
                               arguments(span.site, source, span.kind != Span::Kind::Busy));
        });
    }

    TraceFile& open(unsigned track, Cycle cycle) {
        std::string& opening = openings_[track];
        if (opening.empty()) [[unlikely]] {
            opening = perfetto_->opening_of(setup().worker, track, track_name(track));
        }
        return file_ << opening << cycle;
    }

    SourceLocation source_of(const Site& site) const { return setup().find_source(site.origin.core, site.origin.pc); }

    std::string arguments(const Site& site, const SourceLocation& source, bool with_text) const {
        std::string text = R"("source":)" + json_string(short_place(source));
        if (!source.api_call.empty()) {
            text += R"(,"api_call":)" + json_string(source.api_call);
        }
        if (site.word && with_text) {
            text += R"(,"text":)" + json_string(disassemble_tensix(*site.word, setup().chip.arch));
        }
        return text;
    }

    std::shared_ptr<PerfettoFile> perfetto_;
    TraceFile& file_;
    unsigned process_;
    std::array<std::string, kTrackCount> openings_;
    std::array<TextCache<std::string, 11>, static_cast<unsigned>(Span::Kind::Wait) + 1> endings_;
};

}  // namespace

std::unique_ptr<TraceFormat> make_perfetto_format(const TraceSetup& setup) {
    return std::make_unique<PerfettoFormat>(setup);
}

}  // namespace tilesim
