#include <fmt/format.h>

#include "sim/job/input_error.h"
#include "sim/run/launch_sequence.h"
#include "sim/run/peer_device.h"
#include "sim/run/tensor_layout.h"

namespace tilesim {

namespace {

constexpr double kBasePeerSeconds = 60;
constexpr double kPeerSecondsPerTile = 0.05;

// Where the chip translates coordinates, the peer's host must use those too.
class TranslatingPeer final : public PeerDevice {
public:
    TranslatingPeer(const std::filesystem::path& library, const ChipSpec& chip, double seconds)
        : PeerDevice(library, chip, seconds), chip_(chip) {}

    void read(Coordinate tile, uint64_t address, std::span<std::byte> bytes) override {
        PeerDevice::read(as_software_names(chip_, tile), address, bytes);
    }
    void write(Coordinate tile, uint64_t address, std::span<const std::byte> bytes) override {
        PeerDevice::write(as_software_names(chip_, tile), address, bytes);
    }
    Progress advance(Coordinate tile, std::span<const WordValue> done, uint64_t clock_limit) override {
        return PeerDevice::advance(as_software_names(chip_, tile), done, clock_limit);
    }

private:
    const ChipSpec& chip_;
};

class PeerRun final : public LaunchSequence {
public:
    PeerRun(const PreparedJob& prepared, const RunOptions& options)
        : LaunchSequence(prepared, options),
          limits_{cycle_limit(prepared),
                  options.peer_seconds.value_or(kBasePeerSeconds + kPeerSecondsPerTile * tiles_moved(prepared))} {}

    RunResult run(const std::filesystem::path& library) {
        TranslatingPeer device(library, *prepared().job().chip, limits_.seconds);
        RunResult result = run_on(device, limits_);
        result.peer = library;
        return result;
    }

private:
    void conclude(const ChipLaunch& /*launch*/, Device::Progress end, RunResult& result) override {
        if (result.status == RunResult::Status::Hang) {
            result.hang_message =
                end.clocks >= limits_.clocks
                    ? fmt::format("the peer has not finished after {} clocks; max_cycles sets this limit",
                                  fmt::group_digits(limits_.clocks))
                    : fmt::format("the peer has not finished after {:g} s; --peer-timeout sets this limit",
                                  limits_.seconds);
        }
    }

    Limits limits_;
};

}  // namespace

RunResult run_on_peer(const PreparedJob& prepared, const RunOptions& options, const std::filesystem::path& library) {
    if (!prepared.job().delays.empty()) {
        throw InputError(prepared.job().delays.front().origin + ": a peer takes no delays");
    }
    for (const ElfLaunch& elf : prepared.job().elf) {
        if (!elf.states.empty()) {
            throw InputError(elf.states.begin()->second.origin + ": a peer takes no saved state");
        }
    }
    return PeerRun(prepared, options).run(library);
}

}  // namespace tilesim
