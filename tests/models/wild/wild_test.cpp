// No program may make the model reach outside the memories that it models. Guard pages around L1 and DRAM turn such an
// access into a crash, and Bounds checks each range that a unit says it touches. WILD_SEEDS=FIRST:COUNT runs others.
#include <gtest/gtest.h>

#include <cstdio>
#include <cstdlib>

#include "models/chip/chip.h"
#include "models/events/data_flow.h"
#include "models/events/unmodelled.h"
#include "models/state/dst.h"
#include "models/state/src.h"
#include "tests/models/wild/wild_program.h"

namespace tilesim::test {
namespace {

class Bounds : public Observer {
public:
    using Observer::on;
    Interests interests() const override { return interest::kTile | interest::kCores | interest::kFlow; }

    void on(const InstructionIssued& event) override {
        ++issued[static_cast<unsigned>(instruction_info(event.issue.word).unit)];
    }
    void on(const DstWritten& event) override { EXPECT_LT(event.row, Dst::kRows); }
    void on(const SrcWritten& event) override { EXPECT_LT(event.row, SrcBank::kRows); }
    void on(const NocTransferred& /*event*/) override { ++transfers; }
    void on(const DataFlow& flow) override {
        flow.settings();
        const Derive derive = flow.derive();
        for (const Region& region : flow.reads) {
            check(region);
        }
        for (const Region& region : flow.writes) {
            check(region);
            if (derive && region.count != 0) {
                derive({region.space, region.bank, region.first + region.count - 1});
            }
        }
    }

    std::array<unsigned, kUnitCount> issued{};
    unsigned transfers = 0;

private:
    static uint64_t cells_in(Space space) {
        switch (space) {
            case Space::L1: return blackhole().l1_bytes;
            case Space::SrcA:
            case Space::SrcB: return uint64_t{SrcBank::kRows} * kColumns;
            case Space::Dst: return uint64_t{Dst::kRows} * kColumns;
            case Space::DstFlags: return Dst::kRows;
            case Space::Lreg: return uint64_t{17} * kLregLanes;
            case Space::Gpr: return 64;
            default: return UINT64_MAX;
        }
    }

    static void check(const Region& region) {
        if (region.data != nullptr && region.count != 0) {
            const uint64_t cells = cells_in(region.space);
            EXPECT_TRUE(region.first < cells && region.count <= cells - region.first)
                << region.count << " cells from " << region.first << " of space " << static_cast<int>(region.space);
        }
    }
};

void run_wild(uint32_t seed, Observer* observer) {
    SCOPED_TRACE(seed);
    const ChipSpec& spec = blackhole();
    Chip chip(spec);
    if (observer != nullptr) {
        chip.attach(*observer);
    }
    const auto write = [&](uint32_t address, const std::vector<uint32_t>& words) {
        chip.write(spec.worker, address, {reinterpret_cast<const uint8_t*>(words.data()), 4 * words.size()});
    };
    WildProgram wild(seed);
    std::vector<uint32_t> noise(1024);
    std::ranges::generate(noise, [&] { return wild.hostile_word(); });
    write(spec.l1_bytes - 4 * noise.size(), noise);
    constexpr uint32_t kSoftReset = 0xFFB121B0;
    uint32_t held = 0;
    for (unsigned core = 0; core < kCoreCount; ++core) {
        // One TRISC gets furthest alone, so only some programs have company.
        if (core == 1 + seed % 3 || seed % 8 == core) {
            write(spec.cores[core].default_reset_pc, wild.for_core(static_cast<Core>(core)));
        } else {
            held |= 1U << spec.cores[core].soft_reset_bit;
        }
    }
    write(kSoftReset, {held});
    try {
        chip.run(20'000);
    } catch (const Unmodelled&) {
        EXPECT_THROW(chip.run(1), Unmodelled);
    }
    chip.waits();
}

TEST(WildPrograms, StayInsideTheModel) {
    unsigned first = 0;
    unsigned count = 1000;
    if (const char* chosen = std::getenv("WILD_SEEDS")) {
        ASSERT_EQ(std::sscanf(chosen, "%u:%u", &first, &count), 2);
    }
    Bounds bounds;
    for (unsigned seed = first; seed < first + count && !HasFailure(); ++seed) {
        run_wild(seed, nullptr);  // units take short ways when nobody watches
        run_wild(seed, &bounds);
    }
    for (const Unit unit : {Unit::Unpacker, Unit::Packer, Unit::Matrix, Unit::Vector, Unit::Scalar, Unit::Mover}) {
        EXPECT_GT(bounds.issued[static_cast<unsigned>(unit)], count / 4) << name_of(unit);
    }
    EXPECT_GT(bounds.transfers, count / 50);
}

TEST(Dram, KeepsDataAcrossItsPartsAndUpToItsEnd) {
    Chip chip(blackhole());
    const Coordinate channel = blackhole().dram_ports[0][0];
    const std::array<uint8_t, 4> written{1, 2, 3, 4};
    for (const uint64_t address : {(uint64_t{32} << 20) - 1, uint64_t{blackhole().dram_channel_bytes} - 4}) {
        chip.write(channel, address, written);
        std::array<uint8_t, 3> read{};
        chip.read(channel, address + 1, read);
        EXPECT_EQ(read, (std::array<uint8_t, 3>{2, 3, 4}));
    }
    EXPECT_THROW(chip.write(channel, blackhole().dram_channel_bytes - 3, written), std::out_of_range);
}

}  // namespace
}  // namespace tilesim::test
