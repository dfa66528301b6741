#pragma once

#include <array>
#include <span>

#include "models/riscv/riscv_core.h"

namespace tilesim {

// The registers through which a debugger on the host pauses a core and looks at it. NCRISC has only its pc on show.
class DebugPort : public RegisterBlock {
public:
    static bool holds(uint32_t address);

    DebugPort(TensixState& state, std::span<RiscvCore, kCoreCount> cores) : state_(state), cores_(cores) {}

    Reply load(const Access& access) override;
    Reply store(const Access& access, uint32_t value) override;
    std::string describe(uint32_t /*address*/) const override { return "a register of the cores' debug port"; }

private:
    using CoreRegisters = std::array<uint32_t, 18>;

    void transfer(const Access& access);
    void obey(Core which, CoreRegisters& registers, const Access& access);
    uint32_t access_memory(Core which, uint32_t address, const uint32_t* stored, const Access& access);
    bool is_at_ebreak(const RiscvCore& core) const;
    uint32_t bus_signal(const Access& access) const;

    TensixState& state_;
    std::span<RiscvCore, kCoreCount> cores_;
    std::array<CoreRegisters, 4> registers_{};
    uint32_t control_ = 0;
    uint32_t to_write_ = 0;
    uint32_t was_read_ = 0;
    bool has_read_ = false;
    uint32_t bus_select_ = 0;
};

}  // namespace tilesim
