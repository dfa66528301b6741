#include "sim/run/chip_watch.h"

#include <algorithm>
#include <utility>

#include "models/isa/riscv.h"
#include "sim/run/code_image.h"
#include "sim/run/finding_log.h"
#include "sim/run/hang/chip_hang.h"

namespace tilesim {

namespace {

constexpr Cycle kLookEvery = 1 << 19;

struct WatchedWorker {
    WatchedWorker(Chip& chip, Coordinate worker, const Job* job, Checks level, SignalLog& signal_log)
        : checks(level, job != nullptr && job->launches.size() > 1, log), loops(chip), signals(signal_log, worker) {}

    FindingLog log;
    StateChecks checks;
    LoopWatch loops;
    SignalLog::Sender signals;
    Launch launch;
};

// Workers that run the same code have their findings at the same addresses.
void fold(ReportedFinding finding, std::map<std::string, size_t>& known, std::vector<ReportedFinding>& findings) {
    const std::string key = finding.rule + finding.thread + std::to_string(finding.pc) + finding.source.file +
                            std::to_string(finding.source.line) + finding.kernel;
    const auto [place, is_new] = known.try_emplace(key, findings.size());
    if (is_new || findings[place->second].workers.back() == finding.workers.back()) {
        return findings.push_back(std::move(finding));
    }
    ReportedFinding& entry = findings[place->second];
    if (finding.cycle < entry.cycle) {
        std::swap(entry, finding);
    }
    entry.count += finding.count;
    std::ranges::copy(finding.workers, std::back_inserter(entry.workers));
}

// Under tt-metal's go message, a core with no kernel left to run polls the mailbox that lies below that message.
void excuse_idle_firmware(Standstill& tile) {
    constexpr uint32_t kGoSignal = 0x80000000;
    const Stage& stage = *tile.launch.stage;
    if (stage.plan.done.size() != 1) {
        return;
    }
    const WordValue go = stage.plan.done.front();
    if (read_value<uint32_t>(tile.device, stage.plan.worker, go.address) != (go.value | kGoSignal)) {
        return;
    }
    for (Wait& wait : tile.waits) {
        if (wait.part == Wait::Part::Core && !wait.addresses.empty() && std::ranges::max(wait.addresses) < go.address &&
            !stage.sources.find(wait.origin.core, wait.origin.pc).in_kernel) {
            wait.what = "has finished or has no kernel, and waits in firmware";
            wait.finished = true;
            wait.addresses.clear();
        }
    }
}

}  // namespace

class ChipWatch::Parts {
public:
    std::vector<Standstill> standstills(bool with_polled_words) {
        std::vector<Standstill> tiles;
        for (WatchedWorker* worker : running) {
            const Coordinate place = worker->launch.stage->plan.worker;
            tiles.push_back({worker->launch, worker->checks, worker->loops, chip.sync_state(place),
                             with_polled_words ? worker->loops.waits() : chip.waits(place), running.size() > 1});
            excuse_idle_firmware(tiles.back());
        }
        return tiles;
    }

    bool is_deadlocked() const {
        return !chip.has_packets_in_flight() &&
               std::ranges::all_of(running, [](WatchedWorker* worker) { return worker->loops.is_deadlocked(); });
    }

    Chip& chip;
    const ChipSpec& spec;
    Checks level;
    const Job* job;
    SignalLog signals;
    ByWorker<WatchedWorker> workers;
    std::vector<WatchedWorker*> running;
    Cycle next_look = 0;
};

ChipWatch::ChipWatch(Chip& chip, const ChipSpec& spec, Checks level, const Job* job)
    : parts_(new Parts{chip, spec, level, job}) {}

ChipWatch::~ChipWatch() = default;

void ChipWatch::include(Coordinate worker) {
    Parts& parts = *parts_;
    const auto [place, is_new] =
        parts.workers.try_emplace(worker, parts.chip, worker, parts.job, parts.level, parts.signals);
    if (is_new) {
        parts.chip.attach(worker, place->second.log);
        place->second.checks.attach_to(parts.chip, worker);
        parts.chip.attach(worker, place->second.signals);
    }
}

void ChipWatch::begin(std::span<const Stage> stages) {
    static const Stage kAtRest;  // a worker outside the launch may outlive its stage
    Parts& parts = *parts_;
    for (WatchedWorker* worker : std::exchange(parts.running, {})) {
        worker->checks.rest({&parts.spec, parts.job, &kAtRest});
    }
    parts.signals.clear();
    parts.next_look = parts.chip.now() + kLookEvery;
    for (const Stage& stage : stages) {
        include(stage.plan.worker);
        WatchedWorker& worker = parts.workers.at(stage.plan.worker);
        worker.launch = {&parts.spec, parts.job, &stage};
        worker.checks.begin(worker.launch);
        worker.loops.begin(worker.launch, parts.next_look);
        parts.running.push_back(&worker);
    }
}

void ChipWatch::end() {
    for (WatchedWorker* worker : parts_->running) {
        worker->checks.end(parts_->chip.sync_state(worker->launch.stage->plan.worker));
    }
}

bool ChipWatch::is_stuck() {
    Parts& parts = *parts_;
    if (parts.chip.now() < parts.next_look) {
        return false;
    }
    parts.next_look = parts.chip.now() + kLookEvery;
    return parts.is_deadlocked() ||
           std::ranges::any_of(parts.running, [](WatchedWorker* worker) { return worker->loops.finds_runaway(); });
}

void ChipWatch::describe_hang(Device::Progress end, RunResult& result) {
    describe_chip_hang(parts_->standstills(true), parts_->signals, end, result);
}

std::vector<ReportedWait> ChipWatch::waits_now() {
    RunResult report;
    for (const Standstill& tile : parts_->standstills(false)) {
        describe_chip_hang({&tile, 1}, parts_->signals, {Device::State::Running, parts_->chip.now()}, report);
    }
    return report.waits;
}

std::vector<ReportedFinding> ChipWatch::take_findings() {
    std::vector<ReportedFinding> findings;
    std::map<std::string, size_t> known;
    for (WatchedWorker* worker : parts_->running) {
        const Stage& stage = *worker->launch.stage;
        for (ReportedFinding& finding : worker->log.take(stage.sources)) {
            finding.kernel = stage.name;
            finding.workers = {stage.plan.worker};
            const uint32_t code = image_address(stage.programs, finding.pc);
            if (finding.instruction.empty() && code <= parts_->spec.l1_bytes - sizeof(uint32_t)) {
                finding.instruction = disassemble_riscv(read_value<uint32_t>(worker->loops, stage.plan.worker, code),
                                                        finding.pc, parts_->spec.arch);
            }
            fold(std::move(finding), known, findings);
        }
    }
    if (parts_->running.size() > 1) {
        std::ranges::stable_sort(findings, {}, &ReportedFinding::cycle);
    }
    return findings;
}

}  // namespace tilesim
