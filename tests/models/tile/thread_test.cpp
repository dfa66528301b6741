#include <random>

#include "models/events/unmodelled.h"
#include "tests/models/tile/bench.h"

namespace tilesim::test {
namespace {

constexpr uint32_t kNop = op::Nop{}.encode();
constexpr uint32_t kBlockSync = 2;
constexpr uint32_t kBlockAll = 0x1ff;

// Harmless instructions that can be told apart.
op::Setadc marker(uint32_t number) { return {.value = number}; }

std::vector<uint32_t> markers(std::initializer_list<uint32_t> numbers) {
    std::vector<uint32_t> words;
    for (const uint32_t number : numbers) {
        words.push_back(marker(number).encode());
    }
    return words;
}

// Two counts or flags, then seven markers, with 0 for NOP.
std::string program_mop(const std::array<uint32_t, 9>& registers) {
    std::string source;
    for (unsigned i = 0; i < registers.size(); ++i) {
        const uint32_t instruction = registers[i] == 0 ? kNop : marker(registers[i]).encode();
        source += fmt::format("put {}, {}\n", 0xFFB80000 + 4 * i, i < 2 ? registers[i] : instruction);
    }
    return source;
}

std::vector<uint32_t> issued_by(const std::string& source) {
    Bench bench;
    bench.run(Core::Trisc1, source);
    EXPECT_THAT(bench.findings, IsEmpty());
    return bench.issued_words();
}

std::vector<Cycle> gaps_in(const std::string& source) {
    Bench bench;
    bench.run(Core::Trisc1, source);
    return bench.gaps();
}

TEST(Mop, NestedLoopsReplaceEachLastInstruction) {
    const std::string mop = tensix(op::Mop{.template_number = 1});
    EXPECT_EQ(issued_by(program_mop({2, 2, 1, 2, 3, 4, 5, 6, 7}) + mop),
              markers({1, 4, 5, 4, 7, 2, 3, 1, 4, 5, 4, 6, 2, 3}));
    EXPECT_EQ(issued_by(program_mop({1, 3, 0, 0, 3, 4, 0, 6, 7}) + mop), markers({4, 4, 6}));
    EXPECT_EQ(issued_by(program_mop({1, 0, 0, 2, 0, 4, 0, 6, 7}) + mop).size(), 129) << "the documented bug";
}

TEST(Mop, MaskedRoundsChooseBetweenTwoSequences) {
    EXPECT_EQ(issued_by(program_mop({0, 3, 1, 2, 3, 4, 5, 6, 7}) + tensix(op::Mop{.count = 2, .mask_low = 2})),
              markers({2, 3, 4, 5, 1, 6, 7, 2, 3, 4, 5, 1}));
    const auto words =
        issued_by(program_mop({0, 0, 1, 2, 3, 4, 5, 6, 7}) + tensix(op::MopCfg{.mask_high = 2}, op::Mop{.count = 17}));
    EXPECT_EQ(std::vector(words.begin() + 15, words.end()), markers({2, 2, 6}));
}

TEST(Mop, IssuesOneACycleWithABubbleBeforeAPlainInstruction) {
    const op::Mop mop{.template_number = 1};
    EXPECT_THAT(gaps_in(program_mop({1, 2, 0, 0, 0, 4, 0, 6, 7}) + tensix(mop, mop, marker(9))),
                ElementsAre(1, 1, 1, 2));
}

TEST(Mop, ReprogrammingWithoutWaitingChangesAQueuedMop) {
    const op::Mop mop{.template_number = 1};
    const std::string two_mops = program_mop({1, 100, 0, 0, 0, 4, 0, 6, 7}) + tensix(mop, mop);
    const std::string shorten = "put 0xFFB80004, 1\n";
    EXPECT_EQ(issued_by(two_mops + shorten).size(), 101);
    EXPECT_EQ(issued_by(two_mops + "show 0xFFE80008\n" + shorten).size(), 200);
}

TEST(Replay, RecordsWithOrWithoutExecutingAndWrapsRound) {
    EXPECT_EQ(issued_by(tensix(op::Replay{.first = 31, .count = 2, .load = 1}, marker(1), marker(2),
                               op::Replay{.first = 1, .count = 1, .execute = 1, .load = 1}, marker(3), marker(4),
                               op::Replay{.first = 31, .count = 3})),
              markers({3, 4, 1, 2, 3}));
}

TEST(Thread, MisuseOfTheExpandersIsAFinding) {
    const std::pair<std::string, Rule> cases[] = {
        {program_mop({0, 1, 0, 0, 0, 4, 0, 6, 7}) + tensix(op::Mop{.template_number = 1}), Rule::EmptyMop},
        {tensix(op::Replay{.count = 1, .execute = 1, .load = 1}, op::Replay{.count = 1}),
         Rule::ExpanderInstructionAtGate},
        {"put 0xFFE40000, 0x07000000\n", Rule::IllegalInstruction},
        {tensix(op::Setc16{.index = 200}), Rule::ConfigIndexOutOfRange},
        {tensix(op::Wrcfg{.index = 2000}), Rule::ConfigIndexOutOfRange},
        {tensix(op::Cmpdmareg{.operation = 7}), Rule::UndefinedOperand},
        {tensix(op::Semget{.semaphores = 1}), Rule::SemaphoreSaturated},
    };
    for (const auto& [source, rule] : cases) {
        Bench bench;
        EXPECT_THAT(bench.run(Core::Trisc1, source + "drain; out zero"), ElementsAre(0)) << source;
        EXPECT_THAT(bench.findings, ElementsAre(rule)) << source;
    }
}

TEST(Thread, AnUnmodelledInstructionIsNamed) {
    EXPECT_THAT([] { Bench().run(Core::Trisc1, tensix(op::Rstdma{})); },
                testing::ThrowsMessage<Unmodelled>(HasSubstr("RSTDMA")));
}

TEST(Thread, AFullFifoStallsItsCoreUntilTheThreadMovesOn) {
    const auto pushes = [](int count) {
        return tensix(op::Semwait{.block = kBlockAll, .semaphores = 1, .conditions = 1}) +
               fmt::format(".rept {}\n{}.endr\nout zero", count, tensix(op::Nop{}));
    };
    EXPECT_THAT(Bench().run(Core::Trisc0, pushes(33)), ElementsAre(0));
    {
        Bench bench;
        EXPECT_THAT(bench.run(Core::Trisc0, pushes(34)), IsEmpty());
        EXPECT_EQ(bench.waits(),
                  "trisc0 waits for room in the Tensix instruction FIFO\n"
                  "unpack thread waits at NOP for semaphore 0, which holds 0 of at most 0\n");
    }
    Bench bench;
    bench.load(Core::Trisc2, "idle 200; put 0xFFE80020, 0");
    EXPECT_THAT(bench.run(Core::Trisc0, pushes(100)), ElementsAre(0));
    EXPECT_EQ(bench.issued.size(), 101);
}

TEST(WaitGate, BlocksOnlyTheChosenKindAndForAtLeastOneCycle) {
    const op::Stallwait wait{.block = kBlockSync, .conditions = 1};
    EXPECT_THAT(gaps_in(tensix(wait, op::Sempost{})), ElementsAre(2));
    EXPECT_THAT(gaps_in(tensix(wait, marker(1))), ElementsAre(1));
    const op::Semwait never{.block = kBlockSync, .semaphores = 4, .conditions = 1};
    EXPECT_THAT(issued_by(tensix(never, marker(1), op::Sempost{}, marker(2))),
                ElementsAre(never.encode(), marker(1).encode()));
}

TEST(WaitGate, ForgetsAWaitOnceItsConditionHasHeld) {
    Bench bench;
    bench.load(Core::Trisc2, "idle 20; put 0xFFE80020, 0; idle 20; put 0xFFE80020, 1");
    bench.run(Core::Trisc1, tensix(op::Semwait{.block = kBlockAll, .semaphores = 1, .conditions = 1}) + "idle 100\n" +
                                tensix(marker(1)));
    EXPECT_EQ(bench.issued.size(), 2);
}

TEST(Sync, AProducerNeverGetsAheadOfTheSemaphoresMaximum) {
    std::mt19937 random(4);
    const auto rounds = [&random](uint32_t condition, const std::string& step) {
        std::string source;
        for (int i = 0; i < 40; ++i) {
            source += fmt::format("idle {}\n", random() % 30) +
                      tensix(op::Semwait{.block = kBlockSync, .semaphores = 2, .conditions = condition}) + step;
        }
        return source;
    };
    Bench bench;
    bench.load(Core::Trisc2, rounds(1, tensix(op::Semget{.semaphores = 2})));
    bench.run(Core::Trisc1,
              tensix(op::Seminit{.maximum = 2, .semaphores = 2}) + rounds(2, tensix(op::Sempost{.semaphores = 2})));
    int lead = 0;
    for (const Issue& issue : bench.issued) {
        lead += (opcode_of(issue.word) == Opcode::Sempost ? 1 : 0) - (opcode_of(issue.word) == Opcode::Semget ? 1 : 0);
        ASSERT_TRUE(lead >= 0 && lead <= 2);
    }
    EXPECT_EQ(bench.issued.size(), 161);
    EXPECT_TRUE(std::ranges::is_sorted(bench.issued, {}, &Issue::cycle));
}

TEST(Sync, AReleasedMutexGoesToTheNextThreadRound) {
    const std::string hold = tensix(op::Atgetm{}) + "idle 60\n" + tensix(op::Atrelm{});
    Bench bench;
    bench.load(Core::Trisc0, "idle 10\n" + hold);
    bench.load(Core::Trisc2, "idle 20\n" + hold);
    bench.run(Core::Trisc1, hold);
    std::vector<uint32_t> threads;
    std::ranges::transform(bench.issued, std::back_inserter(threads), &Issue::thread);
    EXPECT_THAT(threads, ElementsAre(1, 1, 2, 2, 0, 0));
}

TEST(Scalar, CalculatesOnTheThreadsOwnRegisters) {
    std::string source =
        set_gpr(1, 0x80010007) + set_gpr(2, 0xc0000023) +
        tensix(op::Adddmareg{0, 8, 2, 1}, op::Subdmareg{1, 9, 8, 1}, op::Muldmareg{0, 10, 2, 1},
               op::Bitwopdmareg{0, 2, 11, 2, 1}, op::Shiftdmareg{0, 1, 12, 2, 1}, op::Cmpdmareg{0, 1, 13, 2, 1},
               op::Storereg{1, 0x48020 / 4}, op::Loadreg{14, 0x48020 / 4});
    source += "drain\n.irp gpr, 8, 9, 10, 11, 12, 13, 14; show 0xFFE00000+4*\\gpr; .endr";
    Bench bench;
    bench.load(Core::Brisc, "idle 200; show 0xFFE00004; show 0xFFE00204");
    EXPECT_THAT(bench.run(Core::Trisc2, source),
                ElementsAre(0x4001002a, 0x8000ffff, 245, 0x40010024, 0x10002000, 1, 0x80010007));
    EXPECT_THAT(bench.results(Core::Brisc), ElementsAre(0, 0x80010007));
}

TEST(Scalar, MovesGprsToThconWords) {
    const std::string source =
        set_gpr(4, 0x11223344) + set_gpr(7, 0x55) +
        tensix(op::Reg2flop{.size = 1, .index = 22, .gpr = 4}, op::Reg2flop{.size = 0, .index = 13, .gpr = 5}) +
        "drain\n.irp word, 86, 87, 76, 79; show 0xFFEF0000+4*\\word; .endr";
    EXPECT_THAT(Bench().run(Core::Trisc0, source), ElementsAre(0x11223344, 0, 0x11223344, 0x55));
}

TEST(Scalar, TakesItsDocumentedCycles) {
    EXPECT_THAT(gaps_in(tensix(op::Setdmareg{}, op::Adddmareg{0, 0, 1, 2}, op::Adddmareg{0, 0, 1, 4},
                               op::Adddmareg{1, 0, 1, 4}, op::Dmanop{}, op::Nop{})),
                ElementsAre(1, 3, 4, 3, 1));
}

TEST(Config, InstructionsAndCoresSeeTheSelectedState) {
    const std::string source =
        set_gpr(4, 0x11223344) + set_gpr(7, 0x55) + "put 0xFFEF0000+4*209, 0x3\n" +
        tensix(op::Wrcfg{.gpr = 5, .wide = 1, .index = 13}, op::Rmwcib2{.mask = 0x0f, .value = 0xab, .index = 12},
               op::Cfgshiftmask{.keep_masked_bits = 1, .operation = 3, .mask_width = 31, .rotation = 24, .index = 15},
               op::Rdcfg{.gpr = 9, .index = 15}, op::Setc16{.index = 0, .value = 1}, op::Wrcfg{.gpr = 7, .index = 12}) +
        "drain; show 0xFFEF0000+4*12; show 0xFFE00000+4*9; show 0xFFEF0000+4*(224+12); show 0xFFEF0000+4*(224+209)\n"
        "show 0xFFEF0000+4*(3*224+68); put 0xFFEF0000+4*4, 1; show 0xFFEF0000+4*12";
    EXPECT_THAT(Bench().run(Core::Trisc1, source), ElementsAre(0x112b3344, 0x355, 0x55, 3, 1, 0));
}

TEST(Config, AWrcfgLandsAfterTheNextInstructionHasIssued) {
    Bench bench;
    bench.run(Core::Trisc1, tensix(op::Wrcfg{.index = 12}, op::Wrcfg{.index = 13}, op::Rmwcib0{.index = 14}));
    EXPECT_THAT(bench.gaps(), ElementsAre(1, 2));
    const Cycle first = bench.issued.at(0).cycle;
    EXPECT_THAT(bench.config_write_cycles, ElementsAre(first + 2, first + 3, first + 3));
}

}  // namespace
}  // namespace tilesim::test
