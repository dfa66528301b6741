#include "sim/trace/trace_writers.h"

#include <algorithm>
#include <utility>

#include "models/events/core_events.h"
#include "models/events/data_flow.h"
#include "sim/trace/state_recorder.h"
#include "sim/trace/trace_format.h"

namespace tilesim {

namespace {

// Passes a range of cycles on to a format, after the state that earlier cycles left.
class CycleWindow final : public TraceWriter {
public:
    CycleWindow(const TraceOptions& options, std::unique_ptr<TraceFormat> format)
        : first_(options.first_cycle), last_(options.last_cycle), format_(std::move(format)) {}

    void on(const InstructionIssued& event) override { pass(event, event.issue.cycle); }
    void on(const ThreadStalled& event) override { pass(event, event.cycle); }
    void on(const DstWritten& event) override { pass(event, event.cycle); }
    void on(const DstFlagsWritten& event) override { pass(event, event.cycle); }
    void on(const SrcWritten& event) override { pass(event, event.cycle); }
    void on(const LregWritten& event) override { pass(event, event.cycle); }
    void on(const BankChanged& event) override { pass(event, event.cycle); }
    void on(const ConfigWritten& event) override { pass(event, event.cycle); }
    void on(const GprWritten& event) override { pass(event, event.cycle); }
    void on(const SemaphoreChanged& event) override { pass(event, event.cycle); }
    void on(const DebugFeaturesWritten& event) override { pass(event, event.cycle); }
    void on(const L1Packed& event) override { pass(event, event.cycle); }
    void on(const NocTransferred& event) override { pass(event, event.cycle); }
    void on(const NocArrived& event) override { pass(event, event.cycle); }
    void on(const Finding& event) override { pass(event, event.cycle); }
    void on(const DataFlow& event) override { pass(event, event.cycle); }
    void on(const CoreAccessed& event) override { pass(event, event.cycle); }
    void on(const EngineOccupied& event) override { format_->on(event); }
    void on(const CoreExecuted& event) override { format_->on(event); }
    void on(const CoreStalled& event) override { format_->on(event); }

    Interests interests() const override { return format_->interests(); }
    void forget_sources() override { format_->forget_sources(); }

    void finish(const RunSummary& summary) override {
        if (earlier_) {
            format_->start();  // the run ended before the range, and there is nothing to show
        }
        format_->finish(std::min(latest_, last_), summary);
    }

private:
    template <typename Event>
    void pass(const Event& event, Cycle cycle) {
        latest_ = std::max(latest_, cycle);
        if (earlier_) [[unlikely]] {
            pass_first(event, cycle);
        } else if (cycle <= last_) {
            format_->on(event);
        }
    }

    // Apart, so that the usual way is a bare jump to the format.
    template <typename Event>
    [[gnu::noinline]] void pass_first(const Event& event, Cycle cycle) {
        if (latest_ < first_) {
            return earlier_->on(event);
        }
        std::exchange(earlier_, nullptr)->replay(*format_, first_);
        format_->start();
        pass(event, cycle);
    }

    Cycle first_;
    Cycle last_;
    Cycle latest_ = 0;
    std::unique_ptr<StateRecorder> earlier_ = std::make_unique<StateRecorder>();
    std::unique_ptr<TraceFormat> format_;
};

}  // namespace

std::vector<std::unique_ptr<TraceWriter>> make_trace_writers(const TraceOptions& options,
                                                             const std::filesystem::path& folder,
                                                             const SourceFinder& find_source, const ChipSpec& chip) {
    return make_trace_writers(TraceSetup{options, folder, find_source, chip});
}

std::vector<std::unique_ptr<TraceWriter>> make_trace_writers(const TraceSetup& setup) {
    const TraceOptions& options = setup.options;
    std::vector<std::unique_ptr<TraceWriter>> writers;
    if (options.vcd) {
        writers.push_back(std::make_unique<CycleWindow>(options, make_vcd_format(setup)));
    }
    if (options.json) {
        writers.push_back(std::make_unique<CycleWindow>(options, make_json_format(setup)));
    }
    if (options.perfetto) {
        writers.push_back(std::make_unique<CycleWindow>(options, make_perfetto_format(setup)));
    }
    if (options.html) {
        writers.push_back(std::make_unique<CycleWindow>(options, make_html_format(setup)));
    }
    return writers;
}

}  // namespace tilesim
