#pragma once

#include "models/state/tensix_state.h"

namespace tilesim {

void write_gpr(TensixState& state, unsigned thread, unsigned index, uint32_t value, Cycle cycle, Cause cause);

// Half-registers count the low and high 16 bits of the issuing thread's GPRs in turn.
uint16_t half_gpr(const TensixState& state, const Issue& issue, unsigned half);
void write_half_gpr(TensixState& state, const Issue& issue, unsigned half, uint16_t value);

// The threads' general-purpose registers as cores see them: a TRISC its own thread's, and BRISC all of them.
class GprWindow : public RegisterBlock {
public:
    static constexpr uint32_t kAddress = 0xFFE00000;

    explicit GprWindow(TensixState& state) : state_(state) {}

    Reply load(const Access& access) override;
    Reply store(const Access& access, uint32_t value) override;
    std::string describe(uint32_t address) const override;

private:
    TensixState& state_;
};

}  // namespace tilesim
