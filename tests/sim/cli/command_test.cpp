#include <nlohmann/json.hpp>

#include "tests/sim/job/workspace.h"

namespace tilesim {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class Command : public Workspace {
protected:
    void SetUp() override {
        nlohmann::ordered_json job = nlohmann::ordered_json::parse(R"({
            "compute": {"runtime_args": [4], "defines": {"EXTRA": ""}},
            "buffers": {"x": {"cb": 0, "format": "Float16_b", "input": "x.npy"},
                        "y": {"cb": 16, "format": "Float16_b", "output": true, "expect": "x.npy"}}})");
        job["compute"]["source"] = TILESIM_SOURCE_DIR "/tests/sim/cli/kernels/copy.cpp";
        write("job.json", job.dump());
    }

    int tilesim(const std::string& arguments, const std::string& variables = "") {
        return shell(variables + " TILESIM_CACHE_DIR='" TILESIM_TEST_CACHE "' '" TILESIM_BINARY "' " + arguments);
    }

    int run(const std::string& arguments, const std::string& variables = "") {
        if (!has("x.npy")) {
            numpy("np.save('x.npy', np.arange(40 * 50).reshape(40, 50) % 251)");
        }
        return tilesim("run job.json " + arguments, variables);
    }

    int run_on_mock(const std::string& mode, const std::string& arguments = "") {
        return run("--peer '" TILESIM_MOCK_PEER "' " + arguments, "MOCK_PEER=" + mode);
    }

    nlohmann::json report() const { return nlohmann::json::parse(read("out/report.json")); }
};

class Peer : public Command {};
class Rules : public Command {};

TEST_F(Command, KeepsItsExitCodeWhenTheMessageCannotBeWritten) {
    EXPECT_EQ(shell("('" TILESIM_BINARY "' run missing.json 2>/dev/full)"), 2);
}

TEST_F(Command, TheBundledApiRefusesSmallTiles) {
    EXPECT_EQ(run("--set 'buffers.x.tile=[16,32]'"), 2);
    EXPECT_THAT(printed, HasSubstr("LLK_OWN_TILE_SHAPES"));
}

TEST_F(Command, APassingJobWritesItsTensorAndReport) {
    ASSERT_EQ(run("--quiet"), 0) << printed;
    EXPECT_THAT(printed, AllOf(StartsWith("y: 2,000 values as expected"), ContainsRegex("PASS +[0-9,]+ cycles"),
                               Not(HasSubstr("SystemC"))));
    numpy("y = np.load('out/y.npy'); assert y.dtype == np.float32 and np.array_equal(y, np.load('x.npy'))");
    EXPECT_EQ(report()["version"], 1);
    EXPECT_EQ(report()["status"], "pass");
    EXPECT_GT(report()["cycles"], 4 * 32);
    EXPECT_EQ(report()["findings"], nlohmann::json::array());
    ASSERT_EQ(tilesim("disasm " + report()["programs"]["trisc2"].dump()), 0) << printed;
    EXPECT_THAT(printed, AllOf(HasSubstr("copy.cpp:16 pack_tile"), HasSubstr("STALLWAIT"), HasSubstr("addi")));
}

class Sequence : public Command {
protected:
    // Two copies, the second of which reads the first one's output.
    void SetUp() override {
        Command::SetUp();
        const auto first = nlohmann::ordered_json::parse(read("job.json"));
        auto second = first;
        second["name"] = "wide";
        second["compute"]["fp32_dest_acc_en"] = true;
        second["buffers"] = nlohmann::ordered_json::parse(R"({
            "x": {"cb": 0, "format": "Float16_b", "pages": 3, "from": "y"},
            "z": {"cb": 16, "format": "Float32", "output": true, "expect": "x.npy"}})");
        write("job.json", nlohmann::ordered_json{{"kernels", {first, second}}}.dump());
    }
};

TEST_F(Sequence, ALaterKernelReadsAnEarlierOutputAndEachHasItsCycles) {
    for (const std::string memory : {"dram", "l1"}) {
        ASSERT_EQ(run("--set kernels.0.buffers.y.memory=" + memory), 0) << printed;
        EXPECT_THAT(printed, AllOf(HasSubstr("z: 2,000 values as expected"), ContainsRegex("wide: [0-9,]+ cycles")));
    }
    const nlohmann::json kernels = report()["kernels"];
    EXPECT_EQ(kernels.at(0)["name"], "kernels.0");
    EXPECT_EQ(report()["cycles"], kernels.at(0)["cycles"].get<int>() + kernels.at(1)["cycles"].get<int>());
}

TEST_F(Sequence, TensixStateCarriesOver) {
    const std::string take = " --set 'kernels.1.compute.defines.EXTRA=MATH(TTI_SEMGET(128))'";
    ASSERT_EQ(run(take + " --trace json"), 0) << printed;
    EXPECT_EQ(report()["findings"].at(0)["kernel"], "wide");
    EXPECT_THAT(read("out/trace.jsonl"), ContainsRegex("SEMGET[^\n]*copy.cpp:20"));
    ASSERT_EQ(run(take + " --set 'kernels.0.compute.defines.EXTRA=MATH(TTI_SEMPOST(128))'"), 0) << printed;
    ASSERT_EQ(report()["findings"].size(), 1);
    EXPECT_EQ(report()["findings"].at(0)["rule"], "left-held");
}

TEST_F(Sequence, AHangNamesItsKernelAndEndsTheJob) {
    ASSERT_EQ(run("--set kernels.0.compute.runtime_args=5"), 1) << printed;
    EXPECT_THAT(printed, HasSubstr("in kernels.0, deadlock"));
    EXPECT_FALSE(has("out/z.npy"));
}

TEST_F(Sequence, RefusesWhatCannotBeFedOrSaved) {
    for (const auto& [assignment, cause] : {std::pair{"kernels.1.buffers.x.from=z", "unknown earlier output"},
                                            {"kernels.1.buffers.x.format=Float32", "tiles of 2048 bytes"},
                                            {"kernels.1.buffers.x.fill=1", "the earlier output decides"},
                                            {"kernels.0.buffers.y=null", "no earlier kernel has an output"},
                                            {"kernels=[]", "1 to 256 kernels"}}) {
        EXPECT_EQ(run(std::string("--set ") + assignment), 2);
        EXPECT_THAT(printed, HasSubstr(cause));
    }
}

TEST_F(Command, AMismatchShowsWrongValuesBesideRightOnes) {
    numpy("e = np.arange(40 * 50.0).reshape(40, 50) % 251; e[1, 2] += 0.5; np.save('e.npy', e)");
    ASSERT_EQ(run("--set buffers.y.expect=e.npy --trace vcd,json"), 1) << printed;
    EXPECT_THAT(printed, AllOf(HasSubstr("1 of 2,000 values is wrong"), ContainsRegex("y\\[1, 2\\] +52 +52.5"),
                               HasSubstr("FAIL")));
    EXPECT_EQ(report()["status"], "fail");
    EXPECT_EQ(report()["outputs"]["y"]["comparison"]["first_wrong"][0]["expected"], 52.5);
    EXPECT_TRUE(has("out/y.npy") && has("out/trace.vcd") && has("out/trace.jsonl"));
    EXPECT_EQ(run("--set buffers.y.expect=e.npy --set buffers.y.atol=0.5"), 0) << printed;
    EXPECT_FALSE(has("out/trace.vcd") || has("out/trace.jsonl"));
}

TEST_F(Command, AFindingShowsItsSourceLine) {
    ASSERT_EQ(run("--set 'compute.defines.EXTRA=MATH(TTI_SEMGET(128)); MATH(TTI_SEMGET(128))'"), 0) << printed;
    EXPECT_THAT(printed, AllOf(HasSubstr("warning semaphore-saturated"), HasSubstr("copy.cpp:20: EXTRA;"),
                               HasSubstr("first of 2"), HasSubstr("1 warning")));
    const nlohmann::json finding = report()["findings"].at(0);
    EXPECT_EQ(finding["source"]["line"], 20);
    EXPECT_EQ(finding["thread"], "math");
    EXPECT_THAT(finding["instruction"].get<std::string>(), StartsWith("SEMGET"));
}

TEST_F(Command, ADeadlockSaysWhoWaitsWhere) {
    ASSERT_EQ(run("--set compute.runtime_args.0=5"), 1) << printed;
    EXPECT_THAT(printed,
                AllOf(HasSubstr("deadlock"), HasSubstr("trisc0"), HasSubstr("copy.cpp:9: cb_wait_front(0, 1);")));
    EXPECT_THAT(printed, ContainsRegex("buffer x +cb 0 .*4 pushed, 4 popped.*its input has 4 tiles"));
    EXPECT_EQ(report()["status"], "hang");
    EXPECT_TRUE(has("out/y.npy"));
}

TEST_F(Command, AnUnmodelledInstructionIsNamed) {
    ASSERT_EQ(run(""), 0) << printed;
    // One column of lanes would execute the SFPNOT, and the others would take it as a macro's template.
    const std::string mixed = "MATH(TTI_SFPCONFIG(6, 15, 9)); MATH(TTI_SFPNOT(0, 0, 12, 0))";
    EXPECT_EQ(run("--set 'compute.defines.EXTRA=" + mixed + "' --trace json"), 3);
    EXPECT_THAT(printed, AllOf(HasSubstr("SFPNOT"), HasSubstr("copy.cpp:20")));
    EXPECT_FALSE(has("out/report.json") || has("out/y.npy"));
    EXPECT_TRUE(has("out/trace.jsonl"));
}

TEST_F(Command, BrokenInputGivesExitCode2AndLeavesNoOldReport) {
    const std::pair<const char*, const char*> cases[] = {
        {"--set buffers.x.fromat=Tf32", "did you mean \"format\""},
        {"--set buffers.x.input=job.json", "not a .npy file"},
        {"--set 'compute.defines.EXTRA=oops()'", "copy.cpp:20"},
        {"--set buffers.x.pages=1000", "fewer \"pages\""},
        {"--set buffers.y.expect=null --set buffers.y.shape=[2000,2000] --set buffers.y.memory=l1", "bytes of L1"},
        {"--set compute=null --set elf.brisc=x.npy --set buffers=null --set elf.done.address=0 --set elf.done.value=1",
         "not an ELF file"},
        {"--trace perfeto", "perfeto"},
        {"--peer gone.so", "gone.so: cannot read it"},
        {"--peer x.npy", "x.npy cannot be a peer"},
        {"--peer x.npy --trace vcd", "a peer gives no traces"},
    };
    for (const auto& [arguments, cause] : cases) {
        ASSERT_EQ(run_on_mock("copy"), 0) << printed;
        EXPECT_EQ(run(arguments), 2) << arguments;
        EXPECT_THAT(printed, HasSubstr(cause));
        EXPECT_FALSE(has("out/report.json")) << arguments;
    }
}

TEST_F(Command, ATraceThatCannotBeWrittenDoesNotCostTheResults) {
    ASSERT_EQ(run(""), 0) << printed;
    EXPECT_EQ(run("--trace json", "trap '' XFSZ; ulimit -f 40;"), 2);
    EXPECT_THAT(printed, HasSubstr("trace.jsonl"));
    EXPECT_EQ(report()["files"], nlohmann::json({"report.json", "y.npy"}));
}

TEST_F(Command, NeverOverwritesAnInput) {
    ASSERT_EQ(run_on_mock("copy"), 0) << printed;
    EXPECT_EQ(run_on_mock("copy", "--set buffers.x.input=out/../out/y.npy"), 2);
    EXPECT_THAT(printed, HasSubstr("would overwrite it"));
    EXPECT_EQ(run_on_mock("copy", "--set buffers.x.input=out/y.npy --set buffers.y=null"), 0) << printed;
    EXPECT_TRUE(has("out/y.npy"));
    EXPECT_EQ(run("--out x.npy"), 2);
    EXPECT_THAT(printed, HasSubstr("cannot create the folder"));
}

TEST_F(Command, RemovesOnlyWhatAnEarlierRunWrote) {
    write("out/mine.npy", "");
    ASSERT_EQ(run_on_mock("copy"), 0) << printed;
    ASSERT_EQ(run_on_mock("copy", "--set buffers.y=null"), 0) << printed;
    EXPECT_FALSE(has("out/y.npy"));
    EXPECT_TRUE(has("out/mine.npy"));
}

TEST_F(Command, ExplainsItsUse) {
    const std::tuple<const char*, int, const char*> cases[] = {{"", 2, "Usage:"},
                                                               {"--help", 0, "Exit codes"},
                                                               {"--version", 0, "tilesim 0."},
                                                               {"run --help", 0, "--trace-cycles"},
                                                               {"rnu", 2, "did you mean \"run\""},
                                                               {"wy job.json", 2, "did you mean \"why\""},
                                                               {"run", 2, "name a file"},
                                                               {"run a b", 2, "unexpected argument \"b\""},
                                                               {"run a --trce=vcd", 2, "did you mean \"trace\""},
                                                               {"run a --out", 2, "--out"},
                                                               {"run a --out b --out c", 2, "twice"},
                                                               {"run a --peer-timeout soon", 2, "seconds"},
                                                               {"run gone.json", 2, "gone.json: cannot read it"},
                                                               {"disasm job.json", 2, "not an ELF file"},
                                                               {"rules ten-4245", 0, "advice:"},
                                                               {"rules TEN-4246", 2, "did you mean \"TEN-4245\""}};
    for (const auto& [arguments, code, text] : cases) {
        EXPECT_EQ(tilesim(arguments), code) << arguments;
        EXPECT_THAT(printed, HasSubstr(text));
    }
}

TEST_F(Rules, ThePageIsCurrent) {
    ASSERT_EQ(tilesim("rules --markdown"), 0);
    EXPECT_EQ(printed, read_file(TILESIM_SOURCE_DIR "/docs/rules.md"))
        << "run: build/bin/tilesim rules --markdown > docs/rules.md";
}

TEST_F(Rules, TheTimingPageIsCurrent) {
    ASSERT_EQ(tilesim("timing --markdown"), 0);
    EXPECT_EQ(printed, read_file(TILESIM_SOURCE_DIR "/docs/timing-parameters.md"))
        << "run: build/bin/tilesim timing --markdown > docs/timing-parameters.md";
}

TEST_F(Peer, GetsTensorsThatSpanSeveralWindowsAndCountsNoCycles) {
    numpy("np.save('x.npy', np.random.default_rng(533).integers(0, 128, (1500, 1500)))");
    ASSERT_EQ(run_on_mock("copy", "--set 'buffers.*.format=Bfp8_b'"), 0) << printed;
    EXPECT_TRUE(report()["cycles"].is_null());
    EXPECT_GT(report()["simulation_seconds"], 0);
    EXPECT_EQ(report()["outputs"]["y"]["comparison"]["total"], 1500 * 1500);
}

TEST_F(Peer, EveryWayOfFailingEndsWithAMessage) {
    const std::tuple<const char*, const char*, int, const char*> cases[] = {
        {"refuse", "", 3, "UnsupportedFunctionality: debug bit 11"},
        {"crash", "", 3, "crashed"},
        {"freeze", "--peer-timeout 0.1", 3, "gave no answer"},
        {"spin", "--peer-timeout 0.1 --set max_cycles=1e15", 1, "not finished after 0.1 s"},
        {"spin", "--set max_cycles=1000", 1, "not finished after 1,000 clocks"},
        {"wormhole", "", 2, "PCI device 0x401e"}};
    for (const auto& [mode, arguments, code, text] : cases) {
        EXPECT_EQ(run_on_mock(mode, arguments), code) << mode;
        EXPECT_THAT(printed, HasSubstr(text));
    }
}

}  // namespace
}  // namespace tilesim
