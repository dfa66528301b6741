#include <fmt/format.h>

#include <algorithm>
#include <span>

#include <utility>
#include "sim/cli/options.h"
#include "sim/diff/trace_diff.h"
#include "sim/job/files.h"
#include "sim/job/input_error.h"
#include "sim/job/names.h"
#include "sim/job/trace_options.h"
#include "sim/run/text.h"

namespace tilesim {

namespace {

constexpr Both<char> kRunNames = {'A', 'B'};

std::filesystem::path trace_path(const std::filesystem::path& operand) {
    std::error_code ignored;
    if (!std::filesystem::is_directory(operand, ignored)) {
        return operand;
    }
    if (!std::filesystem::exists(operand / kJsonFileName, ignored)) {
        throw InputError(fmt::format("{}: the folder has no {}; run the job with --trace json", display_path(operand),
                                     kJsonFileName));
    }
    return operand / kJsonFileName;
}

class DiffPrinter {
public:
    explicit DiffPrinter(bool shows_all) : shows_all_(shows_all) {}

    void print(const TraceDiff& diff, const Both<std::filesystem::path>& paths) const {
        for (const unsigned side : {0, 1}) {
            const TraceHeader& header = diff.headers[side];
            line("",
                 fmt::format("{}  {} ({}{})", kRunNames[side], display_path(paths[side]), header.chip,
                             header.is_partial ? ", some cycles or units only" : ""),
                 0);
        }
        print_alignment(diff);
        print_differences("issue", first(diff.instructions, 1));
        print_settings(diff.settings);
        const bool dst_leads = !diff.dst.empty() && !diff.data.empty() && diff.dst[0].cycle() < diff.data[0].cycle();
        for (const bool is_dst : {dst_leads, !dst_leads}) {
            print_differences(is_dst ? "Dst" : "data", is_dst ? diff.dst : diff.data);
        }
        print_differences("end", diff.endings);
        for (const unsigned side : {0, 1}) {
            print_findings(side, diff.findings[side]);
        }
        fmt::print("\n{}\n", diff.differs() ? "DIFFERENT" : "SAME instructions, settings, data and findings");
        if (diff.headers[0].chip != diff.headers[1].chip) {
            fmt::print("Left out: the instructions that wait, configure or pack, and each chip's own settings\n");
        }
        if (!diff.addresses.empty()) {
            fmt::print("Left out: {} in L1, which --addresses compares\n",
                       counted(diff.addresses.size(), "differing buffer location"));
        }
    }

private:
    static void line(std::string_view heading, const std::string& text, int width = 9) {
        fmt::print("{:{}}{}\n", heading, width, printable(text));
    }

    // All but the cycle. A long instruction loses its operands that are 0.
    std::string where(const TraceSite& site) const {
        constexpr size_t kLongInstruction = 80;
        if (site.thread.empty()) {
            return "or before it";
        }
        std::vector<std::string> words = split(site.text, ' ');
        if (site.text.size() > kLongInstruction && !shows_all_) {
            std::erase_if(words, [](const std::string& word) { return word.ends_with("=0"); });
        }
        return fmt::format("{}{}{}{}{}: {}", site.thread, site.source.empty() ? "" : ", ", site.source,
                           site.api_call.empty() ? "" : " ", site.api_call, fmt::join(words, " "));
    }

    template <typename Item>
    std::span<const Item> first(const std::vector<Item>& items, size_t count) const {
        return std::span(items).first(shows_all_ ? items.size() : std::min(count, items.size()));
    }

    static void print_rest(size_t count) {
        if (count > 0) {
            line("", fmt::format("and {} more; --all shows them", count));
        }
    }

    static void print_alignment(const TraceDiff& diff) {
        ThreadAlignment total;
        for (const ThreadAlignment& thread : diff.threads) {
            total.paired += thread.paired;
            total.alone = {total.alone[0] + thread.alone[0], total.alone[1] + thread.alone[1]};
        }
        fmt::print("{} paired, {} only in A, {} only in B\n", counted(total.paired, "instruction"),
                   with_commas(total.alone[0]), with_commas(total.alone[1]));
    }

    static std::string values(const Difference& difference) {
        std::vector<std::string> parts;
        for (const unsigned side : {0, 1}) {
            const std::string& value = difference.values[side];
            const bool is_unset = value == "0" && !difference.sites[side];
            if (!value.empty()) {
                parts.push_back(fmt::format("{} in {}", is_unset ? "as at reset" : value, kRunNames[side]));
            }
        }
        return parts.empty()
                   ? fmt::format("the {} thread{}", difference.what,
                                 difference.sites[0] && difference.sites[1] ? "'s operands differ"
                                                                            : " has an instruction in one run only")
                   : fmt::format("{}: {}", difference.what, fmt::join(parts, "; "));
    }

    void print_sites(const Both<std::optional<TraceSite>>& sites) const {
        if (sites[0] && sites[1] && where(*sites[0]) == where(*sites[1])) {
            line("", fmt::format("  both  cycle {}/{}, {}", sites[0]->cycle, sites[1]->cycle, where(*sites[0])));
            return;
        }
        for (const unsigned side : {0, 1}) {
            if (const std::optional<TraceSite>& site = sites[side]) {
                line("", fmt::format("  in {}  cycle {}, {}", kRunNames[side], site->cycle, where(*site)));
            }
        }
    }

    void print_differences(std::string_view heading, std::span<const Difference> differences) const {
        for (const Difference& difference : differences) {
            fmt::print("{}", heading.empty() ? "" : "\n");
            line(std::exchange(heading, ""), values(difference));
            print_sites(difference.sites);
        }
    }

    // The first in full, and then a line for each of the next. A format tag steers whole units, so it is always shown.
    void print_settings(const std::vector<Difference>& settings) const {
        constexpr size_t kBrief = 5;
        constexpr size_t kFieldsOfOneWrite = 2;
        size_t brief = 0;
        size_t hidden = 0;
        for (size_t i = 0; i < settings.size(); ++i) {
            const bool repeats =
                i >= kFieldsOfOneWrite && settings[i - kFieldsOfOneWrite].cycle() == settings[i].cycle();
            if (i == 0 || shows_all_ || settings[i].what.ends_with("format tag")) {
                print_differences(i == 0 ? "setting" : "", {&settings[i], 1});
            } else if (!repeats && brief++ < kBrief) {
                line("", values(settings[i]));
            } else {
                ++hidden;
            }
        }
        print_rest(hidden);
    }

    void print_findings(unsigned side, const std::vector<FindingGroup>& groups) const {
        std::string heading = fmt::format("only {}", kRunNames[side]);
        fmt::print("{}", groups.empty() ? "" : "\n");
        for (const FindingGroup& group : first(groups, 2)) {
            fmt::print("{}", wrapped(fmt::format("{:9}", std::exchange(heading, "")),
                                     printable(fmt::format("{} {}, {}: {}", group.severity, group.rule,
                                                           counted(group.count, "time"), group.message))));
            line("", fmt::format("  first in cycle {}, {}", group.first.cycle, where(group.first)));
        }
        print_rest(groups.size() - first(groups, 2).size());
    }

    bool shows_all_;
};

// The files, such as trace.1-2.jsonl, that two runs on several cores both have.
std::vector<std::string> traces_of_cores(const Both<std::filesystem::path>& folders) {
    std::vector<std::string> names;
    bool has_any = false;
    for (std::error_code ignored;
         const std::filesystem::path& file : std::filesystem::directory_iterator(folders[0], ignored)) {
        if (const std::string name = file.filename();
            is_trace_file_name(name) && name.ends_with(".jsonl") && name != kJsonFileName) {
            has_any = true;
            if (std::filesystem::exists(folders[1] / name, ignored)) {
                names.push_back(name);
            }
        }
    }
    if (has_any && names.empty()) {
        throw InputError(fmt::format(
            "{} and {} hold the traces of no core in common; name two files, or run both with the same --trace-cores",
            display_path(folders[0]), display_path(folders[1])));
    }
    std::ranges::sort(names, {}, [](const std::string& name) { return std::pair(name.size(), name); });
    return names;
}

enum class Shown : uint8_t { Always, IfDifferent, Never };

// Returns whether they differ.
bool compare(const Both<std::filesystem::path>& paths, const CommandLine& line, Shown shown) {
    const TraceDiff diff = diff_traces(
        {[&] { return TraceReader::from_file(paths[0]); }, [&] { return TraceReader::from_file(paths[1]); }},
        line.has("addresses"));
    if (shown == Shown::Always || (shown == Shown::IfDifferent && diff.differs())) {
        DiffPrinter(line.has("all")).print(diff, paths);
    }
    return diff.differs();
}

}  // namespace

ExitCode diff_command(const Arguments& arguments) {
    const Syntax syntax{
        "tilesim diff A B [--all] [--addresses]",
        "Aligns two JSON traces by instruction, and shows where the runs first differ. A and B are "
        "trace.jsonl files or the folders that hold them; of runs on several cores, it compares each core that both "
        "traced. The exit code is 0 if nothing differs that "
        "matters, 1 if something does, and 2 if a trace cannot be read.",
        {{"all", nullptr, "Show every differing setting and finding, and each thread's first instruction"},
         {"addresses", nullptr, "Count the L1 addresses of buffers as settings"}},
        2,
        2};
    const std::optional<CommandLine> line = parse_command_line(syntax, arguments);
    if (!line) {
        return ExitCode::Passed;
    }
    const Both<std::filesystem::path> operands{line->operands[0], line->operands[1]};
    const std::vector<std::string> names = traces_of_cores(operands);
    if (names.empty()) {
        return compare({trace_path(operands[0]), trace_path(operands[1])}, *line, Shown::Always) ? ExitCode::KernelFault
                                                                                                 : ExitCode::Passed;
    }
    std::vector<std::string> differing;
    for (const std::string& name : names) {
        if (compare({operands[0] / name, operands[1] / name}, *line,
                    differing.empty() ? Shown::IfDifferent : Shown::Never)) {
            differing.push_back(std::filesystem::path(name).stem().extension().string().substr(1));
        }
    }
    fmt::print(
        "{}",
        differing.empty()
            ? fmt::format("Nothing that matters differs on the {} traced in both runs.\n",
                          counted(names.size(), "core"))
            : "\n" + wrapped("", fmt::format("Of the {} traced in both runs, these differ, and the first is shown: {}",
                                             counted(names.size(), "core"), fmt::join(differing, ", "))));
    return differing.empty() ? ExitCode::Passed : ExitCode::KernelFault;
}

}  // namespace tilesim
