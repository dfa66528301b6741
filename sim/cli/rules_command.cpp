#include <fmt/core.h>

#include "models/spec/rules.h"
#include "sim/cli/options.h"
#include "sim/job/names.h"
#include "sim/run/text.h"

namespace tilesim {

namespace {

constexpr const char* kPageHead = R"(# Hardware rules

<!-- Generated from models/spec/rules by: build/bin/tilesim rules --markdown > docs/rules.md -->

Every finding comes from one of these rules. An error fails the job unless `expect_findings` declares it; a warning never
does. The confidence says how well silicon's behaviour is known: `documented` by the vendor, `reported` from a card, or
`inferred`. Sources that end in `.md` are pages of
[tt-isa-documentation](https://github.com/tenstorrent/tt-isa-documentation).

| Rule | Chip | Severity | Confidence | What happens | Advice | Source |
|---|---|---|---|---|---|---|
)";

void print_row(const RuleInfo& rule) {
    fmt::print("| `{}` | {} | {} | {} | {} | {} | {} |\n", rule.id, rule.only_on ? title_of(*rule.only_on) : "both",
               name_of(rule.severity), name_of(rule.confidence), table_cell(rule.message), table_cell(rule.advice),
               table_cell(rule.source));
}

void print_entry(const RuleInfo& rule) {
    fmt::print("{} ({}, {}{})\n{}{}{}\n", rule.id, name_of(rule.severity), name_of(rule.confidence),
               rule.only_on ? fmt::format(", {} only", title_of(*rule.only_on)) : "", wrapped("  ", rule.message),
               wrapped("  advice: ", rule.advice), wrapped("  source: ", rule.source));
}

}  // namespace

ExitCode rules_command(const Arguments& arguments) {
    const auto line =
        parse_command_line({"tilesim rules [RULE]... [--chip CHIP] [--markdown]",
                            "Lists the errata and undefined cases that a run can report, or just those named.",
                            {{"chip", "CHIP", "Leave out those that this chip does not have"},
                             {"markdown", nullptr, "Print them as the page docs/rules.md"}},
                            0,
                            SIZE_MAX},
                           arguments);
    if (!line) {
        return ExitCode::Passed;
    }
    const std::optional<Arch> arch = chosen_chip(*line);
    Names ids;
    for (const RuleInfo& rule : all_rules()) {
        ids.push_back(rule.id);
    }
    const std::vector<size_t> chosen = choose_names("rule", line->operands, ids);
    fmt::print("{}", line->has("markdown") ? kPageHead : "");
    for (const size_t index : chosen) {
        if (const RuleInfo& rule = all_rules()[index]; !arch || rule.applies_to(*arch)) {
            (line->has("markdown") ? print_row : print_entry)(rule);
        }
    }
    return ExitCode::Passed;
}

}  // namespace tilesim
