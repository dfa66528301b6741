#include "sim/trace/html_records.h"

#include <fmt/core.h>

#include <fstream>

#include "sim/job/input_error.h"
#include "sim/trace/json_text.h"
#include "sim/trace/trace_text.h"

namespace tilesim {

namespace {

// A browser needs several times the page's size in memory, and seconds to open it.
constexpr uint64_t kMostMegabytes = 200;
constexpr uint64_t kMostDataBytes = kMostMegabytes * 1'000'000 / 4 * 3;
constexpr Cycle kMostCycles = 4'000'000'000;

constexpr size_t kLongestLine = 200;
constexpr uintmax_t kLargestSourceFile = 16 << 20;

}  // namespace

HtmlRecords::HtmlRecords(const TraceSetup& setup) : setup_(setup), file_(setup.file(kHtmlFileName)) {}

void HtmlRecords::open(Record kind, uint32_t argument, Cycle cycle, const Site& site, uint32_t last_word) {
    const Cycle offset = cycle - setup_.options.first_cycle;
    if ((file_.bytes() > kMostDataBytes || offset > kMostCycles) && !full_at_) [[unlikely]] {
        full_at_ = latest_;
        file_.abandon();
    }
    latest_ = std::max(latest_, cycle);
    const uint32_t number = sites_.get(site.key(), [&] { return describe(site); });
    file_.put(
        std::array{static_cast<uint32_t>(kind) | argument << 4, static_cast<uint32_t>(offset), number, last_word});
}

void HtmlRecords::put_sized(std::string_view bytes) {
    file_.put(static_cast<uint32_t>(bytes.size()));
    file_.put_text(bytes);
}

void HtmlRecords::note(std::string_view type, std::string_view json) {
    file_.put(std::array<uint32_t, 4>{static_cast<uint32_t>(Record::Note)});
    put_sized(fmt::format(R"(["{}",{}])", type, json));
}

void HtmlRecords::forget_sources() {
    sites_ = {};
    ++launches_;
}

void HtmlRecords::commit() {
    if (full_at_) {
        const Cycle first = setup_.options.first_cycle;
        throw InputError(fmt::format(
            "{}: not written: a page holds at most {} MB and {} billion cycles, and this one was full near cycle {}; "
            "choose a part with --trace-cycles, such as {}:{}, or use --trace perfetto",
            (setup_.file(kHtmlFileName)).string(), kMostMegabytes, kMostCycles / 1'000'000'000, *full_at_, first,
            first + (*full_at_ - first) / 2));
    }
    file_.commit();
}

uint32_t HtmlRecords::describe(const Site& site) {
    const SourceLocation source = setup_.find_source(site.origin.core, site.origin.pc);
    std::string instruction;
    if (site.word) {
        instruction =
            fmt::format(R"(,"text":{},"unit":"{}")", json_string(disassemble_tensix(*site.word, setup_.chip.arch)),
                        name_of(instruction_info(*site.word).unit));
    }
    note("sites", fmt::format(R"({{"core":"{}","pc":{},"kernel":{},"activity":{},"source":{},"line":{}{}}})",
                              name_of(site.origin.core), site.origin.pc, std::max(launches_, 1U) - 1,
                              json_string(activity_at(source)), json_string(short_place(source)),
                              json_string(line_at(source)), instruction));
    return site_count_++;
}

// Empty if the file is not at hand, as for a program built elsewhere.
std::string HtmlRecords::line_at(const SourceLocation& source) {
    if (!source.in_kernel) {
        return {};
    }
    const std::vector<std::string>& lines = files_.get(std::hash<std::string>()(source.file), [&] {
        std::vector<std::string> read;
        if (std::error_code error; std::filesystem::file_size(source.file, error) <= kLargestSourceFile) {
            std::ifstream file(source.file);
            for (std::string line; std::getline(file, line);) {
                read.push_back(line.substr(0, kLongestLine));
            }
        }
        return read;
    });
    return source.line - 1 < lines.size() ? lines[source.line - 1] : "";
}

}  // namespace tilesim
