#include <fmt/core.h>

#include "models/spec/chip_spec.h"
#include "models/spec/timing.h"
#include "sim/cli/options.h"
#include "sim/cli/text.h"
#include "sim/job/names.h"

namespace tilesim {

namespace {

constexpr const char* kTimingPageHead = R"(# Timing parameters

<!-- Generated from models/spec/timing by: build/bin/tilesim timing --markdown > docs/timing-parameters.md -->

Values are cycles unless the name says otherwise. A job can [set any of them](timing.md#what-if) within its range.
[timing.md](timing.md#sources) says where the sources are.

| Parameter | Blackhole | Range | Source |
|---|---|---|---|
)";

}  // namespace

ExitCode timing_command(const Arguments& arguments) {
    const auto line = parse_command_line({"tilesim timing [NAME]... [--markdown]",
                                          "Lists the timing parameters, or just those named. A run takes another value "
                                          "with --set timing.NAME=VALUE.",
                                          {{"markdown", nullptr, "Print them as the page docs/timing-parameters.md"}},
                                          0,
                                          SIZE_MAX},
                                         arguments);
    if (!line) {
        return ExitCode::Passed;
    }
    Names names;
    for (const TimingParameter& parameter : timing_parameters()) {
        names.push_back(parameter.name);
    }
    const std::vector<size_t> chosen = choose_names("timing parameter", line->operands, names);
    fmt::print("{}", line->has("markdown") ? kTimingPageHead : "");
    for (const size_t index : chosen) {
        const auto& [name, member, lowest, highest, source] = timing_parameters()[index];
        const uint32_t value = *blackhole().timing.*member;
        if (line->has("markdown")) {
            fmt::print("| `{}` | {} | {} to {} | {} |\n", name, value, lowest, highest, table_cell(source));
        } else {
            fmt::print("{} = {} ({} to {})\n{}", name, value, lowest, highest, wrapped("  ", source));
        }
    }
    return ExitCode::Passed;
}

}  // namespace tilesim
