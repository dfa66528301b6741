#include <numeric>

#include "models/events/unmodelled.h"
#include "tests/models/tile/bench.h"

namespace tilesim::test {
namespace {

constexpr uint32_t kRead = 0;
constexpr uint32_t kAcknowledgedWrite = 0x12;
constexpr Coordinate kWorker{1, 2};

struct Place {
    Coordinate tile;
    uint32_t address;
};

// Makes one request, waits for it, and gives the cycles that it took.
std::string transfer(uint32_t control, Place from, Place to, uint32_t bytes, uint32_t noc = 0xFFB20000) {
    return fmt::format(R"(
        put {0}, {1}; put {0}+8, {2}; put {0}+12, {3}; put {0}+20, {4}; put {0}+28, {5}; put {0}+32, {6}
        li a0, {7}; lw a1, 0(a0); csrr a3, mcycle; put {0}+64, 1
        1: lw a2, 0(a0); beq a1, a2, 1b; csrr a4, mcycle; sub a4, a4, a3; out a4
    )",
                       noc, from.address, from.tile.x | from.tile.y << 6, to.address, to.tile.x | to.tile.y << 6,
                       control, bytes, noc + (control == kRead ? 0x208 : 0x204));
}

TEST(Noc, MovesDataThroughDramOnBothNocs) {
    std::vector<uint32_t> data(512);
    std::iota(data.begin(), data.end(), 7);
    Bench bench;
    bench.write(0x1000, data, {0, 0});
    // On NoC 1 the worker is at (15, 9), and DRAM (9, 0) at (7, 11).
    bench.run(Core::Ncrisc,
              transfer(kRead, {{0, 11}, 0x1000}, {kWorker, 0x40000}, 2048) +
                  transfer(kAcknowledgedWrite, {{15, 9}, 0x40000}, {{7, 11}, 0xF0000000}, 2048, 0xFFB30000));
    EXPECT_EQ(bench.read(0xF0000000, 512, {9, 0}), data);
    EXPECT_THAT(bench.read(0xF0000000, 1, {0, 0}), ElementsAre(0));
    EXPECT_THAT(bench.findings, IsEmpty());
}

TEST(Noc, TakesNineCyclesAHopAndOneFor64Bytes) {
    const Place l1{kWorker, 0x40000};
    const auto cycles =
        Bench().run(Core::Ncrisc, transfer(kRead, {{0, 2}, 0}, l1, 64) + transfer(kRead, {{0, 0}, 0}, l1, 64) +
                                      transfer(kRead, {{0, 2}, 0}, l1, 16384));
    constexpr int kPollPeriod = 8;
    EXPECT_NEAR(cycles.at(1) - cycles.at(0), 12 * 9, kPollPeriod);
    EXPECT_NEAR(cycles.at(2) - cycles.at(0), 255, kPollPeriod);
}

TEST(Noc, BadRequestsAreFindings) {
    const std::pair<std::string, Rule> cases[] = {
        {transfer(kRead, {{0, 0}, 16}, {kWorker, 0x40000}, 64), Rule::NocMisaligned},
        {transfer(kRead, {{0, 0}, 0}, {kWorker, 0x17ffc0}, 128), Rule::NocBadRequest},
        {transfer(kAcknowledgedWrite, {kWorker, 0}, {{0, 0}, 0xFF000000}, 64), Rule::NocBadRequest},
    };
    for (const auto& [source, rule] : cases) {
        Bench bench;
        EXPECT_EQ(bench.run(Core::Brisc, source).size(), 1);
        EXPECT_THAT(bench.findings, ElementsAre(rule));
    }
    EXPECT_THROW(Bench().run(Core::Brisc, transfer(kRead, {{2, 2}, 0}, {kWorker, 0}, 64)), Unmodelled);
}

TEST(Mailboxes, CarryWordsInOrderAndBlockAtBothEnds) {
    Bench bench;
    bench.load(Core::Brisc,
               ".irp value, 1, 2, 3, 4, 5; put 0xFFEC2000, \\value; .endr\n"
               ".rept 8; put 0xFFEC2000, 0; .endr; csrr a0, mcycle; out a0");
    EXPECT_THAT(bench.run(Core::Trisc1,
                          "idle 300; .rept 5; show 0xFFEC0000; .endr\n"
                          ".rept 8; lw t6, 0(t5); .endr; show 0xFFEC0004"),
                ElementsAre(1, 2, 3, 4, 5, 0));
    EXPECT_THAT(bench.results(Core::Brisc), ElementsAre(testing::Gt(300)));
    bench.run(Core::Trisc2, "show 0xFFEC1000");
    EXPECT_THAT(bench.waits(), HasSubstr("trisc2 waits for its mailbox with trisc0"));
}

TEST(SoftReset, RestartsACoreAtItsOverrideAddressWithCleanRam) {
    Bench bench;
    bench.write(0x30000, assemble("li a0, 0xFFB00000; lw a1, 0(a0); addi a1, a1, 1; sw a1, 0(a0); j .", 0x30000));
    const std::string pulse = "put 0xFFB121B0, 0x45000; idle 50; show 0xFFB1A000; put 0xFFB121B0, 0x47000\n";
    EXPECT_THAT(bench.run(Core::Brisc, "put 0xFFB1222C, 0x30000; put 0xFFB12234, 2\n" + pulse + pulse),
                ElementsAre(1, 1));
    EXPECT_EQ(bench.waits(), "brisc jumps to itself for ever\n");
}

TEST(Chip, StopsInTheCycleOfAWatchedWrite) {
    Bench bench;
    bench.load(Core::Brisc,
               "idle 500; li a0, 0xFFB121F0; li a1, 0x40000; lw a2, 0(a0); sw a2, 0(a1); 1: addi a3, a3, 1; j 1b");
    bench.start();
    bench.chip.stop_on_write(0x40000);
    EXPECT_TRUE(bench.chip.run(100'000));
    EXPECT_EQ(bench.chip.now(), bench.read(0x40000, 1).at(0) + 7 + 1) << "the load's latency, then the store's cycle";
}

TEST(Chip, RefusesHostAccessesToNowhere) {
    Bench bench;
    EXPECT_THROW(bench.read(0x17fffc, 2), std::out_of_range);
    EXPECT_THROW(bench.read(0xFFEF0000, 1), std::out_of_range);
    EXPECT_THROW(bench.read(0, 1, {40, 2}), std::out_of_range);
}

}  // namespace
}  // namespace tilesim::test
