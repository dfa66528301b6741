// Where Wormhole's cores, front end and control units differ. Expected values are from its ISA pages, or from the
// rows of published measurements that are named.
#include "isa/fields.h"
#include "models/tile/tensix_tile.h"
#include "tests/models/tile/bench.h"

namespace tilesim::test {
namespace {

constexpr Arch kArch = Arch::Wormhole;
constexpr uint32_t kConfig = 0xFFEF0000;
constexpr uint32_t kTdma = 0xFFB11000;

template <typename... Ops>
std::string pushed(const Ops&... ops) {
    return (fmt::format(".word {:#x}\n", std::rotl(ops.encode(kArch), 2)) + ...);
}

std::string put(uint32_t address, uint32_t value) { return fmt::format("put {}, {}\n", address, value); }
std::string put(ConfigField field, uint32_t value) { return put(kConfig + 4 * field.on(kArch).word, value); }
std::string show(uint32_t address) { return fmt::format("show {}\n", address); }

std::string mover_command(uint32_t from, uint32_t to, uint32_t words, uint32_t direction) {
    return put(kTdma, from / 16) + put(kTdma + 4, to / 16) + put(kTdma + 8, words) + put(kTdma + 12, direction) +
           put(kTdma + 16, 0x40);
}

// For each of `count` copies of the body in a loop.
double cycles_for(const std::string& body, unsigned count, Core core = Core::Trisc0) {
    constexpr unsigned kRounds = 32;
    const auto clocks = Bench(wormhole())
                            .run(core, fmt::format(R"(
        li a0, {}; li a1, 0x40000; sw a1, 0(a1); show 0xFFB121F0
        9: .rept {}; {}; .endr; addi a0, a0, -1; beqz a0, 8f; j 9b
        8: show 0xFFB121F0)",
                                                   kRounds, count, body));
    return (static_cast<double>(clocks.at(1) - clocks.at(0)) / kRounds - 3) / count;
}

class Wormhole : public testing::Test, public Bench {
protected:
    Wormhole() : Bench(wormhole()) {}
};

TEST(WormholeCore, TakesTheCyclesThatACardDid) {
    EXPECT_NEAR(cycles_for("mul a2, a3, a4", 64), 1.999, 0.1) << "S66";
    EXPECT_NEAR(cycles_for("lw a1, 0(a1)", 64), 7.992, 0.2) << "S67";
    EXPECT_NEAR(cycles_for("sw a1, 16(a1)", 64), 5.166, 0.4) << "S67";
    EXPECT_NEAR(cycles_for("beq a1, a1, 1f; 1:", 64), 3.026, 0.15) << "S68";
    EXPECT_NEAR(cycles_for("bne a1, a1, 1f; 1:", 64), 1.027, 0.08) << "S68";
}

TEST(WormholeCore, RemembersAFewBranches) { EXPECT_LT(cycles_for("j 1f; nop; 1:", 16), 1.3); }

TEST(WormholeCore, Trisc1HasAQuarterOfTheInstructionCache) {
    EXPECT_NEAR(cycles_for("nop", 256, Core::Trisc0), 1.0, 0.05);
    EXPECT_NEAR(cycles_for("nop", 256, Core::Trisc1), 1.42, 0.14) << "tt-sim's f_256";
}

TEST(WormholeCore, StopsAtWhatOnlyBlackholeHas) {
    for (const char* source : {"sh1add a0, a0, a0", "andn a0, a0, a0", "rori a0, a0, 1", "csrr a0, 0xb00",
                               "amoadd.w a0, a0, (s0)", "fadd.s f0, f0, f0"}) {
        Bench bench(wormhole());
        EXPECT_THAT(bench.run(Core::Trisc2, source), IsEmpty()) << source;
        EXPECT_THAT(bench.findings, ElementsAre(Rule::ForeignInstruction)) << source;
    }
    for (const uint32_t address : {0x16E000U, 0xFFB00800, 0xFFB14000, 0xFFBD8000, 0xFFC00000}) {
        Bench bench(wormhole());
        bench.run(Core::Trisc2, show(address));
        EXPECT_THAT(bench.findings, ElementsAre(Rule::UnmappedAccess)) << address;
    }
}

TEST_F(Wormhole, AThreadSkipsInstructionsOfBlackhole) {
    EXPECT_THAT(run(Core::Trisc1, pushed(op::Sfpgt{}, op::Resourcedecl{}, op::Streamwait{.block = 0x1ff, .target = 1},
                                         op::Sempost{.semaphores = 1}) +
                                      "fence; drain; show 0xFFE80020"),
                ElementsAre(1));
    EXPECT_THAT(findings, ElementsAreArray(std::vector(3, Rule::ForeignInstruction)));
}

// NCRISC calls code that BRISC had the mover copy, and which adds 5 three times.
TEST_F(Wormhole, NcriscRunsFromItsInstructionRam) {
    write(0x30000, assemble("li a1, 3; 1: addi a0, a0, 5; addi a1, a1, -1; bnez a1, 1b; ret; nop; nop; nop", 0));
    write(0x31000, assemble("li t0, 0xFFC00010; jalr t0; li t0, 0x32000; sw a0, 0(t0); j .", 0x31000));
    run(Core::Brisc, mover_command(0x30000, 0x40010, 2, 1) + put(cfg::NCRISC_RESET_PC_PC, 0x31000) +
                         put(cfg::NCRISC_RESET_PC_OVERRIDE_Reset_PC_Override_en, 1) + "idle 9\n" +
                         put(0xFFB121B0, 0x7000));
    EXPECT_THAT(read(0x32000, 1), ElementsAre(15));
    EXPECT_THAT(findings, IsEmpty());
}

TEST_F(Wormhole, CopyingOverRunningCodeIsAFinding) {
    write(0x30000, assemble("j .; nop; nop; nop", 0));
    load(Core::Ncrisc, mover_command(0x30000, 0x40000, 1, 1) + show(kTdma + 0x14) + "li t0, 0xFFC00000; jr t0");
    run(Core::Brisc, "idle 200\n" + mover_command(0x30000, 0x40000, 1, 1));
    EXPECT_THAT(findings, ElementsAre(Rule::InstructionRamInUse));
}

TEST_F(Wormhole, TheMoversQueueHoldsTwoSetsOfParameters) {
    const std::string copy = mover_command(0x30000, 0x40000, 256, 3);
    EXPECT_THAT(run(Core::Brisc, copy + copy + copy + show(kTdma + 0x14) + copy), ElementsAre(0x211));
    EXPECT_THAT(findings, ElementsAre(Rule::MoverQueueOverrun));
}

TEST_F(Wormhole, TdmaRegistersHoldThePackersScales) {
    EXPECT_THAT(run(Core::Ncrisc, put(kTdma + 0x3C, 0xF8040201) + put(kTdma + 0x38, 0x123) + show(kTdma + 0x13C) +
                                      show(kTdma + 0x38)),
                ElementsAre(0x40201, 0x12355));
}

TEST_F(Wormhole, AThreadsWordsFollowTheTwoStatesSixteenBytesApart) {
    const uint32_t own = kConfig + 4 * 2 * 188 + 16 * 57;
    EXPECT_THAT(run(Core::Trisc1,
                    pushed(op::Setc16{.index = 64 + 1, .value = 9}) + "drain\n" + show(own + 16) + show(own + 20)),
                ElementsAre(9, 0));
    EXPECT_THAT(findings, ElementsAre(Rule::ConfigIndexOutOfRange));
}

TEST_F(Wormhole, RdcfgHoldsItsThreadAndLosesATie) {
    const std::string reads = pushed(op::Semwait{.block = 0x1ff, .semaphores = 1, .conditions = 1},
                                     op::Rdcfg{.gpr = 1, .index = 8}, op::Nop{}) +
                              "drain; show 0xFFE00004";
    load(Core::Trisc0, reads);
    load(Core::Trisc1, reads);
    run(Core::Trisc2, put(kConfig + 4 * 8, 7) + "idle 50; put 0xFFE80020, 0");
    EXPECT_THAT(results(Core::Trisc0), ElementsAre(7));
    EXPECT_THAT(results(Core::Trisc1), ElementsAre(0));
    EXPECT_THAT(findings, ElementsAre(Rule::RdcfgDropped));
    EXPECT_EQ(issued.back().cycle - issued.at(issued.size() - 3).cycle, 2);
}

TEST(WormholeGate, ConditionsTenAndElevenAreTheMatrixUnitsBanks) {
    for (unsigned bit = 0; bit < 15; ++bit) {
        Bench bench(wormhole());
        const auto wait = op::Stallwait{.block = 0x1ff, .conditions = 1U << bit};
        EXPECT_EQ(bench.run(Core::Trisc1, pushed(wait, op::Nop{}) + "drain; out zero").empty(), bit == 10 || bit == 11)
            << bit;
    }
}

TEST_F(Wormhole, ASemwaitReplacesAWaitThatDoesNotBlockIt) {
    const op::Semwait for_ever{.block = 0x40, .semaphores = 1, .conditions = 1};
    const op::Semwait met{.block = 0x40, .semaphores = 2, .conditions = 1};
    EXPECT_THAT(
        run(Core::Trisc1, pushed(op::Sempost{.semaphores = 2}, for_ever, met, op::Setrwc{}) + "drain; out zero"),
        ElementsAre(0));
    EXPECT_THAT(findings, ElementsAre(Rule::WaitForgotten));
}

TEST(WormholeCore, ALoadMustNotOverlapTtsync) {
    for (const auto& [between, is_safe] : {std::pair{"nop", false}, {"andi a1, a1, 0", true}, {"idle 7", true}}) {
        Bench bench(wormhole());
        bench.run(Core::Trisc0, fmt::format("li a0, 0xFFE80000; lw a1, 4(a0); {}; lw a2, 32(a0)", between));
        EXPECT_EQ(bench.findings, std::vector(is_safe ? 0 : 1, Rule::LoadDuringTtsync)) << between;
    }
}

// Modifier 1 steps Dst by 1 and flips the set; modifier 5 steps it by 16.
TEST_F(Wormhole, ACounterOrASettingGivesAddressModifiersTheirThirdBit) {
    const auto set = [](ThreadField field, uint32_t value) {
        return pushed(op::Setc16{.index = field.on(kArch).word, .value = value});
    };
    const std::string step = pushed(op::Zeroacc{.addr_mod = 1});
    load(Core::Trisc1, set(cfg::ADDR_MOD_DST_SEC_DestIncr[1], 1) + set(cfg::ADDR_MOD_DST_SEC_DestIncr[5], 16) +
                           set(cfg::ADDR_MOD_SET_Base, 1) + step + set(cfg::ADDR_MOD_SET_Base, 0) +
                           set(cfg::ADDR_MOD_BIAS_SEC_BiasIncr[1], 1) + step + step + step);
    run();
    EXPECT_EQ(chip.worker_tile().state.rwc[1].dst.value, 16 + 1 + 16 + 16);
}

}  // namespace
}  // namespace tilesim::test
