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

constexpr int kPollPeriod = 10;

// Each runs twice, so that its second time owes nothing to the instruction cache.
std::vector<double> last_of_two(const std::vector<std::string>& transfers) {
    std::vector<double> cycles;
    cycles.reserve(transfers.size());
    for (const std::string& each : transfers) {
        cycles.push_back(Bench().run(Core::Brisc, "li s1, 2\n2:" + each + "addi s1, s1, -1; bnez s1, 2b").at(1));
    }
    return cycles;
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
    const auto cycles = last_of_two({transfer(kRead, {{2, 2}, 0}, l1, 64), transfer(kRead, {{2, 3}, 0}, l1, 64),
                                     transfer(kRead, {{2, 2}, 0}, l1, 16384)});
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
    EXPECT_THROW(Bench().run(Core::Brisc, transfer(kRead, {{8, 2}, 0}, {kWorker, 0}, 64)), Unmodelled);
    EXPECT_THROW(Bench().run(Core::Brisc, transfer(kRead, {{2, 2}, 0xFFB121F0}, {kWorker, 0}, 4)), Unmodelled);
}

TEST(Noc, EachOtherWorkerHasItsOwnL1) {
    Bench bench;
    bench.write(0x40010, {1, 2, 3, 4});
    bench.run(Core::Brisc, transfer(kAcknowledgedWrite, {kWorker, 0x40010}, {{16, 11}, 0x17fff0}, 16) +
                               transfer(kRead, {{16, 11}, 0x17fff0}, {kWorker, 0x50000}, 8) +
                               transfer(kRead, {{16, 10}, 0x17fff0}, {kWorker, 0x40010}, 4));
    EXPECT_THAT(bench.read(0x50000, 3), ElementsAre(1, 2, 0));
    EXPECT_THAT(bench.read(0x40010, 2), ElementsAre(0, 2));
    EXPECT_THAT(bench.findings, IsEmpty());
}

TEST(Noc, AnInitiatorIsBusyUntilTheEarlierPacketHasLeft) {
    const auto cycles = Bench().run(Core::Brisc, transfer(kAcknowledgedWrite, {kWorker, 0}, {{2, 2}, 0}, 16384) + R"(
        li a0, 0xFFB20040; li a1, 1; sw a1, 0(a0); 1: lw a2, 0(a0); bnez a2, 1b
        csrr a3, mcycle; sw a1, 0(a0); fence; 1: lw a2, 0(a0); bnez a2, 1b; csrr a4, mcycle; sub a4, a4, a3; out a4)");
    EXPECT_NEAR(cycles.at(1), 16384 / 61.0, 3 * kPollPeriod);
}

TEST(Dram, ARefreshHoldsBackAboutOneLoneReadInTwenty) {
    constexpr int kReads = 600;
    std::vector<uint32_t> cycles =
        Bench().run(Core::Brisc, fmt::format(R"(
        li s1, {}
        2: {}
        li a0, 0x9E3779B1; mul a0, a0, s1; mul a0, a0, s1; srli a0, a0, 22; 3: addi a0, a0, -1; bgez a0, 3b
        addi s1, s1, -1; bnez s1, 2b)",
                                             kReads, transfer(kRead, {{0, 0}, 0}, {kWorker, 0x40000}, 64)));
    std::ranges::sort(cycles);
    const uint32_t usual = cycles.at(kReads / 2);
    EXPECT_NEAR(std::ranges::count_if(cycles, [&](uint32_t each) { return each > usual + kPollPeriod; }), 30, 15);
    EXPECT_NEAR(cycles.back() - usual, 145, 2 * kPollPeriod);
}

}  // namespace
}  // namespace tilesim::test
