#pragma once

#include <span>

#include "models/frontend/tensix_thread.h"

namespace tilesim {

// Automatic TTSync. It stands before the configuration, the GPRs or the TDMA registers, and holds a TRISC's access
// until the instructions that it pushed earlier, and that conflict with it, have passed the wait gate.
// The opposite order needs nothing, as a core's tracked access lands before its next push.
class TrackedRegisters : public RegisterBlock {
public:
    enum class Kind : uint8_t { Config, Gprs, Tdma };

    TrackedRegisters(Kind kind, RegisterBlock& block, TensixState& state, std::span<TensixThread, kThreadCount> threads)
        : kind_(kind), block_(block), state_(state), threads_(threads) {}

    Reply load(const Access& access) override;
    Reply store(const Access& access, uint32_t value) override;
    std::string describe(uint32_t address) const override { return block_.describe(address); }

private:
    struct Target {
        uint32_t uses;  // the resource's read and write bits
        uint32_t parts = 0;
        std::optional<unsigned> config_state = std::nullopt;  // none stands for both
    };

    std::optional<Reply> hold(const Access& access, bool is_store);
    bool is_tracked(Core client) const;
    Target config_target(uint32_t address, bool subdivided) const;

    Kind kind_;
    RegisterBlock& block_;
    TensixState& state_;
    std::span<TensixThread, kThreadCount> threads_;
};

}  // namespace tilesim
