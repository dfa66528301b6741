#include <fmt/core.h>
#include <gmock/gmock.h>

#include <random>

#include "sim/diff/alignment.h"
#include "sim/diff/trace_diff.h"
#include "sim/job/input_error.h"

namespace tilesim {
namespace {

using testing::HasSubstr;

constexpr std::string_view kHeader =
    R"({"event":"header","format":"tilesim-trace","version":1,"chip":"c","first_cycle":0,"last_cycle":null,"units":null})"
    "\n";

// Writes the math thread's part of a trace.
class Script {
public:
    Script& issue(std::string_view text, std::string_view unit = "matrix") {
        ++serial_;
        return add("instruction", fmt::format(R"("unit":"{}","text":"{}","core":"trisc1")", unit, text));
    }
    Script& write(unsigned row, unsigned cell) {
        return add("dst", fmt::format(R"("row":{},"valid":true,"cells":"{:04x}")", row, cell));
    }
    Script& set(std::string_view field, unsigned value) {
        issue(fmt::format("SET {}={}", field, value), "config");
        return add("config", fmt::format(R"("state":0,"after":0,"changed":{{"{}":{}}})", field, value));
    }
    std::string text() const { return text_ + R"({"cycle":9,"event":"end"})" + "\n"; }

private:
    Script& add(std::string_view event, const std::string& keys) {
        text_ += fmt::format(R"({{"cycle":{0},"event":"{1}","thread":"math","serial":{0},{2}}})"
                             "\n",
                             serial_, event, keys);
        return *this;
    }

    std::string text_{kHeader};
    unsigned serial_ = 0;
};

TraceDiff diff_of(const std::string& a, const std::string& b) {
    return diff_traces(
        {[&] { return TraceReader::from_memory("a", a); }, [&] { return TraceReader::from_memory("b", b); }});
}

std::string error_in(const std::string& text) {
    try {
        diff_of(text, Script().text());
    } catch (const InputError& error) {
        return error.what();
    }
    return "";
}

TEST(Alignment, PairsAsManyAsTheTextbookTable) {
    std::mt19937 random(1);
    for (unsigned round = 0; round < 200; ++round) {
        Both<std::vector<uint64_t>> items;
        for (std::vector<uint64_t>& list : items) {
            std::generate_n(std::back_inserter(list), random() % 200, [&] { return random() % (2 + round % 9); });
        }
        const auto& [a, b] = items;
        std::vector table(a.size() + 1, std::vector<int>(b.size() + 1));
        for (size_t i = 0; i < a.size(); ++i) {
            for (size_t j = 0; j < b.size(); ++j) {
                table[i + 1][j + 1] = a[i] == b[j] ? table[i][j] + 1 : std::max(table[i][j + 1], table[i + 1][j]);
            }
        }
        Both<size_t> at{};
        const std::vector<Take> takes = align(a, b);
        for (const Take take : takes) {
            ASSERT_TRUE(take != Take::Pair || a.at(at[0]) == b.at(at[1]));
            at = {at[0] + (take != Take::B ? 1 : 0), at[1] + (take != Take::A ? 1 : 0)};
        }
        EXPECT_EQ(at, (Both<size_t>{a.size(), b.size()}));
        EXPECT_EQ(std::ranges::count(takes, Take::Pair), table.back().back());
    }
}

TEST(Diff, FindsOneWrongCellBehindManyWindowsOfInsertions) {
    Both<Script> scripts;
    for (unsigned i = 0; i < 12'000; ++i) {
        for (const unsigned side : {0, 1}) {
            if (i % (7 + side) == 0) {
                scripts[side].issue(side == 0 ? "NOP" : "STALLWAIT", "misc");
            }
            scripts[side].issue(fmt::format("MOV row={}", i % 16)).write(i % 16, side == 1 && i == 11'000 ? 1 : i);
        }
    }
    const TraceDiff diff = diff_of(scripts[0].text(), scripts[1].text());
    EXPECT_EQ(diff.threads.at(0).paired, 12'000);
    ASSERT_EQ(diff.dst.size(), 1);
    EXPECT_THAT(diff.dst[0].values[0], HasSubstr(fmt::format("{:04x}", 11'000)));
}

TEST(Diff, SettingsCountOnlyWhereTheyAreUsed) {
    const TraceDiff diff = diff_of(Script().set("X", 1).set("Y", 2).issue("MOV").set("Z", 3).issue("MOV").text(),
                                   Script().set("Y", 7).set("Y", 2).set("X", 1).issue("MOV").issue("MOV").text());
    ASSERT_EQ(diff.settings.size(), 1);
    EXPECT_EQ(diff.settings[0].what, "Z");
}

TEST(Diff, TellsMovedWritesFromMissingOnes) {
    const std::string a = Script().issue("P").write(0, 1).issue("Q").write(1, 2).text();
    EXPECT_TRUE(diff_of(a, Script().issue("Q").write(1, 2).issue("P").write(0, 1).text()).dst.empty());
    const TraceDiff missing = diff_of(a, Script().issue("Q").write(1, 2).text());
    ASSERT_EQ(missing.dst.size(), 1);
    EXPECT_EQ(missing.dst[0].sites[0].value_or(TraceSite{}).text, "P");
}

TEST(TraceReader, NamesFileLineAndCause) {
    const std::string header(kHeader);
    EXPECT_THAT(error_in(""), HasSubstr("a:1: the file is empty"));
    EXPECT_THAT(error_in("$date today $end\n"), HasSubstr("a:1: this is not the header"));
    EXPECT_THAT(error_in("\xff\xfe{"), HasSubstr("a:1: the file is UTF-16"));
    EXPECT_THAT(error_in(R"({"format":"tilesim-trace","version":2})"), HasSubstr("a:1: the trace has version 2"));
    EXPECT_THAT(error_in(header + R"({"cycle":1,"ev)"), HasSubstr("a:2: the trace is cut short"));
    EXPECT_THAT(error_in(header + R"({"cycle":-1,"event":"end"})"),
                HasSubstr(R"(a:2: expected a whole number for "cycle")"));
    EXPECT_THAT(error_in(Script().write(1 << 20, 0).text()), HasSubstr(R"(a:2: "row" is 1048576)"));
    EXPECT_THAT(error_in(Script().text() + header), HasSubstr("a:3: more follows"));
    EXPECT_THAT(error_in(header + std::string(2 << 20, 'x')), HasSubstr("a:2: the line is longer"));
    EXPECT_EQ(error_in(header + R"({"cycle":1,"event":"new_kind"})" + "\n" + R"({"cycle":1,"event":"end"})"), "");
}

TEST(TraceReader, RefusesEveryTruncationAndSurvivesDamage) {
    const std::string whole = Script().set("X", 1).issue("MOV").write(0, 1).text();
    std::mt19937 random(2);
    for (size_t size = 0; size + 1 < whole.size(); ++size) {
        EXPECT_NE(error_in(whole.substr(0, size)), "") << size;
        std::string damaged = whole;
        damaged[size] = static_cast<char>(random());
        const std::string error = error_in(damaged);
        EXPECT_TRUE(error.empty() || error.starts_with("a:")) << error;
    }
}

}  // namespace
}  // namespace tilesim
