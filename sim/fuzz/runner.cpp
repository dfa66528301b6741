#include "sim/fuzz/runner.h"

#include "models/events/unmodelled.h"
#include "models/isa/riscv_encoder.h"
#include "sim/fuzz/machine_code.h"
#include "sim/fuzz/registers.h"
#include "sim/job/input_error.h"
#include "sim/run/chip_device.h"
#include "sim/run/peer_device.h"

namespace tilesim::fuzz {
namespace {

constexpr uint32_t kCodeAddress = 0x20000;
constexpr uint32_t kCodeBytes = 0x20000;  // for each core
constexpr uint64_t kClockLimit = 200'000;
constexpr double kPeerAnswerSeconds = 60;

// The size of the unbroken block of Tensix tiles that starts at the worker.
constexpr PerArch<Coordinate> kTileBlock{{7, 10}, {4, 5}};

class RuleCollector : public Observer {
public:
    explicit RuleCollector(std::set<Rule>& rules) : rules_(rules) {}

    Interests interests() const override { return 0; }
    void on(const Finding& finding) override { rules_.insert(finding.rule); }

private:
    std::set<Rule>& rules_;
};

void hold_in_reset(Device& device, const ChipSpec& chip, Coordinate tile, std::initializer_list<Core> cores) {
    uint32_t bits = 0;
    for (const Core core : cores) {
        bits |= 1U << chip.core(core).soft_reset_bit;
    }
    device.write(tile, kSoftResetRegister, std::as_bytes(std::span(&bits, 1)));
}

// Returns the device's clock.
uint64_t execute(const Program& program, Device& device, Coordinate tile, uint64_t clocks, Outcome& outcome) {
    const auto write_word = [&](uint32_t address, uint32_t value) {
        device.write(tile, address, std::as_bytes(std::span(&value, 1)));
    };
    const ChipSpec& chip = chip_of(program.arch);
    const MachineCode code = assemble(program);
    for (unsigned thread = 0; thread < kThreadCount; ++thread) {
        device.write(tile, kCodeAddress + thread * kCodeBytes, std::as_bytes(std::span(code[thread])));
        const uint32_t start = chip.cores[static_cast<unsigned>(Core::Trisc0) + thread].default_reset_pc;
        write_word(start, encode_jump(kCodeAddress + thread * kCodeBytes - start));
    }
    device.write(tile, Program::kMemoryAddress, std::as_bytes(std::span(program.memory)));
    hold_in_reset(device, chip, tile, {Core::Brisc, Core::Ncrisc});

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
    hold_in_reset(device, chip, tile, {Core::Brisc, Core::Trisc0, Core::Trisc1, Core::Trisc2, Core::Ncrisc});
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
    Chip chip(chip_of(program.arch));
    chip.attach(collector);
    for (Observer* observer : observers) {
        chip.attach(*observer);
    }
    ChipDevice device(chip);
    try {
        outcome.cycles = execute(program, device, chip_of(program.arch).worker, 0, outcome);
    } catch (const Unmodelled& error) {
        outcome.ending = Outcome::Ending::Refused;
        outcome.message = error.what();
    }
    return outcome;
}

// A library refuses to stand for another chip than its own.
Arch chip_of_peer(const std::filesystem::path& library) {
    for (const Arch arch : kArchs) {
        try {
            std::array<std::byte, 4> word{};
            PeerDevice(library, chip_of(arch), kPeerAnswerSeconds).read(chip_of(arch).worker, 0, word);
            return arch;
        } catch (const InputError&) {
            if (arch == kArchs.back()) {
                throw;
            }
        }
    }
    return kArchs.front();
}

Peer::Peer(std::filesystem::path library, Arch arch) : library_(std::move(library)), arch_(arch) {}

Peer::~Peer() = default;

Outcome Peer::run(const Program& program) {
    if (!device_) {
        device_ = std::make_unique<PeerDevice>(library_, chip_of(arch_), kPeerAnswerSeconds);
        clocks_ = tiles_used_ = 0;
    }
    const Coordinate block = kTileBlock[arch_];
    Coordinate tile = chip_of(arch_).worker;
    tile.x += tiles_used_ % block.x;
    tile.y += tiles_used_ / block.x;
    Outcome outcome;
    try {
        clocks_ = execute(program, *device_, tile, clocks_, outcome);
    } catch (const PeerRefusal& refusal) {
        outcome.ending = Outcome::Ending::Refused;
        outcome.message = refusal.what();
    }
    if (++tiles_used_ == unsigned{block.x} * block.y || outcome.ending != Outcome::Ending::Done) {
        device_.reset();
    }
    return outcome;
}

}  // namespace tilesim::fuzz
