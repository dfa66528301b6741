#include "sim/device/card.h"

#include "firmware/launch_message.h"
#include "models/chip/chip.h"
#include "models/events/unmodelled.h"

namespace tilesim {

namespace {

constexpr Cycle kSlice = 1 << 16;

template <typename Action>
auto guarded(const Action& action) {
    try {
        return action();
    } catch (const Unmodelled& error) {
        throw CardError(CardError::Fault::Simulator, error.what());
    } catch (const std::out_of_range& error) {
        throw CardError(CardError::Fault::Simulator, error.what());
    }
}

void set_soft_reset(Card& card, Coordinate worker, uint32_t value) {
    card.write(worker, firmware::soft_reset_register, {reinterpret_cast<const uint8_t*>(&value), sizeof value});
}

}  // namespace

class Card::Parts {
public:
    explicit Parts(const ChipSpec& chip_spec) : spec(chip_spec), chip(spec, spec.workers) {}

    ChipSpec spec;
    Chip chip;
};

Card::Card(const ChipSpec& spec) : parts_(std::make_unique<Parts>(spec)) {}

Card::~Card() { close(); }

void Card::write(Coordinate tile, uint64_t address, std::span<const uint8_t> bytes) {
    guarded([&] { chip().write(tile, address, bytes); });
}

void Card::read(Coordinate tile, uint64_t address, std::span<uint8_t> bytes) {
    guarded([&] { chip().read(tile, address, bytes); });
}

void Card::release(Coordinate worker) {
    set_soft_reset(*this, worker, firmware::soft_reset_hold & ~(1U << spec().core(Core::Brisc).soft_reset_bit));
}

void Card::hold(Coordinate worker) { set_soft_reset(*this, worker, firmware::soft_reset_hold); }

bool Card::settle() {
    return guarded([&] { return chip().run(kSlice); });
}

void Card::close() noexcept {}

Chip& Card::chip() { return parts_->chip; }

const ChipSpec& Card::spec() const { return parts_->spec; }

}  // namespace tilesim
