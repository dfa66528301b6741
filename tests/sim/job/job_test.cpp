#include "sim/job/job.h"

#include <cmath>
#include <random>

#include "models/events/unmodelled.h"
#include "sim/job/npy.h"
#include "tests/sim/job/workspace.h"

namespace tilesim {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;
using Cases = std::vector<std::pair<std::string, std::string>>;

constexpr const char* kSourceJob = R"({
  "compute": {"source": "kernel.cpp", "defines": {"POOL": "MAX", "N": 3, "ON": true}},
  "buffers": {
    "x": {"cb": 0, "format": "Float32", "input": "x.npy"},
    "one": {"cb": 1, "format": "Float16_b", "pages": 1, "shape": [32, 32], "fill": 1.0},
    "out": {"cb": 16, "format": "Bfp8_b", "output": true, "expect": "x.npy"}
  }
})";

constexpr const char* kElfJob = R"({
  "elf": {"trisc0": "a.elf", "done": {"address": "0x100", "value": -1}},
  "buffers": {"in": {"address": 4096, "format": "raw", "input": "kernel.cpp"}}
})";

class JobFile : public Workspace {
protected:
    void SetUp() override {
        write("kernel.cpp", "// ");
        write_npy(path("x.npy"), Tensor({40, 64}));
    }

    Job load(const std::string& text, const std::vector<std::string>& overrides = {}) {
        return read_job(write("job.json", text), overrides);
    }

    void expect_overrides_refused(const char* job, const Cases& cases) {
        for (const auto& each : cases) {
            EXPECT_THAT(refusal([&] { load(job, {each.first}); }), HasSubstr(each.second)) << each.first;
        }
    }
};

TEST_F(JobFile, HasThePromisedDefaults) {
    const Job job = load(kSourceJob);
    const Compute compute = job.kernels.at(0);
    EXPECT_THAT(compute.defines, ElementsAre(Pair("N", "3"), Pair("ON", "true"), Pair("POOL", "MAX")));
    EXPECT_EQ(compute.math_fidelity, "HiFi4");
    EXPECT_FALSE(compute.fp32_dest_acc_en || compute.dst_full_sync_en);
    ASSERT_EQ(job.buffers.size(), 3);
    EXPECT_EQ(job.buffers[0].pages, 2);
    EXPECT_EQ(job.buffers[0].memory, Memory::Dram);
    EXPECT_EQ(job.buffers[0].pad.value, 0);
    EXPECT_EQ(job.buffers[1].fill, 1);
    EXPECT_THAT(job.buffers[2].shape, ElementsAre(40, 64));
}

TEST_F(JobFile, IsReadAsPeopleSaveAndTypeIt) {
    const Job job = load(
        "\xEF\xBB\xBF{\r\n // a note\r\n \"Version\": 1, \"Chip\": \"Blackhole\",\r\n"
        R"("COMPUTE": {"source": "./kernel.cpp", "math_fidelity": "lofi", "fp32_dest_acc_en": "True"},
           "expect_findings": "ten-4245",
           "buffers": {"x": {"CB": "0x10", "format": "FLOAT16_B", "memory": "L1", "pages": 4.0, "shape": 7,
                             "fill": "-inf", "pad": "Neutral:Max"}}})");
    EXPECT_EQ(job.kernels.at(0).math_fidelity, "LoFi");
    EXPECT_TRUE(job.kernels.at(0).fp32_dest_acc_en);
    EXPECT_THAT(job.expect_findings, ElementsAre("TEN-4245"));
    const Buffer& x = job.buffers.at(0);
    EXPECT_EQ(std::tuple(x.cb, x.codec->format, x.memory, x.pages, x.fill, x.pad.kind),
              std::tuple(16, DataFormat::Float16_b, Memory::L1, 4, -INFINITY, Pad::Kind::NeutralForMax));
}

TEST_F(JobFile, OverridesReplaceAddAndRemove) {
    const Job job =
        load(kSourceJob, {"compute.defines.POOL=SUM", "compute.defines.N=null", "compute.defines.on=1.50",
                          "compute.runtime_args=[1,-2]", "compute.runtime_args.2=0x10", "buffers.one.shape.1=64",
                          "buffers.*.Format=Tf32", "buffers.out=null", R"(buffers.new={"cb":5,"format":"Float32"})"});
    const Compute compute = job.kernels.at(0);
    EXPECT_THAT(compute.defines, ElementsAre(Pair("ON", "true"), Pair("POOL", "SUM"), Pair("on", "1.50")));
    const auto is = [](uint32_t value) { return testing::Field(&RuntimeArgument::value, value); };
    EXPECT_THAT(compute.runtime_args, ElementsAre(is(1), is(0xFFFFFFFE), is(16)));
    ASSERT_EQ(job.buffers.size(), 3);
    EXPECT_EQ(job.buffers[0].codec->format, DataFormat::Tf32);
    EXPECT_EQ(job.buffers[1].codec->format, DataFormat::Tf32);
    EXPECT_THAT(job.buffers[1].shape, ElementsAre(32, 64));
    EXPECT_EQ(job.buffers[2].name, "new");
}

TEST_F(JobFile, KernelsNeedNamesOfTheirOwn) {
    const std::string kernel = R"({"name": "a", "compute": {"source": "kernel.cpp"}, "buffers": {}})";
    const std::string job = R"({"kernels": [)" + kernel + "," + kernel + "]}";
    EXPECT_EQ(load(job, {"kernels.1.name=b"}).kernels.size(), 2);
    EXPECT_THAT([&] { load(job); }, testing::ThrowsMessage<InputError>(testing::HasSubstr("a name of its own")));
}

TEST_F(JobFile, TraceSettingsAreListsOrTextWithCommas) {
    const TraceOptions trace =
        load(kSourceJob, {"trace.formats=vcd,JSON", "trace.cycles=[5,9]", R"(trace.units=["math","pack"])"}).trace;
    EXPECT_EQ(std::tuple(trace.vcd, trace.json, trace.first_cycle, trace.last_cycle), std::tuple(true, true, 5, 9));
    EXPECT_THAT(trace.units, ElementsAre("math", "pack"));
}

TEST_F(JobFile, FaultsInTheTextNameTheFileAndLine) {
    const Cases cases{
        {"", "job.json:1: not valid JSON"},
        {"{\n\"chip\": \"blackhole\",\n}", "job.json:3: not valid JSON"},
        {R"({"pad": -Infinity})", R"(write "nan", "inf" or "-inf")"},
        {"[1]", "job.json: expected an object, found a list"},
        {"{}", "either \"compute\""},
        {"{\"chip\": 1,\n\"chip\": 2}", "job.json:2: the key \"chip\" appears twice"},
        {"{\"chip\": 1,\n\"Chip\": 2}", "job.json:2: Chip: the key \"chip\" appears twice"},
        {"{\n\n\"bufers\": {}}", R"(job.json:3: bufers: unknown key "bufers"; did you mean "buffers"?)"},
        {"{\"compute\": {\n\"source\": 5}}", "job.json:2: compute.source: expected a string, found 5"},
        {R"({"version": 2, "novelty": 1})", "version 1"},
        {R"({"max_cycles": 1e999})", "job.json:1: not valid JSON"},
        {std::string(100000, '['), "nested more than"},
        {std::string(17 << 20, ' '), "the limit is"},
    };
    for (const auto& each : cases) {
        EXPECT_THAT(refusal([&] { load(each.first); }), HasSubstr(each.second));
    }
}

TEST_F(JobFile, BadValuesAreRefusedWithTheirCause) {
    expect_overrides_refused(
        kSourceJob,
        {
            {"chip", "expected PATH=VALUE"},
            {"a..b=1", "expected PATH=VALUE"},
            {"chip=blackhol", "did you mean \"blackhole\""},
            {"max_cycles=0", "job.json with --set max_cycles=0: max_cycles: expected a whole number from 1"},
            {"expect_findings=TEN-4254", "did you mean \"TEN-4245\""},
            {"trace.formats=vcd,fst", "unknown trace format 'fst'"},
            {"trace.formats=fst", "trace.formats: unknown trace format"},
            {"trace.cycles=[9,5]", "not a range of cycles"},
            {"trace.watch=dst:5000", "trace.watch"},
            {"elf={}", "either \"compute\""},
            {"compute.source=gone.cpp", "gone.cpp: cannot read it"},
            {"compute.source.x=1", "compute.source is a string"},
            {"compute.defines.A B=1", "not a macro name"},
            {R"(compute.defines={"A":"1\n2"})", "no control characters"},
            {R"(compute.defines={"A":[]})", "found a list"},
            {"compute.compile_args=[4294967296]", "compute.compile_args.0: expected a whole number"},
            {"compute.include_dirs=gone", "gone is not a folder"},
            {"compute.math_fidelity=HiFi5", "unknown fidelity"},
            {"compute.fp32_dest_acc_en=maybe", "expected true or false"},
            {"buffers.ot.cb=1", "did you mean \"out\""},
            {"buffers.a/b={}", "also a file name"},
            {"buffers.x.cb=32", "from 0 to 31"},
            {"buffers.x.cb=1.5", "found 1.5"},
            {"buffers.x.cb=null", "\"cb\" is missing"},
            {"buffers.x.cb=1", "already belongs to \"x\""},
            {"buffers.x.pages=0", "from 1 to"},
            {"buffers.x.format=bfloat16", "\"Float16_b\""},
            {"buffers.x.format=raw", "choose from Float32, Tf32"},
            {"buffers.x.fill=1", "not both"},
            {"buffers.x.shape=[64,40]", "x.npy has the shape [40, 64], but the buffer's is [64, 40]"},
            {"buffers.x.input=kernel.cpp", "not a .npy file"},
            {"buffers.x.output=true", "one producer"},
            {"buffers.x.expect=x.npy", "only an output"},
            {"buffers.x.address=0", "for jobs from ELF files"},
            {"buffers.x.pad=neutral:mx", "did you mean \"neutral:max\""},
            {"buffers.one.shape=null", "\"shape\" is missing"},
            {"buffers.one.shape=[1000000,1000000]", "past the limit"},
            {"buffers.one.shape.3=1", "an index from 0 to 2"},
            {"buffers.one.fill=1e39", "too large"},
            {"buffers.out.atol=-1", "0 or more"},
            {"buffers.x.tile=[3,32]", "1, 2, 4, 8, 16 or 32 rows"},
            {"buffers.x.tile=16", "[ROWS, COLUMNS]"},
            {"buffers.x.layout=rows", "row_major"},
            {"buffers.x.sign_magnitude=true", "Int32 and Int8"},
            {R"(buffers.one={"cb":1,"format":"Bfp4_b","layout":"row_major"})", "cannot be row-major"},
            {R"(buffers.one={"cb":1,"format":"UInt8","layout":"row_major","tile":[1,32]})", "at least 64 bytes"},
            {R"(buffers.one={"cb":1,"format":"UInt8","shape":[1],"fill":256})", "whole numbers from 0 to 255"},
            {R"(buffers.one={"cb":1,"format":"Int8","shape":[1],"fill":1,"pad":-128})", "from -127 to 127"},
        });
}

TEST_F(JobFile, ARowMajorBufferHoldsTwoRowsOfTiles) {
    const Job job = load(kSourceJob, {"buffers.x.layout=row_major", "buffers.x.tile=[8,16]", "buffers.x.pages=null"});
    EXPECT_EQ(std::tuple(job.buffers.at(0).pages, job.buffers.at(0).tiles()), std::tuple(8, 20));
}

TEST_F(JobFile, BadValuesOfAnElfJobAreRefusedWithTheirCause) {
    EXPECT_EQ(load(kElfJob).elf.at(0).done.at(0).value, 0xFFFFFFFF);
    expect_overrides_refused(kElfJob, {
                                          {"elf.trisc0=null", "no core would start"},
                                          {"elf.release=[]", "no core would start"},
                                          {"elf.release=brisc", "brisc has no program"},
                                          {"elf.trisc3=a.elf", "unknown key"},
                                          {"elf.done=[]", "at least one word"},
                                          {"elf.done.address=2", "multiple of 4"},
                                          {R"(elf.writes={"address":0})", "either \"words\" or \"file\""},
                                          {"buffers.in.cb=0", "give an \"address\""},
                                          {"buffers.in.bytes=4", "has the shape [3]"},
                                          {"buffers.in.input=x.npy", "copied with its header"},
                                          {"buffers.in.shape=[3]", "for tensors"},
                                      });
}

TEST_F(JobFile, TheChipIsChosenByName) { EXPECT_EQ(load(kSourceJob, {"chip=wormhole"}).chip->l1_bytes, 1464 * 1024); }

TEST_F(JobFile, ADamagedJobIsReadOrRefusedByName) {
    std::mt19937 random(533);
    const std::string_view pieces = "{}[]\",:-.0159aeZ \\\xFF";
    for (int trial = 0; trial < 2000; ++trial) {
        std::string text = trial % 2 == 0 ? kSourceJob : kElfJob;
        text[random() % text.size()] = pieces[random() % pieces.size()];
        ASSERT_THAT(refusal([&] { load(text); }), testing::AnyOf("(accepted)", HasSubstr("job.json"))) << text;
    }
}

}  // namespace
}  // namespace tilesim
