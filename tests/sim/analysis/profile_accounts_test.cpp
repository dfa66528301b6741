// Every cycle of every thread and core is counted once. A profile has no bucket for what is left over, so a cycle
// that the model or the profiler drops or repeats shows in the sums.
#include <fmt/core.h>

#include <random>

#include "sim/analysis/profile/profiler.h"
#include "sim/fuzz/runner.h"
#include "sim/fuzz/scenes.h"
#include "sim/run/run.h"
#include "tests/sim/job/workspace.h"

namespace tilesim {
namespace {

// A second opinion, which keeps a mark for each cycle where the profiler keeps sums.
class Chart : public Observer {
public:
    using Marks = std::vector<uint8_t>;

    std::array<Marks, kThreadCount> issues;
    std::array<Marks, kCoreCount> instructions;
    std::array<Marks, kCoreCount> stalls;
    std::array<Marks, kCoreCount> full_fifos;
    std::array<Marks, kEngineCount> engines;
    std::array<std::map<Cycle, Stall>, kThreadCount> changes;

    Interests interests() const override { return interest::kTile | interest::kCores; }

    using Observer::on;
    void on(const InstructionIssued& event) override {
        mark(issues[event.issue.thread], event.issue.cycle, event.issue.cycle + 1);
        changes[event.issue.thread][event.issue.cycle] = Stall::None;
    }
    void on(const ThreadStalled& event) override { changes[event.thread][event.cycle] = event.reason; }
    void on(const EngineOccupied& event) override {
        mark(engines[static_cast<unsigned>(event.engine)], event.from, event.until);
    }
    void on(const CoreExecuted& event) override {
        mark(instructions[static_cast<unsigned>(event.origin.core)], event.cycle, event.cycle + 1);
    }
    void on(const CoreStalled& event) override {
        const auto core = static_cast<unsigned>(event.origin.core);
        mark(stalls[core], event.from, event.until);
        if (event.reason == CoreStall::FifoFull) {
            mark(full_fifos[core], event.from, event.until);
        }
    }

    static unsigned at(const Marks& marks, Cycle cycle) { return cycle < marks.size() ? marks[cycle] : 0; }

    static Cycle count(const Marks& marks, const Profile& profile) {
        Cycle marked = 0;
        for (Cycle cycle = profile.start; cycle < profile.end; ++cycle) {
            marked += at(marks, cycle) != 0 ? 1 : 0;
        }
        return marked;
    }

    Cycle count(unsigned thread, Stall stall, const Profile& profile) const {
        Cycle stalled = 0;
        for (Cycle cycle = profile.start; cycle < profile.end; ++cycle) {
            const auto next = changes[thread].upper_bound(cycle);
            stalled +=
                (next == changes[thread].begin() ? Stall::NoInstruction : std::prev(next)->second) == stall ? 1 : 0;
        }
        return stalled;
    }

private:
    static void mark(Marks& marks, Cycle from, Cycle until) {
        marks.resize(std::max<size_t>(marks.size(), until));
        for (Cycle cycle = from; cycle < until; ++cycle) {
            ++marks[cycle];
        }
    }
};

void check_threads(const Profile& profile, const Chart& chart) {
    Cycle issued = 0;
    for (unsigned thread = 0; thread < kThreadCount; ++thread) {
        SCOPED_TRACE(thread_name(thread));
        const CyclesBy<Stall>& tally = profile.threads[thread];
        EXPECT_EQ(tally.total(), profile.cycles());
        EXPECT_EQ(tally.busy(), Chart::count(chart.issues[thread], profile));
        for (const Stall stall : {Stall::NoInstruction, Stall::Semaphore, Stall::SrcAData, Stall::DstHazard}) {
            EXPECT_EQ(tally[stall], chart.count(thread, stall, profile)) << name_of(stall);
        }
        issued += tally.busy();
    }
    Cycle charged = 0;
    for (const Cost& call : profile.calls) {
        charged += call.on_thread.busy();
    }
    EXPECT_EQ(charged, issued);
}

void check_cores(const Profile& profile, const Chart& chart) {
    for (unsigned core = 0; core < kCoreCount; ++core) {
        SCOPED_TRACE(name_of(static_cast<Core>(core)));
        const CyclesBy<CoreUse>& tally = profile.cores[core].cycles;
        EXPECT_EQ(tally.total(), profile.cycles());
        for (Cycle cycle = profile.start; cycle < profile.end; ++cycle) {
            ASSERT_EQ(Chart::at(chart.stalls[core], cycle) + std::min(Chart::at(chart.instructions[core], cycle), 1U),
                      1)
                << "at cycle " << cycle;
        }
        // The instructions of a polling loop count as its wait.
        EXPECT_LE(tally.busy(), Chart::count(chart.instructions[core], profile));
        EXPECT_EQ(tally[CoreUse::FifoFull], Chart::count(chart.full_fifos[core], profile));
    }
}

void check(const Profile& profile, const Chart& chart) {
    check_threads(profile, chart);
    check_cores(profile, chart);
    for (unsigned engine = 0; engine < kEngineCount; ++engine) {
        EXPECT_EQ(profile.engines[engine], Chart::count(chart.engines[engine], profile))
            << name_of(static_cast<Engine>(engine));
    }
    if (profile.finished) {
        EXPECT_EQ(profile.startup_cycles() + profile.path_cycles(), profile.cycles());
    }
}

class ProfileAccounts : public Workspace {
protected:
    static std::vector<Profile> checked_profiles(const std::filesystem::path& file,
                                                 const std::vector<std::string>& overrides = {}) {
        const Job job = read_job(file, overrides);
        Chart chart;
        Profiler profiler(job.chip->worker);
        RunOptions options{.observers = {&chart}};
        profiler.attach_to(options);
        const RunResult result = run(PreparedJob(job), options);
        EXPECT_EQ(profiler.profiles().size(), result.kernels.size());
        for (const Profile& profile : profiler.profiles()) {
            check(profile, chart);
        }
        return profiler.profiles();
    }
};

TEST_F(ProfileAccounts, AddUpInRandomTensixPrograms) {
    for (uint64_t seed = 1; seed <= 60 && !HasFailure(); ++seed) {
        SCOPED_TRACE(fmt::format("seed {}", seed));
        const SourceMap no_sources;
        Chart chart;
        Profiler profiler(blackhole().worker);
        profiler.begin("", no_sources);
        const fuzz::Outcome outcome = fuzz::run_here(fuzz::generate(seed, Arch::Blackhole), {&chart, &profiler});
        ASSERT_EQ(outcome.ending, fuzz::Outcome::Ending::Done);
        profiler.end(outcome.cycles, true);
        check(profiler.profiles().at(0), chart);
    }
}

// Five cores run random loops. Some runs end while cores are ahead of the tile, or at a limit, or in a deadlock.
TEST_F(ProfileAccounts, AddUpInRandomCorePrograms) {
    constexpr std::array kSteps{"addi t0, t0, 7",
                                "mul t0, t0, t1",
                                "divu t1, t0, s1",
                                "lw t1, 0x600(zero)",
                                "lw t1, 0x740(zero); add t0, t0, t1",
                                "sw t0, 0x600(zero)",
                                "sw t0, 0x680(zero); sw t0, 0x6c0(zero); sw t0, 0x700(zero)",
                                "sw t0, 8(sp); lw t1, 8(sp)",
                                "fence",
                                "andi t1, t0, 4; beqz t1, 2f; addi t0, t0, 1; 2:",
                                "jal 8f",
                                "lw t2, 0x600(zero); 3: lw t1, 0x600(zero); beq t1, t2, 3b",
                                ".rept 40; .word 0x08000000; .endr"};  // NOP, which NCRISC cannot push
    std::mt19937 random(1);                                            // NOLINT(cert-msc32-c,cert-msc51-cpp)
    for (unsigned round = 0; round < 12 && !HasFailure(); ++round) {
        SCOPED_TRACE(fmt::format("round {}", round));
        std::string programs;
        for (unsigned core = 0; core < kCoreCount; ++core) {
            const std::string name(name_of(static_cast<Core>(core)));
            std::string code = fmt::format("li sp, 0xffb00100; li s1, {}\n1:\n", 1 + random() % 60);
            for (unsigned step = 3 + random() % 20; step != 0; --step) {
                code += kSteps[random() %
                               (kSteps.size() - (name == "ncrisc" ? 1 : 0) - (name == "ncrisc" ? round % 2 : 0))];
                code += "\n";
            }
            code += "addi s1, s1, -1; bnez s1, 1b; li t0, 1; sw t0, 0x400(zero); 9: nop; j 9b; 8: ret";
            assemble(name, code, fmt::format("0x{}0000", core + 1));
            programs += fmt::format(R"("{0}": {{"file": "{0}.elf"}}, )", name);
        }
        write("job.json", R"({"elf": {)" + programs + R"("done": [{"address": "0x400", "value": 1}]}, "buffers": {}})");
        checked_profiles(path("job.json"), {"max_cycles=20000"});
        checked_profiles(path("job.json"), {fmt::format("max_cycles={}", 20 + random() % 300)});
    }
}

TEST_F(ProfileAccounts, AddUpInTheExamples) {
    for (const char* job :
         {"copy/job.json", "matmul/job.json", "exp/job.json", "reduce/job.json", "row-reduce/job.json",
          "field-bugs/l1-acc-leak/right.json", "field-bugs/reduce-one-face-hang/wrong.json"}) {
        SCOPED_TRACE(job);
        checked_profiles(std::filesystem::path(TILESIM_EXAMPLES) / job);
    }
}

TEST_F(ProfileAccounts, TellWorkFromPolling) {
    assemble("a",
             "li t0, 1000; 1: lw t1, 0x600(zero); addi t0, t0, -1; bnez t0, 1b; li t0, 1; sw t0, 0x604(zero); 9: j 9b",
             "0x10000");
    assemble("b", "1: lw t1, 0x604(zero); beqz t1, 1b; sw t1, 0x400(zero); 9: j 9b", "0x20000");
    write("job.json", R"({"elf": {"trisc0": {"file": "a.elf"}, "trisc1": {"file": "b.elf"},
                                  "done": [{"address": "0x400", "value": 1}]}, "buffers": {}})");
    const Profile profile = checked_profiles(path("job.json")).at(0);
    const CyclesBy<CoreUse>& worker = profile.cores[static_cast<unsigned>(Core::Trisc0)].cycles;
    const CyclesBy<CoreUse>& poller = profile.cores[static_cast<unsigned>(Core::Trisc1)].cycles;
    EXPECT_NEAR(worker.busy(), 1 + 3 * 1000 + 2, 1);
    EXPECT_EQ(worker[CoreUse::L1Word], 0);
    EXPECT_LE(poller.busy(), 4);
    EXPECT_GT(poller[CoreUse::L1Word], 3000);
    EXPECT_EQ(bottleneck_of(profile).limit, Limit::Trisc0);  // though trisc1 ends the run
}

}  // namespace
}  // namespace tilesim
