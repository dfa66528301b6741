#include <random>

#include "sim/analysis/why/explanation.h"
#include "sim/run/run.h"
#include "tests/sim/card/host.h"

namespace tilesim {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;

using Captures = Host;

// The kernel's result depends on DRAM that it overwrites, a register, local RAM, a GPR and a stream register.
TEST_F(Captures, ReplayWithWhatEarlierLaunchesLeftAndOnlyTheDramThatMatters) {
    set("TILESIM_CAPTURE", "3");
    std::string code = transfer(false, 0x20000, kDram, 0x40000) + "; li a1, 0x20000; lw a2, 0(a1); add a2, a2, s1";
    for (const char* kept : {"0xFFB00100", "0xFFE00010", "0xFFB48028"}) {
        code += fmt::format("; li t0, {}; lw t1, 0(t0); add a2, a2, t1; sw a0, 0(t0)", kept);
    }
    compile("sum", code + "; sw a2, 0(a1); " + transfer(true, 0x20000, {0, 1}, 0x40000));
    compile("count", kCount);
    boot();
    std::mt19937 random(7);
    uint32_t sum = random() % 1000;
    put(kDram, 0x40000, sum);
    put(kDram, 0x80000, 0xFEEDF00D);
    for (uint32_t number = 1, before = 0; number <= 3; ++number) {
        const uint32_t argument = random() % 1000;
        start(kSecond, "count", 10);
        launch(kFirst, "sum", argument);
        sum += number + 3 * std::exchange(before, argument);
    }
    ASSERT_EQ(get(kDram, 0x40000), sum);
    card.reset();
    fs::remove_all(path("cache"));

    const Job job = read_job(folder_of(3) / "job.json", {});
    const RunResult result = run(PreparedJob(job));
    EXPECT_EQ(result.status, RunResult::Status::Pass);
    EXPECT_EQ(result.cycles, report_of(3)["cycles"].get<uint64_t>());
    ASSERT_EQ(result.outputs.size(), 1);
    EXPECT_EQ(result.outputs[0].raw_bytes.substr(0, 4), std::string(reinterpret_cast<const char*>(&sum), 4));
    EXPECT_TRUE(result.outputs[0].comparison);
    EXPECT_EQ(read_file(folder_of(3) / "capture/memory.bin").find("\x0D\xF0\xED\xFE"), std::string::npos);

    // The job names the channel by another port than the kernel does.
    Job asked = read_job(folder_of(3) / "job.json", {});
    const why::Explanation explanation = why::explain(asked, "dram_0_0_40000[0]", false);
    ASSERT_FALSE(explanation.steps.empty());
    EXPECT_EQ(explanation.steps[0].deed.name, "NoC write");

    std::string state = read_file(folder_of(3) / "capture/1-2.state");
    state[random() % state.size()] ^= 1;
    write(folder_of(3) / "capture/1-2.state", state);
    EXPECT_THAT(refusal([&] {
                    const Job damaged = read_job(folder_of(3) / "job.json", {});
                    run(PreparedJob(damaged));
                }),
                AllOf(HasSubstr("state.1-2"), HasSubstr("damaged")));
}

TEST_F(Captures, KeepBranchPredictionOff) {
    set("TILESIM_CAPTURE", "3");
    compile("unpredict", ".option arch, +zicsr\ncsrsi 0x7c0, 2");
    compile("count", kCount);
    boot();
    launch(kFirst, "count", 1000);
    launch(kFirst, "unpredict");
    launch(kFirst, "count", 1000);
    card.reset();
    const auto cycles = report_of(3)["cycles"].get<uint64_t>();
    ASSERT_GT(cycles, 2 * report_of(1)["cycles"].get<uint64_t>());
    const Job job = read_job(folder_of(3) / "job.json", {});
    EXPECT_EQ(run(PreparedJob(job)).cycles, cycles);
}

}  // namespace
}  // namespace tilesim
