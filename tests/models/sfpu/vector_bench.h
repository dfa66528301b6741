#pragma once

#include <gmock/gmock.h>
#include <hwy/targets.h>

#include <algorithm>
#include <functional>
#include <random>

#include "isa/ops.h"
#include "models/sfpu/modes.h"
#include "models/sfpu/vector_state.h"
#include "models/sfpu/vector_unit.h"
#include "tests/support/register_datums.h"
#include "tests/support/unit_bench.h"

namespace tilesim::test {

using sfpu::kLanes;
using sfpu::kSign;
using sfpu::LaneMask;
using sfpu::Lanes;
using testing::ElementsAre;
using testing::IsEmpty;

constexpr uint32_t mode_of(sfpu::DstFormat format) { return static_cast<uint32_t>(format); }

// The vector unit on its own. The test plays a thread that issues an instruction in every cycle that it can.
class VectorBench : private OwnedState, public UnitBench<VectorUnit> {
protected:
    explicit VectorBench(const ChipSpec& chip = blackhole()) : OwnedState{TensixState(chip)}, UnitBench(owned_state) {}

    // The unit's own turn in a cycle comes after the threads'.
    void idle(Cycle cycles) {
        state.scheduler.run_through(now + cycles - 1);
        now += cycles;
    }
    void run_word(uint32_t word) {
        for (bool taken = false; !taken; idle(1)) {
            taken = unit.present({.cycle = now, .word = word, .arch = state.spec.arch}).stall == Stall::None;
        }
    }
    // Gives the number of cycles until the last has started.
    template <typename... Ops>
    Cycle run(const Ops&... ops) {
        const Cycle start = std::max(now, free_from);
        (run_word(ops.encode(state.spec.arch)), ...);
        return free_from - start;
    }
    void on(const EngineOccupied& event) override { free_from = event.until; }
    Cycle free_from = 0;

    void configure(unsigned index, uint32_t value) {
        const Lanes kept = lregs[0];
        lregs[0].fill(value);
        run(op::Sfpconfig{.vd = index}, op::Sfpnop{});
        lregs[0] = kept;
    }
    void set_option(sfpu::LaneOption option) {
        run(op::Sfpconfig{.immediate = 1U << static_cast<unsigned>(option), .vd = 15, .mode = 3}, op::Sfpnop{});
    }

    unsigned below(unsigned limit) { return random() % limit; }

    // Rich in zeros, denormals, infinities, NaNs, ties and small integers. Other values have exponents near `centre`.
    uint32_t special_word(int centre = 127, int spread = 12) {
        constexpr std::array<uint32_t, 9> kMantissas = {0,      0,      0x7fffff, 0x7ffffe, 0x400000,
                                                        0x8000, 0x1000, 0x7f0000, 1};
        constexpr std::array<uint32_t, 4> kExponents = {0, 1, 254, 255};
        if (extremes && below(16) == 0) {
            return below(2) == 0 ? random() : below(80) - 40;
        }
        const uint32_t exponent = below(12) == 0
                                      ? kExponents[below(extremes ? kExponents.size() : 1)]
                                      : std::clamp(centre + static_cast<int>(below(2 * spread + 1)) - spread, 0, 255);
        return below(2) << 31 | exponent << 23 |
               (below(3) == 0 ? kMantissas[below(kMantissas.size())] : below(1 << 23));
    }
    void scramble() {
        for (unsigned lreg = 0; lreg < sfpu::kGeneralRegisters; ++lreg) {
            std::ranges::generate(lregs[lreg], [&] { return special_word(); });
        }
        vector.predicate = {below(2) == 0 ? sfpu::kAllLanes : static_cast<LaneMask>(random()), sfpu::kAllLanes};
    }

    static uint32_t bit(LaneMask lanes, unsigned lane) { return lanes >> lane & 1; }
    static Lanes lanes_of(const std::function<uint32_t(unsigned)>& value) {
        Lanes lanes{};
        for (unsigned lane = 0; lane < kLanes; ++lane) {
            lanes[lane] = value(lane);
        }
        return lanes;
    }
    static Lanes all(uint32_t value) {
        return lanes_of([=](unsigned) { return value; });
    }
    static Lanes all(float value) { return all(bits_of(value)); }

    // Runs the word on random registers and flags. Enabled lanes of LReg 0 must get the function of LRegs 0, 1 and 2,
    // and nothing else may change.
    using LaneFunction = std::function<uint32_t(uint32_t l0, uint32_t l1, uint32_t l2)>;
    void expect_lanewise(uint32_t word, const LaneFunction& function, unsigned rounds = 60);

    sfpu::VectorState& vector = unit.registers();
    sfpu::Registers& lregs = vector.lregs;
    std::mt19937 random{533};
    bool extremes = true;  // one extreme lane takes a whole multiply-add off its fast path
};

// Runs on each of the host's vector targets.
class OnEachTarget : public VectorBench, public testing::TestWithParam<int64_t> {
protected:
    using VectorBench::VectorBench;

    void SetUp() override { hwy::SetSupportedTargetsForTest(GetParam()); }
    void TearDown() override { hwy::SetSupportedTargetsForTest(0); }
};

// The widest that the host has, and the portable fallback.
inline std::vector<int64_t> vector_targets() { return {hwy::SupportedTargets(), HWY_EMU128}; }
inline std::string target_name(const testing::TestParamInfo<int64_t>& info) {
    return info.param == HWY_EMU128 ? "portable" : "native";
}

}  // namespace tilesim::test
