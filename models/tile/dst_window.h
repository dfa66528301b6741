#pragma once

#include "models/state/tensix_state.h"

namespace tilesim {

// Dst as the TRISCs see it: an array of datums in the format that each has chosen, in the usual bit layouts.
class DstWindow : public RegisterBlock {
public:
    static constexpr uint32_t kAddress = 0xFFBD8000;
    static constexpr uint32_t kBytes = 0x8000;

    explicit DstWindow(TensixState& state) : state_(state) {}

    Reply load(const Access& access) override;
    Reply store(const Access& access, uint32_t value) override;
    bool takes_narrow_stores() const override { return true; }
    std::string describe(uint32_t /*address*/) const override { return "Dst"; }

private:
    TensixState& state_;
};

}  // namespace tilesim
