#pragma once

#include <map>
#include <span>

#include "models/riscv/riscv_core.h"
#include "models/tile/debug_port.h"
#include "models/tile/performance_counters.h"
#include "models/tile/timestamper.h"

namespace tilesim {

// The tile's control and debug registers: soft reset, reset addresses, the debug features, the clock and counters.
class TileControl : public RegisterBlock {
public:
    static constexpr uint32_t kAddress = 0xFFB12000;

    TileControl(TensixState& state, std::span<RiscvCore, kCoreCount> cores,
                std::span<const TensixThread, kThreadCount> threads);

    Reply load(const Access& access) override;
    Reply store(const Access& access, uint32_t value) override;
    std::string describe(uint32_t address) const override;

private:
    friend class TileState;

    RegisterBlock* part_at(uint32_t address);
    void set_soft_reset(const Access& access, uint32_t value);
    uint32_t reset_pc(Core core) const;

    TensixState& state_;
    std::span<RiscvCore, kCoreCount> cores_;
    uint32_t core_reset_bits_ = 0;
    std::map<uint32_t, uint32_t> words_;  // the registers that read back what was written
    Timestamper timestamper_;
    PerformanceCounters counters_;
    DebugPort debug_port_{state_, cores_};
};

// Each core's local RAM, as the other cores and the NoC see it.
class LocalRamWindow : public RegisterBlock {
public:
    static constexpr uint32_t kBytes = 0x2000;

    explicit LocalRamWindow(std::span<uint8_t> ram) : ram_(ram) {}

    Reply load(const Access& access) override;
    Reply store(const Access& access, uint32_t value) override;
    bool takes_narrow_stores() const override { return true; }
    std::string describe(uint32_t /*address*/) const override { return "a core's local RAM"; }

private:
    std::span<uint8_t> ram_;
};

}  // namespace tilesim
