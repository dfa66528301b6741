#pragma once

#include <array>
#include <systemc>

#include "models/control/config_unit.h"

namespace tilesim {

// Copies or clears 16-byte words, from L1 to L1 or to the configuration, for XMOV and for cores (TDMA-RISC).
// The data moves at once, and the unit then stays busy for the documented time.
class Mover : public sc_core::sc_module, public BackendUnit, public RegisterBlock {
public:
    static constexpr uint32_t kAddress = 0xFFB11000;

    Mover(const sc_core::sc_module_name& name, TensixState& state, ConfigUnit& config)
        : sc_module(name), state_(state), config_(config) {}

    Dispatch present(const Issue& issue) override;

    Reply load(const Access& access) override;
    Reply store(const Access& access, uint32_t value) override;
    std::string describe(uint32_t /*address*/) const override { return "a TDMA register"; }

private:
    friend class TileState;

    struct Move {
        uint32_t source;
        uint32_t destination;
        uint32_t words;
        uint32_t direction;
    };

    void move(const Move& request, Cycle now, Cause cause);
    void command(const Access& access, uint32_t word);

    TensixState& state_;
    ConfigUnit& config_;
    std::array<uint32_t, 4> parameters_{};
    std::array<uint32_t, kCoreCount> compact_bases_{};
    std::array<uint32_t, 2> clock_gating_{};
};

}  // namespace tilesim
