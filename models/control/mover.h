#pragma once

#include <array>
#include <functional>
#include <span>
#include <systemc>

#include "models/control/config_unit.h"

namespace tilesim {

// Copies or clears 16-byte words, from L1 to L1, the configuration or instruction RAM, for XMOV and for cores
// (TDMA-RISC). The data moves at once, and the unit then stays busy for the documented time.
class Mover : public sc_core::sc_module, public BackendUnit, public RegisterBlock {
public:
    static constexpr uint32_t kAddress = 0xFFB11000;

    Mover(const sc_core::sc_module_name& name, TensixState& state, ConfigUnit& config)
        : sc_module(name),
          state_(state),
          config_(config),
          is_documented_(kTileTraits[state.spec.arch].tdma_is_documented) {}

    Dispatch present(const Issue& issue) override;

    Reply load(const Access& access) override;
    Reply store(const Access& access, uint32_t value) override;
    std::string describe(uint32_t /*address*/) const override { return "a TDMA register"; }

    std::function<void(uint32_t offset, std::span<const uint8_t>, Cycle, Cause)> write_instruction_ram;

private:
    friend class TileState;

    struct Move {
        uint32_t source;
        uint32_t destination;
        uint32_t words;
        uint32_t direction;
    };

    struct QueuedCommand {
        Cycle starts_at;
        bool has_parameters;
    };

    void move(const Move& request, Cycle now, Cause cause);
    void copy_to_instruction_ram(uint64_t offset, const uint8_t* source, uint64_t bytes, Cycle now, Cause cause);
    Reply enqueue(const Access& access, uint32_t word);
    unsigned parameters_queued(Cycle now);
    uint32_t status(Cycle now);
    void command(const Access& access, uint32_t word);

    TensixState& state_;
    ConfigUnit& config_;
    bool is_documented_;
    Ring<QueuedCommand, 4> queue_;
    std::array<uint32_t, 4> parameters_{};
    std::array<uint32_t, kCoreCount> compact_bases_{};
    std::array<uint32_t, 2> clock_gating_{};
};

}  // namespace tilesim
