// The units' descriptions of their steps, against what random programs really do to the registers.
#include "models/events/data_flow.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <set>

#include "models/events/observer.h"
#include "sim/fuzz/runner.h"
#include "sim/fuzz/scenes.h"

namespace tilesim {
namespace {

bool is_among(Cell cell, std::span<const Region> regions) {
    return std::ranges::any_of(regions, [&](const Region& region) { return region.holds(cell); });
}

// Keeps Src and Dst as the described writes leave them. A write that nobody describes shows in a later read.
class Shadow : public Observer {
public:
    Interests interests() const override { return interest::kFlow; }

    using Observer::on;
    void on(const DataFlow& step) override {
        engines.insert(step.engine);
        for (const auto regions : {step.reads, step.writes}) {
            for_each_cell(regions, [&](Cell cell, uint32_t value) { undescribed += shadow(cell) != value ? 1 : 0; });
        }
        derive_ = step.derive();
    }

    void after(const DataFlow& step) override {
        for_each_cell(step.writes, [&](Cell cell, uint32_t value) {
            const bool has_changed = std::exchange(shadow(cell), value) != value;
            if (has_changed && ++changes % kSampled == 0) {
                check(derive_(cell), cell, step);
            }
        });
    }

    std::set<Engine> engines;
    unsigned changes = 0;
    unsigned undescribed = 0;

private:
    static constexpr unsigned kSampled = 7;

    static void for_each_cell(std::span<const Region> regions, const auto& visit) {
        for (const Region& region : regions) {
            const bool is_kept =
                region.space == Space::SrcA || region.space == Space::SrcB || region.space == Space::Dst;
            for (uint64_t index = region.first; is_kept && index < region.first + region.count; ++index) {
                visit(Cell{region.space, region.bank, index}, region.value(index));
            }
        }
    }

    static void check(const Derivation& made, Cell cell, const DataFlow& step) {
        ASSERT_NE(made.kind, Derivation::Kind::Kept);
        EXPECT_EQ(std::ranges::count(made.result.cells, cell), 1);
        for (const Datum& operand : made.operands) {
            EXPECT_TRUE(std::ranges::all_of(operand.cells, [&](Cell read) { return is_among(read, step.reads); }));
        }
    }

    uint32_t& shadow(Cell cell) {
        std::vector<uint32_t>& cells = cells_[{cell.space, cell.bank}];
        cells.resize(std::max<size_t>(cells.size(), cell.index + 1));
        return cells[cell.index];
    }

    std::map<std::pair<Space, uint16_t>, std::vector<uint32_t>> cells_;
    Derive derive_;
};

void check_random_programs(Arch arch) {
    std::set<Engine> engines;
    for (uint64_t seed = 0; seed < 60; ++seed) {
        SCOPED_TRACE(seed);
        const fuzz::Program program = fuzz::generate(seed, arch);
        Shadow shadow;
        const fuzz::Outcome watched = fuzz::run_here(program, {&shadow});
        const fuzz::Outcome plain = fuzz::run_here(program);
        EXPECT_EQ(shadow.undescribed, 0);
        EXPECT_EQ(watched.cycles, plain.cycles);
        EXPECT_TRUE(watched.memory == plain.memory);
        engines.merge(shadow.engines);
    }
    for (const Engine engine : {Engine::Unpacker0, Engine::Unpacker1, Engine::Matrix, Engine::Vector, Engine::Packer}) {
        EXPECT_TRUE(engines.contains(engine));
    }
}

TEST(DataFlow, EveryChangeIsDescribedAndWatchingChangesNothing) {
    for (const Arch arch : kArchs) {
        SCOPED_TRACE(name_of(arch));
        check_random_programs(arch);
    }
}

TEST(DataFlow, AnObserverCanStopListening) {
    struct Brief : Observer {
        Interests interests() const override { return begun < 3 ? interest::kFlow : 0; }
        using Observer::on;
        void on(const DataFlow& /*step*/) override {
            ++begun;
            interests_changed();
        }
        void after(const DataFlow& /*step*/) override { ++ended; }

        unsigned begun = 0;
        unsigned ended = 0;
    } brief;
    fuzz::run_here(fuzz::generate(1, Arch::Blackhole), {&brief});
    EXPECT_EQ(brief.begun, 3);
    EXPECT_EQ(brief.ended, 3);
}

}  // namespace
}  // namespace tilesim
