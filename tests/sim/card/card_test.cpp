#include <random>

#include "sim/run/run.h"
#include "tests/sim/card/host.h"

namespace tilesim {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;

const std::string kWait = "li t1, 0x5000\n1: fence; lw t0, 0(t1); beqz t0, 1b";
const std::string kMisaligned = "li t1, 0x5001\nlw t0, 0(t1)";

using Launches = Host;

TEST_F(Launches, CoresStartedInTurnStartTogetherWhereverTheGoWordIs) {
    go_word = 0x4A0;
    compile("count", kCount);
    boot();
    start(kFirst, "count", 1000);
    start(kSecond, "count", 3000);
    ASSERT_FALSE(await(kFirst));
    launch(kFirst, "count", 2000);
    card->close();

    const auto report = report_of(1);
    const auto& cores = report["kernels"][0]["cores"];
    EXPECT_EQ(report["status"], "pass");
    EXPECT_EQ(report["launch"]["kernels"], nlohmann::json::array({"count"}));
    ASSERT_EQ(cores.size(), 2);
    EXPECT_EQ(report["cycles"], cores[1]["cycles"]);
    EXPECT_NEAR(cores[1]["cycles"].get<int>() - cores[0]["cycles"].get<int>(), 2 * 2000,
                20);  // two instructions a round
    EXPECT_NEAR(report_of(2)["cycles"].get<int>() - cores[0]["cycles"].get<int>(), 2 * 1000, 20);
    const auto summary = json_in(run_folder() / "summary.json");
    EXPECT_EQ(summary["launches"], 2);
    EXPECT_EQ(summary["cycles"], report["cycles"].get<int>() + report_of(2)["cycles"].get<int>());
    EXPECT_THAT(read_file(run_folder() / "launches.csv"), EndsWith(",1,0,0,\"count\"\n"));
}

TEST_F(Launches, AWordThatOnlyLooksLikeAGoMessageStartsNothing) {
    boot();
    put(kFirst, 0x5000, 0x80000000);
    get(kFirst, 0x5000);
    card->close();
    EXPECT_TRUE(fs::is_empty(path("out")));
}

TEST_F(Launches, ACoreMayWaitForOneThatTheHostHasYetToStart) {
    compile("wait", kWait);
    compile("signal", "li t1, 0x5040; sw t1, 0(t1); " + transfer(true, 0x5040, kFirst, 0x5000));
    boot();
    start(kFirst, "wait");
    EXPECT_NE(get(kFirst, go_word), 0x102);
    std::this_thread::sleep_for(std::chrono::milliseconds(400));
    launch(kSecond, "signal");
    EXPECT_FALSE(await(kFirst));
    EXPECT_EQ(report_of(1)["launch"]["kernels"], nlohmann::json::array({"wait", "signal"}));
    EXPECT_FALSE(fs::exists(folder_of(2)));
}

TEST_F(Launches, ADeadlockEndsTheHostWithTheLineOfEachCore) {
    set("TILESIM_CAPTURE", "failed");
    compile("wait", kWait);
    compile("count", kCount);
    boot();
    launch(kFirst, "count");
    start(kFirst, "count");
    start(kSecond, "wait");
    const std::optional<CardError> error = await(kSecond);
    ASSERT_TRUE(error);
    EXPECT_EQ(error->exit_code(), 1);
    EXPECT_THAT(error->what(), AllOf(HasSubstr("launch 2 (count, wait)"), HasSubstr("deadlock"), HasSubstr("2-2"),
                                     HasSubstr("wait/123/brisc/brisc.S:3")));
    EXPECT_THAT(error->what(), HasSubstr("on core 2-2, brisc waits"));  // not TRISC0, which is idle in firmware
    EXPECT_THROW(put(kFirst, 0, 0), CardError);
    EXPECT_EQ(report_of(2)["status"], "hang");
    EXPECT_FALSE(fs::exists(folder_of(1) / "job.json"));
    card.reset();
    const Job job = read_job(folder_of(2) / "job.json", {});
    EXPECT_EQ(run(PreparedJob(job)).status, RunResult::Status::Hang);
}

TEST_F(Launches, ASpinEndsAtTheLimit) {
    set("TILESIM_MAX_CYCLES", "50000");
    compile("count", kCount);
    boot();
    launch(kFirst, "count", 20'000);
    start(kFirst, "count", 30'000);
    const std::optional<CardError> error = await(kFirst);
    ASSERT_TRUE(error);
    EXPECT_THAT(error->what(), AllOf(HasSubstr("50,000 cycles"), HasSubstr("TILESIM_MAX_CYCLES")));
}

TEST_F(Launches, WhatIsNotModelledIsTheSimulatorsFault) {
    compile("reset", "li t0, 0xFFB121B0; li t1, 0x46400\nsw t1, 0(t0); lw t1, 0(t0)");
    boot();
    start(kSecond, "reset");
    const std::optional<CardError> error = await(kSecond);
    ASSERT_TRUE(error);
    EXPECT_EQ(error->exit_code(), 3);
    EXPECT_THAT(error->what(), AllOf(HasSubstr("core 2-2"), HasSubstr("brisc.S:3"), HasSubstr("not modelled")));
    EXPECT_THAT(report_of(1)["launch"]["not_modelled"].dump(), HasSubstr("soft reset"));
}

TEST_F(Launches, AnErrorFindingStopsTheRunOnlyIfAsked) {
    compile("misaligned", kMisaligned);
    boot();
    launch(kFirst, "misaligned");
    const auto finding = report_of(1)["findings"][0];
    EXPECT_EQ(finding["rule"], "misaligned-access");
    EXPECT_EQ(finding["kernel"], "misaligned");
    EXPECT_EQ(finding["source"]["line"], 3);
    EXPECT_EQ(report_of(1)["status"], "fail");

    set("TILESIM_ON_ERROR", " Stop");
    boot();
    start(kFirst, "misaligned");
    const std::optional<CardError> error = await(kFirst);
    ASSERT_TRUE(error);
    EXPECT_THAT(error->what(), HasSubstr("error misaligned-access"));

    set("TILESIM_ALLOW", "misaligned-access");
    boot();
    launch(kFirst, "misaligned");
    EXPECT_EQ(std::distance(fs::directory_iterator(path("out")), {}), 3);  // one for each run
}

TEST_F(Launches, FindsAKernelThatTheLoaderMadeMovableAmongOthersLikeIt) {
    compile("near", "lui t0, %hi(1f); addi t0, t0, %lo(1f); li a1, 1; 1: nop");
    compile("moved", "lui t0, %hi(1f); addi t0, t0, %lo(1f); li a1, 2; 1: nop");
    assemble("image", "auipc t0, 0; addi t0, t0, 12; li a1, 2; nop; ret");
    boot();
    load(kFirst, "image", kKernelAddress);
    put(kFirst, kEntryWord, kKernelAddress);
    put(kFirst, go_word, 0x80000102);
    ASSERT_FALSE(await(kFirst));
    EXPECT_EQ(report_of(1)["launch"]["kernels"], nlohmann::json::array({"moved"}));

    compile("near", "li a1, 3; li a1, 4");  // built again, in the same folder
    launch(kFirst, "near");
    EXPECT_EQ(report_of(2)["launch"]["kernels"], nlohmann::json::array({"near"}));
}

TEST_F(Launches, ComputeKernelsThatShareOneThreadsCodeKeepTheirOwnNames) {
    compile("writer", kCount);
    boot();
    for (unsigned number = 1; const std::string name : {"add", "scale"}) {
        const std::string build = "cache/7/kernels/" + name + "/1/";
        assemble(build + "trisc1/trisc1", fmt::format("li a0, {}; ret", number));
        assemble(build + "trisc2/trisc2", "li a0, 9; ret");
        load(kFirst, build + "trisc1/trisc1", 0xA000);
        load(kFirst, build + "trisc2/trisc2", 0xB000);
        launch(kFirst, "writer");
        EXPECT_EQ(report_of(number++)["launch"]["kernels"], nlohmann::json::array({name, "writer"}));
    }
}

TEST_F(Launches, TracesTheChosenLaunchesAndCoresAndHasOneTimeline) {
    set("TILESIM_TRACE", "Perfetto, vcd");
    set("TILESIM_TRACE_LAUNCHES", "2,other");
    set("TILESIM_TRACE_CORES", "2-2");
    compile("count", kCount);
    compile("other", kCount + "; nop");
    boot();
    for (const char* kernel : {"count", "count", "count", "other"}) {
        start(kFirst, kernel, 50);
        launch(kSecond, kernel, 100);
    }
    card->close();
    for (unsigned number = 1; number <= 4; ++number) {
        EXPECT_EQ(fs::exists(folder_of(number) / "trace.2-2.vcd"), number % 2 == 0);
        EXPECT_FALSE(fs::exists(folder_of(number) / "trace.1-2.vcd"));
    }
    EXPECT_THAT(json_in(folder_of(2) / "perfetto.json").dump(),
                AllOf(HasSubstr("\"pid\":301"), HasSubstr("\"pid\":302")));
    std::map<int, std::vector<int>> lengths;
    const auto timeline = json_in(run_folder() / "timeline.json");
    for (const auto& event : timeline["traceEvents"]) {
        if (event["ph"] == "X") {
            lengths[event["pid"]].push_back(event["dur"]);
        }
    }
    EXPECT_EQ(lengths[301].size(), 4);
    EXPECT_EQ(lengths[302], lengths[1]);
    EXPECT_EQ(report_of(4)["cycles"], lengths[1].at(3));
}

TEST_F(Launches, FilesStopAtTheLimitExceptForFailures) {
    set("TILESIM_MAX_MB", "1");
    compile("count", kCount);
    compile("misaligned", kMisaligned);
    boot();
    for (unsigned number = 1; number <= 200; ++number) {
        launch(kFirst, "count");
    }
    launch(kFirst, "misaligned");
    card->close();
    EXPECT_TRUE(fs::exists(folder_of(100)));
    EXPECT_FALSE(fs::exists(folder_of(200)));
    EXPECT_EQ(report_of(201)["status"], "fail");
    EXPECT_EQ(json_in(run_folder() / "summary.json")["launches"], 201);
}

TEST_F(Launches, TheTracesOfALongLaunchStopAtTheLimit) {
    set("TILESIM_MAX_MB", "1");
    set("TILESIM_TRACE", "json,perfetto");
    compile("long", "1: " + transfer(false, 0x20000, kDram, 0) + "; addi a0, a0, -1; bnez a0, 1b");
    boot();
    launch(kFirst, "long", 40'000);
    uint64_t last = 0;
    const auto trace = json_in(folder_of(1) / "perfetto.json");
    for (const auto& event : trace["traceEvents"]) {
        last = std::max(last, event.value<uint64_t>("ts", 0));
    }
    EXPECT_GT(last, 10'000);
    EXPECT_LT(last, report_of(1)["cycles"].get<uint64_t>() / 2);
}

TEST_F(Launches, OnlyOldRunsInTheDefaultFolderAreRemoved) {
    for (unsigned run = 10; run < 40; ++run) {
        for (const char* parent : {"ours/runs", "out"}) {
            const fs::path folder =
                write(fmt::format("{}/run-20000101-000000-{}/summary.json", parent, run), "").parent_path();
            fs::last_write_time(folder, fs::last_write_time(folder) - std::chrono::hours(run == 10 ? 0 : 2));
        }
    }
    const std::string foreign = "ours/runs/run-20000101-000000-11-keep";
    fs::copy(path("ours/runs/run-20000101-000000-11"), path(foreign));
    fs::last_write_time(path(foreign), fs::last_write_time(path(foreign)) - std::chrono::hours(2));
    set("TILESIM_CACHE_DIR", path("ours"));
    compile("count", kCount);
    for (const std::string& out : {path("out").string(), std::string()}) {
        set("TILESIM_OUT", out);
        boot();
        launch(kFirst, "count");
    }
    for (const char* kept :
         {"out/run-20000101-000000-11", "ours/runs/run-20000101-000000-10", "ours/runs/run-20000101-000000-21"}) {
        EXPECT_TRUE(has(kept)) << kept;
    }
    EXPECT_TRUE(has(foreign));
    EXPECT_FALSE(has("ours/runs/run-20000101-000000-20"));
}

TEST_F(Launches, RefusesABadVariableByName) {
    write("file", "");
    for (const auto& [name, value, cause] : std::vector<std::array<std::string, 3>>{
             {"TILESIM_TRACE", "perfeto", "did you mean \"perfetto\""},
             {"TILESIM_TRACE_LAUNCHES", "7-3", "\"3\" is not a whole number from 7"},
             {"TILESIM_TRACE_LAUNCHES", "3", "TILESIM_TRACE names none"},
             {"TILESIM_TRACE_CORES", "0-0", "0-0"},
             {"TILESIM_CAPTURE", "0", "from 1"},
             {"TILESIM_CAPTURE", "a/b", "part of a kernel's name"},
             {"TILESIM_ON_ERROR", "abort", "continue, stop"},
             {"TILESIM_ALLOW", "TEN-4254", "did you mean"},
             {"TILESIM_MAX_CYCLES", "1e9", "not a whole number"},
             {"TILESIM_ELF_PATH", path("file"), "not a folder"},
             {"TILESIM_OUT", path("file"), "file"}}) {
        set(name, value);
        EXPECT_THAT([&] { open(); },
                    testing::ThrowsMessage<CardError>(AllOf(HasSubstr(name + ": "), HasSubstr(cause))));
        unsetenv(name.c_str());
    }
}

TEST_F(Launches, TakeTheSameTimeWhateverRanBefore) {
    compile("read", transfer(false, 0x20000, kDram, 0x40000));
    compile("count", kCount);
    boot();
    std::mt19937 random(3);
    for (unsigned number = 2; number <= 120; number += 2) {
        launch(kSecond, "count", random() % 2000);
        launch(kFirst, "read");
        ASSERT_NEAR(report_of(number)["cycles"].get<int>(), report_of(2)["cycles"].get<int>(), 25);
    }
}

using Resets = Host;

TEST_F(Resets, CoresReleasedByReadingAndWritingTheirRegistersAreOneLaunch) {
    set("TILESIM_ELF_PATH", path(""));
    assemble("program", "li a0, 500; " + kCount + "; li t0, 1; sw t0, 0x400(zero); 9: j 9b");
    open();
    for (const Coordinate worker : {kFirst, kSecond}) {
        load(worker, "program", 0);
        uint32_t held = 0;
        card->read(worker, kSoftReset, {reinterpret_cast<uint8_t*>(&held), sizeof held});
        card->settle();
        put(worker, kSoftReset, held & ~0x800U);
    }
    ASSERT_FALSE(await(kSecond, 0x400, 1));
    const auto report = report_of(1);
    EXPECT_EQ(report["launch"]["started_by"], "reset");
    EXPECT_EQ(report["launch"]["kernels"], nlohmann::json::array({"program"}));
    EXPECT_EQ(report["kernels"][0]["cores"].size(), 2);
    EXPECT_NEAR(report["cycles"].get<int>(), 1000, 100);
}

// As in tt-llk's tests, BRISC never sleeps, and writes each command to the reset register.
TEST_F(Resets, ABriscThatTakesCommandsStartsLaunches) {
    set("TILESIM_ELF_PATH", path("llk"));
    set("TILESIM_CAPTURE", "2");
    assemble("llk/shared/elf/brisc", R"(li s0, 0xFFB121B0
        1: lw t1, 0x40(s0); addi t1, t1, 50; 2: lw t2, 0x40(s0); bltu t2, t1, 2b
        fence; lw t0, 0x400(zero); beqz t0, 1b; sw t0, 0(s0); sw zero, 0x400(zero); j 1b)");
    assemble("llk/count_test/1/elf/unpack",
             "lw a0, 0x408(zero); sw a0, 0x500(zero); " + kCount + "; li t0, 255; sw t0, 0x404(zero); 9: j 9b",
             "0x6000");
    assemble("llk/stuck_test/1/elf/unpack", "li t0, 0xFFE80020; li t1, 1; 1: lw t1, 0(t0); beqz t1, 1b", "0x6000");
    open();
    load(kFirst, "llk/shared/elf/brisc", 0);
    card->release(kFirst);
    card->settle();
    const auto run_test = [&](const std::string& name, uint32_t rounds) {
        put(kFirst, 0x400, 0x47000);
        EXPECT_FALSE(await(kFirst, 0x400, 0));
        load(kFirst, "llk/" + name + "/1/elf/unpack", 0x6000);
        put(kFirst, 0x404, 0);
        put(kFirst, 0x408, rounds);
        put(kFirst, 0x400, 0x46000);
        return await(kFirst, 0x404, 255);
    };
    EXPECT_FALSE(run_test("count_test", 1000));
    EXPECT_FALSE(run_test("count_test", 50'000));
    const std::optional<CardError> error = run_test("stuck_test", 0);
    ASSERT_TRUE(error);
    EXPECT_THAT(error->what(), AllOf(HasSubstr("launch 3 (stuck_test)"), HasSubstr("semaphore 0")));
    EXPECT_EQ(report_of(1)["launch"]["started_by"], "command");
    EXPECT_NEAR(report_of(2)["cycles"].get<int>(), 100'000, 200);
    card.reset();

    const Job job = read_job(folder_of(2) / "job.json", {});
    const RunResult result = run(PreparedJob(job));
    EXPECT_EQ(result.status, RunResult::Status::Pass);
    EXPECT_NEAR(result.cycles.value_or(0), 100'000, 200);
}

}  // namespace
}  // namespace tilesim
