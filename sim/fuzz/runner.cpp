#include "sim/fuzz/runner.h"

#include "models/events/unmodelled.h"
#include "sim/fuzz/machine_code.h"
#include "sim/fuzz/registers.h"
#include "sim/run/chip_device.h"
#include "sim/run/peer_device.h"

namespace tilesim::fuzz {
namespace {

constexpr uint32_t kCodeAddress = 0x20000;
constexpr uint32_t kCodeBytes = 0x20000;  // for each core
constexpr uint64_t kClockLimit = 200'000;
constexpr double kPeerAnswerSeconds = 60;

// The block of Tensix tiles that starts at the worker, left of the chip's middle columns.
constexpr unsigned kTileColumns = 7;
constexpr unsigned kTileRows = 10;

class RuleCollector : public Observer {
public:
    explicit RuleCollector(std::set<Rule>& rules) : rules_(rules) {}

    bool wants_all_events() const override { return false; }
    void on(const Finding& finding) override { rules_.insert(finding.rule); }

private:
    std::set<Rule>& rules_;
};

void hold_in_reset(Device& device, Coordinate tile, std::initializer_list<Core> cores) {
    uint32_t bits = 0;
    for (const Core core : cores) {
        bits |= 1U << blackhole().core(core).soft_reset_bit;
    }
    device.write(tile, kSoftResetRegister, std::as_bytes(std::span(&bits, 1)));
}

// Returns the device's clock.
uint64_t execute(const Program& program, Device& device, Coordinate tile, uint64_t clocks, Outcome& outcome) {
    const auto write_word = [&](uint32_t address, uint32_t value) {
        device.write(tile, address, std::as_bytes(std::span(&value, 1)));
    };
    const MachineCode code = assemble(program.steps);
    for (unsigned thread = 0; thread < kThreadCount; ++thread) {
        device.write(tile, kCodeAddress + thread * kCodeBytes, std::as_bytes(std::span(code[thread])));
        write_word(kTriscResetPcRegisters + 4 * thread, kCodeAddress + thread * kCodeBytes);
    }
    write_word(kTriscResetPcRegisters + 4 * kThreadCount, (1U << kThreadCount) - 1);
    device.write(tile, Program::kMemoryAddress, std::as_bytes(std::span(program.memory)));
    hold_in_reset(device, tile, {Core::Brisc, Core::Ncrisc});

    const WordValue done{kDoneAddress, 1};
    const uint64_t limit = clocks + kClockLimit;
    Device::Progress progress{Device::State::Running, clocks};
    while (progress.state == Device::State::Running && progress.clocks < limit) {
        progress = device.advance(tile, {&done, 1}, limit);
    }
    if (progress.state == Device::State::Done) {
        outcome.memory.resize(program.memory.size());
        device.read(tile, Program::kMemoryAddress, std::as_writable_bytes(std::span(outcome.memory)));
    } else {
        outcome.ending = Outcome::Ending::Hung;
    }
    hold_in_reset(device, tile, {Core::Brisc, Core::Trisc0, Core::Trisc1, Core::Trisc2, Core::Ncrisc});
    return progress.clocks;
}

}  // namespace

const RuleInfo* Outcome::first_error() const {
    for (const Rule rule : findings) {
        if (rule_info(rule).severity == Severity::Error) {
            return &rule_info(rule);
        }
    }
    return nullptr;
}

Outcome run_here(const Program& program, const std::vector<Observer*>& observers) {
    Outcome outcome;
    RuleCollector collector(outcome.findings);
    Chip chip(blackhole());
    chip.attach(collector);
    for (Observer* observer : observers) {
        chip.attach(*observer);
    }
    ChipDevice device(chip);
    try {
        outcome.cycles = execute(program, device, blackhole().worker, 0, outcome);
    } catch (const Unmodelled& error) {
        outcome.ending = Outcome::Ending::Refused;
        outcome.message = error.what();
    }
    return outcome;
}

Peer::Peer(std::filesystem::path library) : library_(std::move(library)) {}

Peer::~Peer() = default;

Outcome Peer::run(const Program& program) {
    if (!device_) {
        device_ = std::make_unique<PeerDevice>(library_, blackhole(), kPeerAnswerSeconds);
        clocks_ = tiles_used_ = 0;
    }
    Coordinate tile = blackhole().worker;
    tile.x += tiles_used_ % kTileColumns;
    tile.y += tiles_used_ / kTileColumns;
    Outcome outcome;
    try {
        clocks_ = execute(program, *device_, tile, clocks_, outcome);
    } catch (const PeerRefusal& refusal) {
        outcome.ending = Outcome::Ending::Refused;
        outcome.message = refusal.what();
    }
    if (++tiles_used_ == kTileColumns * kTileRows || outcome.ending != Outcome::Ending::Done) {
        device_.reset();
    }
    return outcome;
}

}  // namespace tilesim::fuzz
