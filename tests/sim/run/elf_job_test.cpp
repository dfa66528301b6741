#include <fmt/core.h>

#include "models/events/observer.h"
#include "sim/run/run.h"
#include "tests/sim/job/workspace.h"

namespace tilesim {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::EndsWith;
using testing::Field;
using testing::HasSubstr;
using Status = RunResult::Status;

const std::string kFinish = "\nli t0, 1; sw t0, 0x400(zero); 9: j 9b";

class ElfJob : public Workspace {
protected:
    RunResult run_with(const std::vector<std::string>& overrides = {}, const RunOptions& options = {}) {
        write("job.json", R"({
            "elf": {"trisc1": {"file": "a.elf"}, "done": [{"address": "0x400", "value": 1}]},
            "buffers": {"out": {"address": "0x500", "format": "raw", "bytes": 4, "output": true}}})");
        const Job job = read_job(path("job.json"), overrides);
        return run(PreparedJob(job), options);
    }
};

TEST_F(ElfJob, StartsEachCoreAtItsEntryAndWaitsForEveryWord) {
    std::vector<std::string> overrides{"buffers.out.bytes=5"};
    for (unsigned core = 0; core < kCoreCount; ++core) {
        const std::string name(name_of(static_cast<Core>(core)));
        assemble(name,
                 fmt::format("j _start; go: li t1, 500 - 90 * {0}; 1: addi t1, t1, -1; bnez t1, 1b; li t0, 97 + {0};"
                             "sb t0, 0x500 + {0}(zero); sw t0, 0x400 + 4 * {0}(zero); 9: j 9b",
                             core),
                 fmt::format("0x2{}800", core));
        overrides.push_back(fmt::format(R"(elf.{0}={{"entry": "go", "file": "{0}.elf"}})", name));
        overrides.push_back(
            fmt::format(R"(elf.done.{}={{"address": {}, "value": {}}})", core, 0x400 + 4 * core, 97 + core));
    }
    const RunResult result = run_with(overrides);
    EXPECT_EQ(result.status, Status::Pass);
    EXPECT_EQ(result.outputs.at(0).raw_bytes, "abcde");
    EXPECT_GE(result.cycles, 1000);

    overrides.emplace_back(R"(elf.release=["brisc", "trisc2"])");
    const RunResult partial = run_with(overrides);
    EXPECT_EQ(partial.status, Status::Hang);
    EXPECT_EQ(partial.outputs.at(0).raw_bytes, std::string("a\0\0d\0", 5));
    EXPECT_THAT(partial.waits, Contains(Field(&ReportedWait::what, "waits for 0x62 at 0x404, which holds 0x0")));
}

TEST_F(ElfJob, StartsOnWormholeWhetherOrNotItsCodeCoversTheResetAddress) {
    for (const char* address : {"0x5FF8", "0x20800"}) {
        assemble("t", "j _start; j _start; j _start; go: li t0, 7; sw t0, 0x400(zero); 9: j 9b", address);
        EXPECT_EQ(run_with({"chip=wormhole", R"(elf={"trisc0": {"entry": "go", "file": "t.elf"},)"
                                             R"("done": [{"address": 1024, "value": 7}]})"})
                      .status,
                  Status::Pass);
    }
}

TEST_F(ElfJob, PlacesSectionsAndWritesArguments) {
    assemble("a",
             "li t0, image; lw t0, 0(t0); lw t1, 0x600(zero); lw t2, 0x604(zero); add t0, t0, t1; add t0, t0, t2;"
             "sw t0, 0x500(zero)" +
                 kFinish + "; .data; .ascii \"aaaa\"",
             "0x8000", "-Wl,-Tdata=0xFFB00000 -Wa,--defsym,image=0x9000");
    write("more.bin", std::string("\0\0\2\3", 4));
    write("right.bin", "abcd");
    const RunResult result =
        run_with({R"(elf.trisc1.place={".data": "image", ".absent": 0})", "buffers.out.expect=right.bin",
                  R"(elf.writes=[{"address": 1536, "words": ["0x100"]}, {"address": 1540, "file": "more.bin"}])"});
    EXPECT_EQ(result.outputs.at(0).raw_bytes, "abcd");
    EXPECT_EQ(result.status, Status::Pass);
    EXPECT_THAT(refusal([&] { run_with(); }), AllOf(HasSubstr(".data of"), HasSubstr("say with \"place\"")));
}

TEST_F(ElfJob, LaysTilesAtTheirStride) {
    assemble("a", kFinish, "0x8000");
    numpy("x = np.ones((1, 64)); x[0, 32] = -2; np.save('x.npy', x)");
    const RunResult result =
        run_with({"buffers.out.address=0x11000",
                  R"(buffers.x={"address": "0x10000", "stride": 4096, "format": "Float16_b", "input": "x.npy"})",
                  "buffers.x.output=true", "buffers.x.expect=x.npy"});
    EXPECT_EQ(result.outputs.at(0).raw_bytes, std::string("\x00\xC0\x80\x3F", 4));
    EXPECT_EQ(result.status, Status::Pass);
}

TEST_F(ElfJob, RefusesWhatCannotBeLoaded) {
    assemble("a", kFinish, "0x8000");
    const std::pair<const char*, const char*> cases[] = {
        {"elf.trisc1.file=gone.elf", "elf.trisc1: "},
        {"elf.trisc1.entry=main", "has no symbol or section \"main\""},
        {"elf.trisc1.entry=0x9000", "is not an instruction"},
        {"elf.trisc2=a.elf", "overlaps, at 0x8000"},
        {R"(buffers.x={"address": "0x7000", "format": "Float32", "shape": [64, 32], "fill": 0})", "buffers.x overlaps"},
        {"buffers.out.address=0x17FFFD", "do not lie in L1"},
        {R"(elf.writes={"address": "0xFFFFFFFE", "words": 1})", "do not lie in L1"},
        {"elf.done.0.address=0x180000", "do not lie in L1"},
        {"elf.done.0.value=0", "before any core starts"},
    };
    for (const auto& each : cases) {
        EXPECT_THAT(refusal([&] { run_with({each.first}); }), AllOf(HasSubstr("job.json"), HasSubstr(each.second)));
    }
}

TEST_F(ElfJob, MergesRepeatedFindingsAndFailsUnlessTheyAreDeclared) {
    assemble("a", "li t1, 7\n1: lw t0, 0x501(zero)\naddi t1, t1, -1; bnez t1, 1b" + kFinish, "0x8000");
    const RunResult result = run_with();
    EXPECT_EQ(result.status, Status::Fail);
    ASSERT_EQ(result.findings.size(), 1);
    const ReportedFinding& finding = result.findings[0];
    EXPECT_EQ(std::tuple(finding.rule, finding.count, finding.thread, finding.pc, finding.source.line),
              std::tuple("misaligned-access", 7, "trisc1", 0x8004, 3));
    EXPECT_THAT(finding.instruction, HasSubstr("lw"));
    EXPECT_THAT(finding.source.file, EndsWith("a.S"));

    EXPECT_EQ(run_with({"expect_findings=misaligned-access"}).status, Status::Pass);
    const RunResult missing = run_with({R"(expect_findings=["misaligned-access", "TEN-4245"])"});
    EXPECT_EQ(missing.status, Status::Fail);
    EXPECT_THAT(missing.missing_findings, ElementsAre("TEN-4245"));
}

TEST_F(ElfJob, APollThatCountsIsADeadlock) {
    assemble("a", "1: addi t0, t0, 1; sw t0, 0x500(zero); lw t1, 0x600(zero); beqz t1, 1b; ebreak", "0x8000");
    EXPECT_THAT(run_with({}).hang_message, ContainsRegex("deadlock.* L1 word 0x600 to change from 0x0"));
}

TEST_F(ElfJob, StopsAtTheCycleLimit) {
    assemble("a", "1: addi t0, t0, 1; sw t0, 0x500(zero); bnez t0, 1b; ebreak", "0x8000");
    const RunResult result = run_with({"max_cycles=3000000"});
    EXPECT_EQ(result.status, Status::Hang);
    EXPECT_EQ(result.cycles, 3000000);
    EXPECT_THAT(result.hang_message, HasSubstr("after 3,000,000 cycles"));
    EXPECT_THAT(result.waits, Contains(Field(&ReportedWait::who, "trisc1")));
}

TEST_F(ElfJob, TellsExtraObserversWithoutChangingTheRun) {
    struct Counter : Observer {
        using Observer::on;
        void on(const InstructionIssued& /*event*/) override { ++instructions; }
        int instructions = 0;
    } counter;
    const std::string three_tensix_nops = ".fill 3, 4, 0x08000000;";
    assemble("a", three_tensix_nops + "li t1, 50; 1: addi t1, t1, -1; bnez t1, 1b" + kFinish, "0x8000");
    EXPECT_EQ(run_with({}, {.observers = {&counter}}).cycles, run_with().cycles);
    EXPECT_EQ(counter.instructions, 3);
}

}  // namespace
}  // namespace tilesim
