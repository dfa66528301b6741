#include "sim/device/socket/target.h"

#include <fmt/core.h>

#include <chrono>

#include "firmware/launch_message.h"
#include "models/spec/grid.h"
#include "sim/device/card.h"
#include "sim/run/peer_protocol.h"

namespace tilesim {

namespace {

class CardTarget : public Target {
public:
    explicit CardTarget(const ChipSpec& chip) : card_(chip) {}

    void write(Coordinate tile, uint64_t address, std::span<const uint8_t> bytes) override {
        card_.write(tile, address, bytes);
    }

    void release(Coordinate worker) override { card_.release(worker); }
    void hold(Coordinate worker) override { card_.hold(worker); }

    void read(Coordinate tile, uint64_t address, std::span<uint8_t> bytes, const Abandoned& abandoned) override {
        while (card_.settle() && !abandoned()) {
        }
        card_.read(tile, address, bytes);
    }

private:
    Card card_;
};

// A peer cannot say that it is idle, so it runs while the host's poll of a go word would find the core busy.
class PeerTarget : public Target {
public:
    PeerTarget(const std::filesystem::path& library, const ChipSpec& chip)
        : chip_(chip), peer_(load_peer(library, chip)) {}

    void write(Coordinate tile, uint64_t address, std::span<const uint8_t> bytes) override {
        peer_->write(tile, address, std::as_bytes(bytes));
    }

    void release(Coordinate worker) override {
        set_reset(worker, firmware::soft_reset_hold & ~(1U << chip_.core(Core::Brisc).soft_reset_bit));
    }

    void hold(Coordinate worker) override { set_reset(worker, firmware::soft_reset_hold); }

    void read(Coordinate tile, uint64_t address, std::span<uint8_t> bytes, const Abandoned& abandoned) override {
        if (bytes.size() == sizeof(uint32_t) && address < kMailboxEnd && is_worker(chip_, tile)) {
            await_done(tile, static_cast<uint32_t>(address), abandoned);
        }
        peer_->read(tile, address, std::as_writable_bytes(bytes));
    }

private:
    // tt-metal's go word lies among its mailboxes. The top byte is the signal, which the firmware clears.
    static constexpr uint64_t kMailboxEnd = 0x1000;
    static constexpr uint32_t kSignal = 0xFF000000;
    static constexpr uint32_t kInit = 0x40000000;
    static constexpr uint32_t kGo = 0x80000000;
    static constexpr std::chrono::seconds kPatience{300};

    void set_reset(Coordinate worker, uint32_t value) {
        peer_->write(worker, firmware::soft_reset_register, std::as_bytes(std::span(&value, 1)));
    }

    void await_done(Coordinate tile, uint32_t address, const Abandoned& abandoned) {
        const auto word = read_value<uint32_t>(*peer_, tile, address);
        if ((word & kSignal) != kInit && (word & kSignal) != kGo) {
            return;
        }
        const WordValue done{address, word & ~kSignal};
        const auto deadline = std::chrono::steady_clock::now() + kPatience;
        while (peer_->advance(tile, {&done, 1}, UINT64_MAX).state != Device::State::Done && !abandoned()) {
            if (std::chrono::steady_clock::now() > deadline) {
                throw CardError(CardError::Fault::Kernel, fmt::format("core ({},{}) did not finish on the peer in {} s",
                                                                      tile.x, tile.y, kPatience.count()));
            }
        }
    }

    ChipSpec chip_;
    std::unique_ptr<Device> peer_;
};

}  // namespace

std::unique_ptr<Target> card_target(const ChipSpec& chip) { return std::make_unique<CardTarget>(chip); }

std::unique_ptr<Target> peer_target(const std::filesystem::path& library, const ChipSpec& chip) {
    return std::make_unique<PeerTarget>(library, chip);
}

}  // namespace tilesim
