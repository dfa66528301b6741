#include <fmt/core.h>

#include "models/spec/chip_spec.h"
#include "models/spec/timing.h"
#include "sim/cli/options.h"
#include "sim/job/names.h"
#include "sim/run/text.h"

namespace tilesim {

namespace {

constexpr const char* kTimingPageHead = R"(# Timing parameters

<!-- Generated from models/spec/timing by: build/bin/tilesim timing --markdown > docs/timing-parameters.md -->

Values are cycles unless the name says otherwise. A job can [set any of them](timing.md#what-if) within its range.
[timing.md](timing.md#sources) says where the sources are. Without a source of its own, Wormhole is taken to be like
Blackhole.

| Parameter | Blackhole | Wormhole | Range | Source for Blackhole | Source for Wormhole |
|---|---|---|---|---|---|
)";

}  // namespace

ExitCode timing_command(const Arguments& arguments) {
    const auto line =
        parse_command_line({"tilesim timing [NAME]... [--chip CHIP] [--markdown]",
                            "Lists the timing parameters, or just those named. A run takes another value "
                            "with --set timing.NAME=VALUE.",
                            {kChipOption, {"markdown", nullptr, "Print them as the page docs/timing-parameters.md"}},
                            0,
                            SIZE_MAX},
                           arguments);
    if (!line) {
        return ExitCode::Passed;
    }
    const Arch arch = chosen_chip(*line).value_or(Arch::Blackhole);
    Names names;
    for (const TimingParameter& parameter : timing_parameters()) {
        names.push_back(parameter.name);
    }
    const std::vector<size_t> chosen = choose_names("timing parameter", line->operands, names);
    fmt::print("{}", line->has("markdown") ? kTimingPageHead : "");
    for (const size_t index : chosen) {
        const TimingParameter& parameter = timing_parameters()[index];
        const auto& [name, member, lowest, highest] = parameter;
        if (line->has("markdown")) {
            fmt::print("| `{}` | {} | {} | {} to {} | {} | {} |\n", name, *blackhole().timing.*member,
                       *wormhole().timing.*member, lowest, highest, table_cell(source_of(parameter, Arch::Blackhole)),
                       table_cell(source_of(parameter, Arch::Wormhole)));
        } else {
            const std::string_view source = source_of(parameter, arch);
            fmt::print("{} = {} ({} to {})\n{}", name, *chip_of(arch).timing.*member, lowest, highest,
                       wrapped("  ", source.empty() ? "inferred: as on Blackhole" : source));
        }
    }
    return ExitCode::Passed;
}

}  // namespace tilesim
