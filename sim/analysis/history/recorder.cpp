#include "sim/analysis/history/recorder.h"

#include "models/events/core_events.h"

namespace tilesim {
namespace {

std::vector<uint8_t> cells_of(const Region& region) {
    const auto* bytes = static_cast<const uint8_t*>(region.data);
    return bytes == nullptr ? std::vector<uint8_t>() : std::vector(bytes, bytes + region.bytes());
}

std::vector<Snapshot> snapshots_of(std::span<const Region> regions) {
    std::vector<Snapshot> snapshots;
    snapshots.reserve(regions.size());
    for (const Region& region : regions) {
        snapshots.push_back({region, cells_of(region), {}});
        snapshots.back().region.data = nullptr;
    }
    return snapshots;
}

}  // namespace

Recorder::Recorder(History& history, const ChipSpec& chip, CycleSpan span, Cycle wake, Coordinate worker)
    : history_(history),
      worker_(worker),
      l1_bytes_(chip.l1_bytes),
      span_(span),
      wake_(wake),
      phase_(wake == 0 ? Phase::Awake : Phase::Asleep),
      setters_(chip) {}

Interests Recorder::interests() const {
    using namespace interest;
    return phase_ == Phase::Done ? 0
                                 : kSettings | kBanks | (phase_ == Phase::Asleep ? kTransfers : kFlow | kCoreAccesses);
}

bool Recorder::is_recording(Cycle cycle) {
    const Phase phase = cycle >= span_.until ? Phase::Done : cycle >= wake_ ? Phase::Awake : Phase::Asleep;
    if (phase > phase_) {
        phase_ = phase;
        interests_changed();
    }
    return span_.holds(cycle);
}

void Recorder::on(const DataFlow& event) {
    if (!is_recording(event.cycle)) {
        return open_.push_back(nullptr);
    }
    Step step{{event.cycle, event.cause}, 0,  event.engine,  snapshots_of(event.reads),
              snapshots_of(event.writes), {}, event.derive()};
    const std::vector<Setting> settings = event.settings();
    step.settings.reserve(settings.size());
    for (const Setting& setting : settings) {
        step.settings.push_back({setting, setters_.of(setting)});
        if (std::optional<Deed>& setter = step.settings.back().setter) {
            setter->worker = worker_;
        }
    }
    step.worker = worker_;
    open_.push_back(&history_.add(std::move(step)));
}

void Recorder::after(const DataFlow& event) {
    for (size_t i = 0; open_.back() != nullptr && i < event.writes.size(); ++i) {
        open_.back()->writes[i].after = cells_of(event.writes[i]);
    }
    open_.pop_back();
}

void Recorder::on(const CoreAccessed& event) {
    if (!is_recording(event.cycle) || !event.is_store || event.address >= l1_bytes_) {
        return;
    }
    Snapshot stored{{Space::L1, 0, event.address, event.bytes}};
    for (uint32_t byte = 0; byte < event.bytes; ++byte) {
        stored.after.push_back(event.value >> 8 * byte);
    }
    const auto derive = [](Cell cell) {
        return Derivation{.kind = Derivation::Kind::Constant, .result = {{cell}}, .note = "a core stores it"};
    };
    history_.add(Step{{event.cycle, event.origin}, 0, Engine::Scalar, {}, {stored}, {}, derive}).worker = worker_;
}

void Recorder::on(const Finding& event) {
    if (span_.holds(event.cycle)) {
        history_.add(event);
    }
}

void Recorder::on(const ConfigWritten& event) {
    setters_.note(event);
    is_recording(event.cycle);
}

void Recorder::on(const DebugFeaturesWritten& event) {
    setters_.note(event);
    is_recording(event.cycle);
}

void Recorder::on(const BankChanged& event) {
    setters_.note(event);
    is_recording(event.cycle);
}

}  // namespace tilesim
