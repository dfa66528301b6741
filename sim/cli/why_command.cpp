#include <fmt/core.h>

#include "sim/cli/job_command.h"
#include "sim/cli/why_text.h"

namespace tilesim {

ExitCode why_command(const Arguments& arguments) {
    Syntax syntax{
        "tilesim why JOB [ELEMENT] [--set PATH=VALUE]... [--all] [--json]",
        "Follows one output element, such as 'out[5,0]', back to its inputs, and says at which step its value "
        "was lost. Without an index, it takes the first wrong one. It writes no files.",
        with_job_options({{"all", nullptr, "Follow it further, and show every step with its operands and settings"},
                          {"json", nullptr, "Print JSON in place of text"}}),
        1, 2};
    std::erase_if(syntax.options, [](const Option& option) { return option.name == std::string_view("out"); });
    const std::optional<CommandLine> line = parse_command_line(syntax, arguments);
    if (!line) {
        return ExitCode::Passed;
    }
    choose_log_level(*line);
    Job job = read_job(line->operands[0], job_overrides(*line));
    const why::Explanation explanation =
        why::explain(job, line->operands.size() > 1 ? line->operands[1] : "", line->has("all"));
    fmt::print("{}", line->has("json") ? to_json(explanation) : why_text(explanation, line->has("all")));
    return explanation.is_wrong ? ExitCode::KernelFault : ExitCode::Passed;
}

}  // namespace tilesim
