#pragma once

#include <array>

#include "models/state/config.h"
#include "models/state/counters.h"

namespace tilesim {

// How an instruction advances one of the RWCs.
struct CounterStep {
    enum class Kind : uint8_t { Add, AddToCheckpoint, AddAndCheckpoint, Clear };

    Kind kind = Kind::Add;
    uint16_t amount = 0;

    bool operator==(const CounterStep&) const = default;

    static CounterStep of(uint32_t amount, bool clear, bool from_checkpoint, bool to_checkpoint = false) {
        const Kind kind = clear             ? Kind::Clear
                          : to_checkpoint   ? Kind::AddAndCheckpoint
                          : from_checkpoint ? Kind::AddToCheckpoint
                                            : Kind::Add;
        return {kind, static_cast<uint16_t>(amount)};
    }

    void apply(Counter& counter) const {
        if (kind == Kind::Add) {
            counter.add(amount);
        } else if (kind == Kind::AddToCheckpoint) {
            counter.add_to_checkpoint(amount);
        } else {
            counter.set(kind == Kind::Clear ? 0 : counter.value + amount);
        }
    }
};

constexpr uint32_t kSecondModifierSet = 4;

// What the addr_mod operand of a matrix or vector instruction selects.
struct AddressModifier {
    CounterStep src_a;
    CounterStep src_b;
    CounterStep dst;
    uint8_t phase_step = 0;
    uint8_t phase_mask = 3;  // 0 clears the phase
    enum class SetChange : uint8_t { None, Flip, Clear } set_change = SetChange::None;
    bool steps_dst_alone = true;  // of the three counters and the set

    // The vector unit's share: it leaves the fidelity phase alone.
    void advance_rows(RowCounters& counters) const {
        dst.apply(counters.dst);
        if (steps_dst_alone) {
            return;
        }
        src_a.apply(counters.src_a);
        src_b.apply(counters.src_b);
        if (set_change != SetChange::None) [[unlikely]] {
            counters.modifier_set = set_change == SetChange::Flip ? counters.modifier_set ^ kSecondModifierSet : 0;
        }
    }

    void advance(RowCounters& counters) const {
        advance_rows(counters);
        counters.fidelity_phase = (counters.fidelity_phase + phase_step) & phase_mask;
    }
};

// A thread's modifiers, for CachedSettings.
struct AddressModifiers : std::array<AddressModifier, 8> {
    static AddressModifiers read(const ConfigReader& config);

    // The base set is not cached with the rest, as kernels switch it for every tile.
    const AddressModifier& chosen(uint32_t addr_mod, const RowCounters& counters, const Config& config,
                                  unsigned thread) const {
        const uint32_t base = config.get(thread, cfg::ADDR_MOD_SET_Base) * kSecondModifierSet;
        return (*this)[addr_mod | counters.modifier_set | base];
    }
};

}  // namespace tilesim
