#include "sim/run/run.h"
#include "tests/sim/job/workspace.h"

namespace tilesim {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::Field;

class Zones : public Workspace {
protected:
    RunResult run_job(const std::string& text, const std::vector<std::string>& overrides = {}) {
        write("job.json", text);
        const Job job = read_job(path("job.json"), overrides);
        return run(PreparedJob(job));
    }

    RunResult run_kernel(const std::vector<std::string>& overrides) {
        write("kernel.cpp", R"(#include "api/compute/common.h"
            void kernel_main() {
                DeviceZoneScopedN("outer, \"quoted\"");
                for (uint32_t round = 0; round < get_arg_val<uint32_t>(0); ++round) {
                    DeviceZoneScopedN("inner");
                    DeviceZoneScopedSumN1("sum");
                    asm volatile(".rept 100\n nop\n .endr");
                }
                DeviceTimestampedData("data", 0x123456789);
                DeviceRecordEvent(77);
                UNPACK(cb_wait_front(0, get_arg_val<uint32_t>(1)));
            })");
        return run_job(R"({"compute": {"source": "kernel.cpp"}, "buffers": {"a": {"cb": 0, "format": "Float16_b"}}})",
                       overrides);
    }

    static std::vector<Zone> of(const RunResult& result, std::string_view core) {
        std::vector<Zone> zones = result.zones;
        std::erase_if(zones, [core](const Zone& zone) { return zone.core != core; });
        return zones;
    }

    static auto is(const std::string& name, unsigned line, Zone::Kind kind = Zone::Kind::Scope) {
        return AllOf(Field(&Zone::name, name), Field(&Zone::kind, kind),
                     Field(&Zone::source, Field(&SourceLocation::line, line)));
    }
};

TEST_F(Zones, NestInsideTheKernelWithTheirPlacesAndValues) {
    using enum Zone::Kind;
    const RunResult result = run_kernel({"compute.runtime_args=[2, 0]", "compute.defines.TT_METAL_PROFILER_SUM=1"});
    const std::vector<Zone> zones = of(result, "trisc1");
    ASSERT_THAT(zones, ElementsAre(is("TRISC-KERNEL", 0), is("outer, \"quoted\"", 3), is("inner", 5),
                                   is("sum", 6, Total), is("inner", 5), is("data", 9, Data), is("", 10, Event)));
    EXPECT_EQ(zones[1].source.file, path("kernel.cpp"));
    EXPECT_LT(zones[1].end, zones[0].end);
    EXPECT_LT(zones[2].end, zones[4].start);
    EXPECT_NEAR(zones[4].end - zones[4].start, 125, 25);
    EXPECT_GT(zones[3].data, 200);
    EXPECT_LT(zones[3].data, zones[4].end - zones[2].start);
    EXPECT_EQ(zones[5].data, 0x123456789);
    EXPECT_EQ(zones[6].data, 77);
    EXPECT_THAT(of(result, "brisc"), ElementsAre(is("BRISC-KERNEL", 0)));
    EXPECT_THAT(of(result, "ncrisc"), ElementsAre(is("NCRISC-KERNEL", 0)));
}

TEST_F(Zones, BeyondTheLogAreCountedAndHarmNothing) {
    const RunResult result = run_kernel({"compute.runtime_args=[10000, 0]"});
    EXPECT_EQ(result.status, RunResult::Status::Pass);
    EXPECT_GT(result.zones_dropped, 0);
    EXPECT_EQ(result.zones.size() + result.zones_dropped, 2 + 3 * (10'000 + 4));
    const std::vector<Zone> zones = of(result, "trisc2");
    EXPECT_GT(zones.size(), 3000);
    EXPECT_GT(zones.at(1).end - zones.at(1).start, 10'000 * 100);
}

TEST_F(Zones, ThatAreOpenInAHangEndWithTheRun) {
    const RunResult result = run_kernel({"compute.runtime_args=[0, 1]"});
    EXPECT_EQ(result.status, RunResult::Status::Hang);
    EXPECT_EQ(of(result, "trisc0").at(1).end, result.cycles);
    EXPECT_LT(of(result, "trisc1").at(1).end, result.cycles);
}

TEST_F(Zones, OfTheLlkHarnessAreReadFromItsBuffer) {
    // The marker's hash, 0xA541, was worked out in Python.
    assemble("a", R"(
        .equ _ZN12llk_profiler6bufferE, 0xFFB00010
        li a0, 0xFFB00010; li a1, 0x50000; sw a1, 0(a0); li a1, 0x51000
        .irp word, 0xAA541001, 10, 0x9A541001, 15, 1, 2, 0xBA541001, 30; li a0, \word; sw a0, 0(a1); addi a1, a1, 4; .endr
        li t0, 1; sw t0, 0x400(zero); j .
        .section .profiler_meta, "a"; .asciz "LLK_PROFILER:a.cpp:12:A:LOOP")");
    const RunResult result =
        run_job(R"({"elf": {"trisc1": {"file": "a.elf"}, "done": [{"address": "0x400", "value": 1}]}})");
    ASSERT_THAT(result.zones, ElementsAre(is("A:LOOP", 12), is("A:LOOP", 12, Zone::Kind::Data)));
    EXPECT_EQ(result.zones[0].start, 0x1'0000000A);
    EXPECT_EQ(result.zones[0].end, 0x1'0000001E);
    EXPECT_EQ(result.zones[1].data, 0x1'00000002);
}

}  // namespace
}  // namespace tilesim
