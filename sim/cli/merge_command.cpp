#include "sim/cli/test_results.h"
#include "sim/regress/summary_file.h"

namespace tilesim {

ExitCode merge_command(const Arguments& arguments) {
    const Syntax syntax{"tilesim merge SHARD.json... [--junit FILE] [--json FILE]",
                        "Joins the summaries of tilesim test --shard, and gives the results and exit code of the whole "
                        "suite. It refuses shards that are missing, repeated or of another suite.",
                        with_result_options({}), 1, SIZE_MAX};
    const std::optional<CommandLine> line = parse_command_line(syntax, arguments);
    if (!line) {
        return ExitCode::Passed;
    }
    TestResults results(*line, "summary.json");
    results.create_folders();
    const Totals totals = merge_summaries({line->operands.begin(), line->operands.end()}, results.summary,
                                          [&](const Record& record) { results.show(record); });
    if (results.junit) {
        write_junit(results.summary, totals, *results.junit);
    }
    return results.conclude(totals);
}

}  // namespace tilesim
