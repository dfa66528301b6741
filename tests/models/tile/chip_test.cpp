#include "tests/models/tile/bench.h"

namespace tilesim::test {
namespace {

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

TEST(Chip, TimeEndsWithACoreThatRanAloneIntoAPoll) {
    Bench bench;
    bench.run(Core::Brisc,
              "li a0, 5000; 1: addi a0, a0, -1; bnez a0, 1b; li a0, 0x40000; 2: lw a1, 0(a0); beqz a1, 2b");
    EXPECT_THAT(bench.chip.now(), testing::AllOf(testing::Gt(10'000), testing::Lt(10'200)));
}

TEST(Chip, TimeEndsWithAThreadThatOutlastsItsCore) {
    Bench bench;
    bench.run(Core::Trisc0, ".rept 20\n" + tensix(op::Adddmareg{}) + ".endr");
    ASSERT_EQ(bench.issued.size(), 20);
    EXPECT_GT(bench.chip.now(), bench.issued.back().cycle);
}

TEST(Chip, RefusesHostAccessesToNowhere) {
    Bench bench;
    EXPECT_THROW(bench.read(0x17fffc, 2), std::out_of_range);
    EXPECT_THROW(bench.read(0xFFEF0000, 1), std::out_of_range);
    EXPECT_THROW(bench.read(0, 1, {40, 2}), std::out_of_range);
}

}  // namespace
}  // namespace tilesim::test
