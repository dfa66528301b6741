// The cores' caches, stores and events.
#include <map>
#include <random>

#include "models/events/core_events.h"
#include "tests/models/tile/bench.h"

namespace tilesim::test {
namespace {

// The cycles that a later pass through `body` takes.
uint32_t warm_cycles(const std::string& setup, const std::string& body, Core core = Core::Trisc1) {
    const auto twice = [](const std::string& code) {
        return "li t0, 3; .balign 16; 1: mv t3, t2; csrr t2, mcycle\n" + code +
               "\naddi t0, t0, -1; beqz t0, 9f; j 1b; 9: sub t3, t2, t3; out t3\n";
    };
    const std::vector<uint32_t> cycles = Bench(blackhole()).run(core, setup + "\n" + twice(body) + twice(""));
    return cycles.at(0) - cycles.at(1);
}

std::string cfg0_bit(unsigned bit) { return fmt::format("li a0, {}; csrs 0x7c0, a0\n", 1U << bit); }

TEST(CoreTiming, CodeThatOutgrowsTheCacheTakesFiveCyclesALine) {
    EXPECT_EQ(warm_cycles("", "idle 1000"), 1000);
    EXPECT_NEAR(warm_cycles("", "idle 2000"), 2500, 5);
    EXPECT_NEAR(warm_cycles(cfg0_bit(2), "idle 2000"), 2000 + 500 * 8, 20) << "without the prefetcher";
}

TEST(CoreTiming, ChickenBitsTakeEffect) {
    const std::string load = "li a0, 0x40000; lw a1, 0(a0); mv a2, a1";
    EXPECT_EQ(warm_cycles("", load), 1 + 2 + 1);
    EXPECT_EQ(warm_cycles(cfg0_bit(3), load), 1 + 8 + 1);

    const std::string jump = "nop; j 2f; nop; 2: nop";
    EXPECT_EQ(warm_cycles("", jump), 3);
    EXPECT_EQ(warm_cycles(cfg0_bit(1), jump), 3 + 4);

    EXPECT_EQ(warm_cycles("", "csrr a1, 0x7c3"), 4);
    EXPECT_EQ(warm_cycles(cfg0_bit(10), "csrr a1, 0x7c3"), 1);

    const std::string stores = "li a0, 0x40000; .rept 100; sw a0, 0(a0); .endr";
    EXPECT_NEAR(warm_cycles("", stores), 100, 2);
    EXPECT_GE(warm_cycles(cfg0_bit(12), stores), 500);
}

TEST(CoreTiming, ATriscFusesPushesUnlessToldNotTo) {
    const std::string pushes = "nop; nop\n" + tensix(op::Nop{}, op::Nop{}, op::Nop{}, op::Nop{}) + "idle 10";
    EXPECT_EQ(warm_cycles("", pushes), 2 + 1 + 10);
    EXPECT_EQ(warm_cycles(cfg0_bit(18), pushes), 2 + 4 + 10);
    EXPECT_EQ(warm_cycles("", pushes, Core::Brisc), 2 + 4 + 10);
}

// A core waits for room for several in-line pushes at once, but for each store alone.
TEST(CoreTiming, InLinePushesMeetAFullFifoAsStoresDo) {
    const op::Adddmareg slow{};
    for (int count = 30; count < 90; count += 7) {
        const auto run = [&](const std::string& push) {
            Bench bench;
            const std::string setup = cfg0_bit(18) + fmt::format("li a0, 0xFFE40000; li a1, {}\n", slow.encode());
            const auto end = bench.run(
                Core::Trisc1, fmt::format("{}.rept {}\n{}\n.endr; csrr a0, mcycle; out a0", setup, count, push));
            return std::pair(end.at(0), bench.gaps());
        };
        EXPECT_EQ(run(tensix(slow)), run("sw a1, 0(a0)")) << count;
    }
}

constexpr uint32_t kScratchWord = 209;

// Records when the store to the scratch word lands, and when thread 0's SEMPOST issues.
struct Race : Bench {
    Race(const std::string& between, bool contended) {
        if (contended) {
            load(Core::Trisc2, "li a0, 20; 1: .rept 16\n" + tensix(op::Wrcfg{.index = kScratchWord + 1}) +
                                   ".endr; addi a0, a0, -1; bnez a0, 1b");
        }
        run(Core::Trisc0, fmt::format("idle 100; put {}, 7\n", 0xFFEF0000 + 4 * kScratchWord) + between +
                              tensix(op::Sempost{.semaphores = 1}));
    }

    using Bench::on;
    void on(const ConfigWritten& event) override { landed = event.cause.issue == nullptr ? event.cycle : landed; }
    bool store_wins() const {
        return landed < std::ranges::find(issued, op::Sempost{.semaphores = 1}.encode(), &Issue::word)->cycle;
    }

    Cycle landed = kNever;
};

TEST(CoreStores, WrcfgCanDelayAStorePastALaterPushUnlessStallwaitOrdersThem) {
    constexpr uint32_t kBlockSync = 2, kCoreAccesses = 1 << 10;
    EXPECT_TRUE(Race("", false).store_wins());
    EXPECT_FALSE(Race("", true).store_wins());
    EXPECT_TRUE(Race(tensix(op::Stallwait{.block = kBlockSync, .conditions = kCoreAccesses}), true).store_wins());
    EXPECT_TRUE(Race("lw t6, 0(t5); mv t6, t6\n", true).store_wins()) << "reading it back";
}

TEST(CoreStores, AMailboxWordOvertakesAPostThatTheSyncUnitDelays) {
    const auto value_seen_by_reader = [](bool contended) {
        Bench bench;
        if (contended) {
            bench.load(Core::Trisc2, "li a0, 20; 1: .rept 16\n" + tensix(op::Semget{.semaphores = 2}) +
                                         ".endr; addi a0, a0, -1; bnez a0, 1b");
        }
        bench.load(Core::Trisc0, "idle 100; put 0xFFE80020, 0; put 0xFFEC2000, 1");
        return bench.run(Core::Trisc1, "show 0xFFEC1000; show 0xFFE80020").at(1);
    };
    EXPECT_EQ(value_seen_by_reader(false), 1);
    EXPECT_EQ(value_seen_by_reader(true), 0);
}

TEST(CoreStores, AFullMailboxHoldsUpItsOwnStoresAndNoOthers) {
    Bench bench;
    EXPECT_THAT(bench.run(Core::Brisc, ".rept 5; put 0xFFEC2000, 1; .endr; put 0xFFB48020, 9; show 0xFFB48020"),
                ElementsAre(9));
    EXPECT_THAT(bench.waits(), HasSubstr("brisc waits for its mailbox with trisc1"));
}

// Checks that each core's events follow one another without gap or overlap.
struct Ledger : Observer {
    Interests interests() const override { return interest::kTile | interest::kCores; }
    void on(const CoreExecuted& event) override {
        Cycle& next = told_until[event.origin.core];
        const bool is_fused = event.cycle + 1 == next && executed_last[event.origin.core];
        EXPECT_TRUE(event.cycle == next || is_fused) << event.cycle << " follows " << next;
        next = event.cycle + 1;
        executed_last[event.origin.core] = true;
    }
    void on(const CoreStalled& event) override {
        EXPECT_EQ(event.from, std::exchange(told_until[event.origin.core], event.until));
        EXPECT_LT(event.from, event.until);
        executed_last[event.origin.core] = false;
        ++reasons[event.reason];
    }

    std::map<Core, Cycle> told_until;
    std::map<Core, bool> executed_last;
    std::map<CoreStall, unsigned> reasons;
};

std::string random_program(std::mt19937& random) {
    const std::vector<std::string> pieces = {
        "mul a1, a1, a1",
        "li a2, 3; divu a2, s0, a2",
        "lw a1, 0(s1); add a2, a2, a1",
        "sw a1, 0(s1); sw a1, 16(s1); sb a1, 32(s1); sw a1, 48(s1); sw a1, 64(s1)",
        "sw a1, 4(sp); lw a1, 4(sp)",
        "amoadd.w a1, a2, (s1)",
        "fence",
        "csrr a1, mcycle",
        "andi a3, s2, 1; beqz a3, 2f; nop; 2:",
        "fadd.s f0, f0, f0; fadd.s f0, f0, f0",
        "put 0xFFEF0344, 1",
        "put 0xFFB48020, 1; lw a1, 0(t5)",
        "drain",
        ".rept 50\n" + tensix(op::Adddmareg{}) + ".endr",
    };
    std::string source = cfg0_bit(random() % 2 == 0 ? 18 : 3) + "li sp, 0xFFB00000; li s1, 0x40000; li s2, 5\n1:";
    for (int i = 0; i < 25; ++i) {
        source += pieces[random() % pieces.size()] + "\n";
    }
    return source + "addi s2, s2, -1; bnez s2, 1b; csrr a0, mcycle; out a0\n";
}

TEST(CoreEvents, GiveEveryCycleOnceAndChangeNothing) {
    std::mt19937 random(11);
    for (int round = 0; round < 3; ++round) {
        const std::string unpack = random_program(random) + "put 0xFFB49020, 1";
        const std::string math = random_program(random);
        Cycle end = 0;
        const auto run = [&](Observer* observer) {
            Bench bench(blackhole());
            if (observer != nullptr) {
                bench.chip.attach(*observer);
            }
            bench.load(Core::Trisc0, unpack);
            bench.load(Core::Trisc1, math);
            bench.load(Core::Brisc, "li a0, 0xFFB49020; 1: lw a1, 0(a0); beqz a1, 1b; csrr a0, mcycle; out a0");
            bench.start();
            while (bench.chip.run(observer != nullptr ? 37 : 1'000'000)) {
            }
            end = bench.chip.now();
            return std::vector{bench.results(Core::Trisc0), bench.results(Core::Trisc1), bench.results(Core::Brisc)};
        };
        Ledger ledger;
        const auto unobserved = run(nullptr);
        EXPECT_THAT(unobserved, testing::Each(testing::SizeIs(1)));
        EXPECT_EQ(run(&ledger), unobserved);
        ASSERT_EQ(ledger.told_until.size(), kCoreCount);
        for (const auto& [core, until] : ledger.told_until) {
            EXPECT_EQ(until, end) << name_of(core);
        }
        EXPECT_GE(ledger.reasons.size(), 10);
    }
}

}  // namespace
}  // namespace tilesim::test
