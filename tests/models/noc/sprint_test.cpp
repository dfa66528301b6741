// Random programs on all cores of two tiles, which a third disturbs, end the same with sprints as in cycle order.
#include <fmt/core.h>

#include <random>

#include "models/tile/tensix_tile.h"
#include "tests/models/noc/script.h"
#include "tests/support/assembler.h"

namespace tilesim::test {
namespace {

constexpr uint32_t kAreas = 0x40000;  // a core's own starts this far beyond its code
constexpr uint32_t kAreaWords = 256;
constexpr uint32_t kShared = 0x60000;
constexpr uint32_t kWatched = kShared + 0x100;
constexpr uint32_t kGo = kShared + 0x300;

// Each loop stirs a0 with its area, a table in local RAM and unforeseeable branches, and seldom with something that a
// sprint must not pass. It ends by logging a0 and the clock. TRISC2 first polls for a flag that the others may set.
// After the first loop, all poll for a packet. It all runs twice, since code that is new to a core never sprints.
std::string random_program(std::mt19937& random, uint32_t poller_pc) {
    const auto below = [&](uint32_t limit) { return random() % limit; };
    const std::array usual = {
        "andi t0, a0, 0x1fc; add t0, t0, s0; lw t1, 0(t0); xor a0, a0, t1",
        "andi t0, a0, 0x1ff; add t0, t0, s0; lb t1, 0(t0); add a0, a0, t1",
        "andi t0, a0, 0x1fc; add t0, t0, s0; sw a0, 0(t0); sw a0, 4(t0)",
        "andi t0, a0, 0x1fe; add t0, t0, s0; sh a0, 0(t0)",
        "andi t0, a0, 0xfc; add t0, t0, s2; lw t1, 0(t0); add t1, t1, a0; sw t1, 0(t0); xor a0, a0, t1",
        "andi t0, a0, 16; beqz t0, 1f; addi a0, a0, 7; 1:",
        "lw t1, 64(s1); add a0, a0, t1",
        "sw a0, 0(s0); andi t0, a0, 3; 1: addi t0, t0, -1; bgez t0, 1b;"
        "lw t1, 16(s0); lw t2, 32(s0); lw t3, 48(s0); lw t4, 64(s0); lw t5, 80(s0); add a0, a0, t5",
        "andi t0, a0, 7; bnez t0, 1f; .rept 130; addi a0, a0, 3; .endr; 1:",  // beyond a small instruction cache
        "ori t0, a0, 1; divu t1, s3, t0; add a0, a0, t1; fence",
    };
    const std::array seldom = {
        "lw t1, 0(s1); add a0, a0, t1; sw a0, 0(s1)",
        "li t0, 0xFFB121F0; lw t1, 0(t0); add a0, a0, t1",
        "sw a0, 0x100(s1)",
        "sw s3, 0x200(s1)",
        "li t0, 0xFFB40010; lw t1, 0(t0); add a0, a0, t1; sw a0, 0(t0)",
        "lw t1, 1(s0); add a0, a0, t1",
    };
    std::string text = fmt::format(
        "auipc a0, 0; li s0, {}; add s0, s0, a0; addi s4, s0, 0x300; li s1, {}; li s2, 0xFFB00000; li s3, 0x9E3779B1\n"
        "li t0, {}; bne t0, a0, 2f; 1: lw t1, 0x200(s1); beqz t1, 1b; 2: li s5, 1; 7:\n",
        kAreas, kShared, poller_pc);
    for (int loop = 0; loop < 2; ++loop) {
        text += fmt::format("li a1, {}; 9: mul a0, a0, s3; srli t0, a0, 15; xor a0, a0, t0; add a0, a0, a1\n",
                            100 + below(400));
        for (uint32_t count = 2 + below(5); count != 0; --count) {
            text += fmt::format("{}\n", usual.at(below(usual.size())));
        }
        text +=
            fmt::format("li t0, {}; bgeu a0, t0, 8f; {}; 8:\n", 1U << (21 + below(5)), seldom.at(below(seldom.size())));
        text += "addi a1, a1, -1; bnez a1, 9b\n";
        text += loop == 0 ? "1: lw t1, 0x300(s1); bltu t1, s5, 1b\n" : "";
        text += "li t0, 0xFFB121F0; lw t1, 0(t0); sw t1, 0(s4); sw a0, 4(s4); addi s4, s4, 8\n";
    }
    return text + "addi s5, s5, 1; li t0, 3; bltu s5, t0, 7b; sw s3, 0x200(s1); j .";
}

struct CoreWatcher : Observer {
    Interests interests() const override { return interest::kCores; }
};

struct History {
    std::vector<Words> at_pauses;
    Words at_end;
    uint64_t cycles_sprinted = 0;
};

// Cores that are watched never sprint.
History run(const ChipSpec& spec, const Words& code, unsigned seed, Cycle slice, bool is_watched) {
    std::mt19937 random(seed);
    const std::vector<Coordinate> workers(spec.workers.begin(), spec.workers.begin() + 2);
    const Coordinate meddler = spec.workers[2];
    CoreWatcher watcher;
    GridBench bench(spec, {workers[0], workers[1], meddler});
    for (const Coordinate worker : workers) {
        for (const CoreSpec& core : spec.cores) {
            Words area(kAreaWords / 2);
            std::ranges::generate(area, std::ref(random));
            bench.write(worker, kAreas + core.default_reset_pc, area);
            bench.write(worker, core.default_reset_pc, code);
        }
        if (is_watched) {
            bench.chip.attach(worker, watcher);
        }
        bench.chip.stop_on_write(worker, kWatched);
        bench.write(worker, 0xFFB121B0, {0});
    }
    for (uint32_t packet = 1; packet <= 8; ++packet) {
        bench.on(meddler)
            .idle(random() % 6000)
            .send({
                .control = random() % 2 == 0 ? kWrite : kRead,
                .remote = workers[random() % 2],
                .remote_address = kAreas + spec.cores[random() % kCoreCount].default_reset_pc,
                .local_address = kAreas,
                .length = 256,
            });
        for (const Coordinate worker : workers) {
            bench.on(meddler)
                .put(kGo, packet / 4)
                .send({.control = kWrite, .remote = worker, .remote_address = kGo, .local_address = kGo, .length = 4});
        }
    }
    const auto memory = [&] {
        Words all = bench.read(meddler, kAreas, kAreaWords);
        for (const Coordinate worker : workers) {
            std::ranges::copy(bench.read(worker, kShared, kAreaWords), std::back_inserter(all));
            for (const CoreSpec& core : spec.cores) {
                std::ranges::copy(bench.read(worker, kAreas + core.default_reset_pc, kAreaWords),
                                  std::back_inserter(all));
            }
        }
        return all;
    };
    History history;
    bench.start();
    while (bench.chip.run(slice)) {
        if (slice > 1) {
            history.at_pauses.push_back(memory());
            history.at_pauses.back().push_back(bench.chip.now());
        }
    }
    history.at_end = memory();
    history.at_end.push_back(bench.findings.size());
    for (const Coordinate worker : workers) {
        history.cycles_sprinted += bench.chip.tile(worker).sprint.cycles_gained();
        EXPECT_THAT(bench.chip.waits(worker), testing::Each(testing::Field(&Wait::finished, true)));
    }
    return history;
}

TEST(Sprint, EndsAsCycleOrderDoes) {
    unsigned runs_that_sprinted = 0;
    for (unsigned seed = 0; seed < 24; ++seed) {
        SCOPED_TRACE(seed);
        const ChipSpec& spec = seed % 2 == 0 ? blackhole() : wormhole();
        std::mt19937 random(seed);
        const std::string program = random_program(random, spec.core(Core::Trisc2).default_reset_pc);
        const Words code = assemble(program, 0);
        const Cycle slice = seed % 3 == 0 ? 5000 : 1'000'000;
        const History sprinting = run(spec, code, seed, slice, false);
        const History in_order = run(spec, code, seed, slice, true);
        runs_that_sprinted += sprinting.cycles_sprinted > 2000 ? 1 : 0;
        EXPECT_EQ(in_order.cycles_sprinted, 0);
        EXPECT_TRUE(sprinting.at_pauses == in_order.at_pauses);
        EXPECT_TRUE(sprinting.at_end == in_order.at_end);
        if (seed < 4) {
            EXPECT_TRUE(sprinting.at_end == run(spec, code, seed, 1, false).at_end) << "in lock step";
        }
    }
    EXPECT_GE(runs_that_sprinted, 18);
}

// The tile's next run makes a sprint final, so it must not come while a packet can still arrive within the sprint.
TEST(Sprint, LeavesNoTurnWithinItToACoreThatWasWokenEarly) {
    const ChipSpec& spec = blackhole();
    GridBench bench(spec, {spec.worker});
    bench.write(spec.worker, 0, assemble("li s0, 0x40000; 1: addi a0, a0, 1; sw a0, 0(s0); j 1b", 0));
    bench.write(spec.worker, spec.core(Core::Trisc0).default_reset_pc, assemble("1: addi a0, a0, 1; j 1b", 0));
    bench.write(spec.worker, 0xFFB121B0, {0x46000});
    TensixTile& tile = bench.chip.tile(spec.worker);
    Scheduler& scheduler = tile.state.scheduler;
    scheduler.run_through(200, 100'000);
    scheduler.wake(ActorId::Trisc0, 201);
    for (int wait = 0; wait < 256; ++wait) {
        tile.sprint.note_wait();
    }
    tile.sprint.run_if_wanted();
    ASSERT_GT(tile.sprint.cycles_gained(), 0);
    EXPECT_GT(scheduler.next_due(), 201 + tile.sprint.cycles_gained());
}

}  // namespace
}  // namespace tilesim::test
