#include "sim/device/card.h"

#include <unistd.h>

#include <utility>

#include "firmware/launch_message.h"
#include "models/events/unmodelled.h"
#include "sim/device/launch_reporter.h"
#include "sim/device/launch_tracker.h"
#include "sim/device/tell.h"
#include "sim/job/input_error.h"
#include "sim/run/simd.h"

namespace tilesim {

namespace {

void set_soft_reset(Card& card, Coordinate worker, uint32_t value) {
    card.write(worker, firmware::soft_reset_register, {reinterpret_cast<const uint8_t*>(&value), sizeof value});
}

}  // namespace

class Card::Parts {
public:
    explicit Parts(ChipSpec chip_spec) : spec(std::move(chip_spec)) {}

    // The first failure is also the answer to every later call.
    template <typename Action>
    auto guarded(const Action& action) {
        try {
            if (!failure_) {
                return action();
            }
        } catch (const CardError& error) {
            failure_ = error;
        } catch (const InputError& error) {
            failure_.emplace(CardError::Fault::Input, said(error.what()));
        } catch (const Unmodelled& error) {
            fail(reporter.note_failure(error));
        } catch (const std::exception& error) {
            fail(error.what());
        }
        throw CardError(*failure_);
    }

    const ChipSpec spec;
    const CardSettings settings = CardSettings::from_environment(spec);
    Chip chip{spec, spec.workers};
    LoadedCode code{settings.elf_folders, spec.l1_bytes};
    BufferTables tables{chip};
    LaunchReporter reporter{chip, settings, code, tables};
    LaunchTracker tracker{chip, spec, reporter, settings.most_cycles};
    pid_t owner = getpid();  // a child of the host program must leave the files alone

private:
    void fail(const std::string& cause) {
        failure_.emplace(CardError::Fault::Simulator, said(cause));
        try {
            tracker.end(LaunchRecord::End::Unmodelled);
        } catch (const CardError& error) {  // the same, with its launch
            failure_ = error;
        } catch (const std::exception& error) {
            tell(error.what());
        }
    }

    std::optional<CardError> failure_;
};

Card::Card(const ChipSpec& spec) {
    try {
        limit_simd();
        parts_ = std::make_unique<Parts>(spec);
    } catch (const InputError& error) {
        throw CardError(CardError::Fault::Input, said(error.what()));
    }
}

Card::~Card() { close(); }

void Card::write(Coordinate tile, uint64_t address, std::span<const uint8_t> bytes) {
    parts_->guarded([&] {
        parts_->tracker.note_write(tile, address, bytes);
        chip().write(tile, address, bytes);
        if (address < spec().l1_bytes && parts_->tracker.is_worker(tile)) {
            parts_->code.note_write(tile, address, bytes);
            parts_->tables.note_write(tile, bytes);
        }
    });
}

void Card::read(Coordinate tile, uint64_t address, std::span<uint8_t> bytes) {
    parts_->guarded([&] {
        parts_->tracker.note_read(tile, address, bytes.size());
        chip().read(tile, address, bytes);
    });
}

void Card::release(Coordinate worker) {
    uint32_t held = 0;
    parts_->guarded([&] {
        chip().read(worker, firmware::soft_reset_register, {reinterpret_cast<uint8_t*>(&held), sizeof held});
    });
    set_soft_reset(*this, worker, held & ~(1U << spec().core(Core::Brisc).soft_reset_bit));
}

void Card::hold(Coordinate worker) { set_soft_reset(*this, worker, firmware::soft_reset_hold); }

bool Card::settle() {
    return parts_->guarded([&] {
        parts_->reporter.limit_traces();
        return parts_->tracker.settle();
    });
}

int Card::close() noexcept {
    if (std::exchange(parts_->owner, 0) != getpid()) {
        return 0;
    }
    int exit_code = 0;
    try {
        parts_->tracker.abandon();
    } catch (const CardError& error) {
        std::fprintf(stderr, "%s\n", error.what());
        exit_code = error.exit_code();
    } catch (const std::exception& error) {
        tell(error.what());
    }
    try {
        parts_->reporter.finish();
    } catch (const std::exception& error) {
        tell(error.what());
    }
    return exit_code;
}

Chip& Card::chip() { return parts_->chip; }

const ChipSpec& Card::spec() const { return parts_->spec; }

}  // namespace tilesim
