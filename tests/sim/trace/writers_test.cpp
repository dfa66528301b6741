// The writers, fed with events by hand. command_test.py covers traces of real runs.
#include <rapidcheck.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <nlohmann/json.hpp>
#include <numeric>
#include <random>
#include <sstream>

#include "isa/fields.h"
#include "sim/trace/text_cache.h"
#include "sim/trace/trace_file.h"
#include "sim/trace/trace_writers.h"
#include "tests/sim/job/workspace.h"

namespace tilesim {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr uint32_t kNopWord = 0x02000000;
constexpr uint16_t kFiveInDst = 0x2081;

Row row_of(uint16_t first_cell) {
    Row row{};
    row[0] = first_cell;
    return row;
}

std::string then_zeros(const std::string& first) { return first + ",0,0,0,0,0,0,0,0,0,0,0,0,0,0,0"; }

class TraceWriters : public Workspace {
protected:
    void open() {
        writers = make_trace_writers(options, path(""), [this](Core, uint32_t) { return source; });
    }

    template <typename Event>
    void emit(const Event& event) {
        for (const auto& writer : writers) {
            writer->on(event);
        }
    }

    void finish() {
        for (const auto& writer : writers) {
            writer->finish({});
        }
    }

    void set(Cycle cycle, ConfigField field) {
        emit(ConfigWritten{cycle, nop, false, 0, field.on(Arch::Blackhole).word, 0, field.on(Arch::Blackhole).mask()});
    }

    std::vector<nlohmann::json> events() const {
        std::vector<nlohmann::json> parsed;
        std::istringstream lines(read("trace.jsonl"));
        for (std::string line; std::getline(lines, line);) {
            parsed.push_back(nlohmann::json::parse(line));
        }
        return parsed;
    }

    // "CYCLE VALUE" for each change of a signal, as GTKWave's own reader sees it.
    std::vector<std::string> changes(const std::string& signal) {
        EXPECT_EQ(shell(TILESIM_PYTHON " -B " TILESIM_SOURCE_DIR "/tests/sim/trace/readers.py trace.vcd " + signal), 0)
            << printed;
        return nlohmann::json::parse(printed);
    }

    size_t files_left() const { return std::distance(std::filesystem::directory_iterator(path("")), {}); }

    TraceOptions options{.vcd = true, .json = true};
    SourceLocation source{.file = "/somewhere/kernel.cpp", .line = 7, .api_call = "copy_tile"};
    Issue nop{.cycle = 1, .origin = {0x100, Core::Trisc1}, .word = kNopWord, .thread = 1};
    std::vector<std::unique_ptr<TraceWriter>> writers;
};

TEST_F(TraceWriters, EveryKindOfEventFitsTheSchema) {
    open();
    const WideRow datums{row_of(1), row_of(0x2000)};
    emit(InstructionIssued{nop});
    emit(ThreadStalled{2, 1, Stall::NoInstruction, nullptr});
    for (auto reason = static_cast<int>(Stall::Semaphore); reason <= static_cast<int>(Stall::WaitGateLag); ++reason) {
        emit(ThreadStalled{2, 1, static_cast<Stall>(reason), &nop});
    }
    for (const Cause cause : {Cause(nop), Cause(nop.origin), Cause(Origin{4, Core::Ncrisc})}) {
        emit(DstWritten{3, cause, 1023, datums.high, true});
        emit(DstFlagsWritten{3, cause, 0, 1024, false});
        emit(SrcWritten{3, cause, Src::B, 1, 63, datums});
        emit(LregWritten{3, cause, 16, {0xdeadbeef, 1}});
        emit(BankChanged{3, cause, Src::A, 1, BankOwner::Matrix, DataFormat::Tf32});
        emit(ConfigWritten{3, cause, false, 1, 1, 0, ~0U});
        emit(ConfigWritten{3, cause, true, 2, 1, 0, 5});
        emit(GprWritten{3, cause, 2, 63, ~0U});
        emit(SemaphoreChanged{3, cause, 7, 15, 15});
        emit(DebugFeaturesWritten{3, cause, 0, 0x800});
        emit(L1Packed{3, cause, 0x1000, 128});
        emit(NocTransferred{3, cause, true, {1, 2}, uint64_t{1} << 33, 0x1000, 2048});
        emit(Finding{3, cause, Rule::LowHalfWriteClobbersHighHalf, "rows 0-3"});
    }
    finish();
    EXPECT_EQ(events().size(), 1 + 1 + static_cast<int>(Stall::WaitGateLag) + 3 * 13 + 1);
    EXPECT_THAT(changes("vector.lreg16").back(), testing::StartsWith("3 deadbeef,00000001,00000000,"));
    EXPECT_EQ(shell(TILESIM_PYTHON " -B " TILESIM_SOURCE_DIR "/tests/sim/trace/readers.py trace.jsonl"), 0) << printed;
}

TEST_F(TraceWriters, ConfigurationWritesNameOnlyTheFieldsThatChanged) {
    open();
    const uint32_t kept = cfg::ALU_ACC_CTRL_SFPU_Fp32_enabled.on(Arch::Blackhole).mask();
    emit(ConfigWritten{1, nop, false, 0, 1, kept | 1U << 29, kept | 5U << 17});
    finish();
    EXPECT_EQ(events()[1]["changed"],
              (nlohmann::json{{"ALU_ACC_CTRL_Fp32_enabled", 0}, {"ALU_FORMAT_SPEC_REG0_SrcA", 5}}));
}

TEST_F(TraceWriters, WideRowsJoinTheirHalves) {
    open();
    set(1, cfg::ALU_ACC_CTRL_Fp32_enabled);
    emit(DstWritten{2, nop, 17, row_of(kFiveInDst), true});  // 32-bit row 9 lies in physical rows 17 and 25
    emit(DstWritten{4, nop, 25, row_of(0x8000), true});
    emit(DstFlagsWritten{6, nop, 16, 2, false});
    finish();
    EXPECT_THAT(changes("dst32.row9"), ElementsAre("0 -", then_zeros("2 5"), then_zeros("4 5.015625"), "6 invalid"));
    EXPECT_THAT(changes("dst32.row9_high"), ElementsAre("0 -", then_zeros("2 5")));
    EXPECT_THAT(changes("dst32.row9_low").back(), testing::StartsWith("4 8000,0000,"));
    EXPECT_THAT(read("trace.vcd"), Not(HasSubstr("dst16")));
}

TEST_F(TraceWriters, NarrowRowsAndTheLongestNumbers) {
    open();
    emit(DstWritten{2, nop, 17, row_of(0x8000 | kFiveInDst), true});
    WideRow longest;
    longest.high.fill(0x8001);  // minus the smallest normal number, 2^-126
    emit(SrcWritten{3, nop, Src::A, 1, 2, longest});
    finish();
    EXPECT_THAT(changes("dst16.row17"), ElementsAre("0 -", then_zeros("2 -5")));
    EXPECT_THAT(changes("srca1.row2").back(), testing::MatchesRegex("3 -1.1754944e-38(,-1.1754944e-38){15}"));
}

TEST_F(TraceWriters, UsersTextStaysText) {
    source = {.file = "/a/b/my \"k\" $end\n#9 \\ é.cpp", .line = 3, .api_call = "operator\"\"\t\xff"};
    open();
    emit(InstructionIssued{nop});
    finish();
    EXPECT_EQ(events()[1]["source"], "my \"k\" $end\n#9 \\ é.cpp:3");
    EXPECT_EQ(events()[1]["api_call"], "operator\"\"\t\uFFFD");
    EXPECT_THAT(changes("math.source"), ElementsAre("0 -", "1 my \"k\" $end\n#9 \\ é.cpp:3"));
}

TEST_F(TraceWriters, AnUnfinishedTraceLeavesNothing) {
    open();
    emit(InstructionIssued{nop});
    EXPECT_FALSE(has("trace.vcd") || has("trace.jsonl"));
    writers.clear();
    EXPECT_EQ(files_left(), 0);
}

TEST_F(TraceWriters, EventsReachTheDiskWhileTheRunGoesOn) {
    open();
    for (uint16_t cycle = 1; cycle < 50000; ++cycle) {
        Row row;
        row.fill(cycle);
        emit(DstWritten{cycle, nop, 0, row, true});
    }
    const auto json_bytes = std::filesystem::file_size(path("trace.jsonl.partial"));
    const auto vcd_bytes = std::filesystem::file_size(path("trace.vcd.partial"));
    finish();
    constexpr size_t kMostInMemory = 4 << 20;
    EXPECT_GT(std::min(json_bytes, vcd_bytes), 0);
    EXPECT_LE(std::filesystem::file_size(path("trace.jsonl")) - json_bytes, kMostInMemory);
    EXPECT_LE(std::filesystem::file_size(path("trace.vcd")) - vcd_bytes, kMostInMemory);
    EXPECT_EQ(events().size(), 50001);
}

TEST_F(TraceWriters, ALongVcdMayDeclareSignalsLast) {
    options = {.vcd = true};
    open();
    Cycle cycle = 1;
    for (; cycle < 40000; ++cycle) {
        emit(DstWritten{cycle, nop, 0, row_of(kFiveInDst + cycle % 2), true});
    }
    const auto write_all_of_dst = [&] {
        for (uint32_t row = 0; row < 1024; ++row) {
            emit(DstWritten{cycle, nop, row, row_of(kFiveInDst), true});
        }
    };
    write_all_of_dst();
    set(++cycle, cfg::ALU_ACC_CTRL_Fp32_enabled);
    write_all_of_dst();
    for (uint32_t row = 0; row < 256; ++row) {
        emit(SrcWritten{cycle, nop, static_cast<Src>(row / 128), row / 64 % 2, row % 64, {row_of(kFiveInDst)}});
        emit(LregWritten{cycle, nop, row % 17, {}});
    }
    finish();
    ASSERT_GT(std::filesystem::file_size(path("trace.vcd")), BlockWriter::kBlockBytes);
    EXPECT_THAT(changes("srcb1.row63"), ElementsAre("0 -", then_zeros("40001 5")));
    EXPECT_THAT(changes("dst32.row511_high"), ElementsAre("0 -", then_zeros("40001 5")));
}

TEST_F(TraceWriters, AnOpeningMayGrowAtAnyTime) {
    for (unsigned seed = 0; seed < 8; ++seed) {
        std::mt19937 random(seed);
        std::string opening;
        std::string rest;
        TraceFile file(path("file"));
        file.open_with([&] { return opening; });
        for (unsigned step = 0; step < 2 * seed; ++step) {
            opening.append(random() % 2 * (random() % 5000), static_cast<char>('A' + step));
            std::string text(random() % BlockWriter::kBlockBytes, ' ');
            std::iota(text.begin(), text.end(), static_cast<uint8_t>(step));
            file << text;
            rest += text;
        }
        file.commit();
        EXPECT_TRUE(read("file") == opening + rest) << "seed " << seed;
    }
}

TEST_F(TraceWriters, AForkedChildLeavesItsParentsFileAlone) {
    const std::string long_text(5 * BlockWriter::kBlockBytes + 1, 'p');
    auto file = std::make_unique<TraceFile>(path("file"));
    *file << long_text;
    const pid_t child = fork();
    if (child == 0) {
        alarm(60);
        *file << std::string(long_text.size(), 'c');
        file.reset();
        _exit(0);
    }
    int status = -1;
    waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
    file->commit();
    EXPECT_TRUE(read("file") == long_text);
}

TEST_F(TraceWriters, AFailedWriteIsReportedAndLeavesNothing) {
    rlimit usual{};
    getrlimit(RLIMIT_FSIZE, &usual);
    const rlimit small{100'000, usual.rlim_max};
    std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &small);
    open();
    for (uint16_t cycle = 1; cycle < 20000; ++cycle) {
        emit(DstWritten{cycle, nop, 0, row_of(cycle), true});
    }
    EXPECT_THAT(refusal([&] { writers[0]->finish({}); }), HasSubstr("trace.vcd: cannot write it: File too large"));
    EXPECT_THAT(refusal([&] { writers[1]->finish({}); }), HasSubstr("trace.jsonl: cannot write it: File too large"));
    setrlimit(RLIMIT_FSIZE, &usual);
    EXPECT_EQ(files_left(), 0);
}

TEST_F(TraceWriters, AViewersTraceIsWholeOrAbsent) {
    options = {.perfetto = true, .html = true};
    open();
    emit(InstructionIssued{nop});
    EXPECT_FALSE(std::filesystem::exists(path("trace.html")) || std::filesystem::exists(path("perfetto.json")));
    writers.clear();
    EXPECT_EQ(files_left(), 0);
}

TEST_F(TraceWriters, APagePastItsLimitPointsToARangeAndLeavesNothing) {
    options = {.html = true};
    const std::array<uint32_t, 32> lanes{};
    for (const auto& [events, cycles_apart] : {std::pair<Cycle, Cycle>{1'100'000, 1}, {2, 5'000'000'000}}) {
        open();
        for (Cycle event = 0; event < events; ++event) {
            emit(LregWritten{event * cycles_apart, nop, 0, lanes});
        }
        EXPECT_EQ(files_left(), 0);
        EXPECT_THAT(refusal([&] { finish(); }), HasSubstr("choose a part with --trace-cycles, such as 0:"));
    }
}

TEST(TextCache, NeverGivesAnotherKeysText) {
    EXPECT_TRUE(rc::check([](const std::vector<uint8_t>& keys) {
        TextCache<std::string, 2> cache;
        for (const uint8_t key : keys) {
            RC_ASSERT(cache.get(key, [&] { return std::to_string(key); }) == std::to_string(key));
        }
    }));
}

TEST(TraceOptions, ReadsWhatUsersType) {
    TraceOptions options;
    options.add_format(" VCD");
    options.set_cycles("100 : 200");
    options.add_unit("Math");
    options.add_watch("Dst:2-3");
    options.add_watch("srcb");
    EXPECT_THAT(options.file_names({blackhole().worker}), ElementsAre("trace.vcd", "trace.gtkw"));
    EXPECT_EQ(std::pair(options.first_cycle, options.last_cycle), std::pair(Cycle{100}, Cycle{200}));
    EXPECT_THAT(options.units, ElementsAre("math"));
    const WatchedRows watched = options.watched.value_or(WatchedRows());
    EXPECT_EQ(watched.dst, 0b1100);
    EXPECT_TRUE(watched.src[0].none() && watched.src[1].all());
    options.set_cycles("7:");
    EXPECT_EQ(std::pair(options.first_cycle, options.last_cycle), std::pair(Cycle{7}, kNever));
}

TEST(TraceOptions, RefusesTheRestAndQuotesIt) {
    const auto refuses = [](void (TraceOptions::*setter)(std::string_view), const std::string& text) {
        EXPECT_THAT([&] { (TraceOptions().*setter)(text); },
                    testing::ThrowsMessage<std::invalid_argument>(HasSubstr("'" + text + "'")));
    };
    refuses(&TraceOptions::add_format, "fst");
    refuses(&TraceOptions::add_unit, "maths");
    for (const char* range : {"9:3", "-5", "1:2:3", "ten", "1e3:", "99999999999999999999:"}) {
        refuses(&TraceOptions::set_cycles, range);
    }
    for (const char* rows : {"dst:1024", "srca:0-64", "dest:1", "dst:x", "none:1"}) {
        refuses(&TraceOptions::add_watch, rows);
    }
}

}  // namespace
}  // namespace tilesim
