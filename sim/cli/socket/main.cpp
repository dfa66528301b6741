#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <climits>
#include <csignal>
#include <sstream>

#include "sim/cli/options.h"
#include "sim/device/socket/folder.h"
#include "sim/device/socket/server.h"
#include "sim/job/files.h"
#include "sim/job/input_error.h"
#include "sim/job/names.h"

namespace tilesim {

namespace {

const Syntax kSyntax = {
    "tilesim-socket prepare FOLDER | serve DESCRIPTOR.yaml [OPTION]...",
    "Stands in for a card under ttnn 0.59. `prepare` writes a folder for TT_METAL_SIMULATOR. Its run.sh calls `serve`, "
    "which listens on NNG_SOCKET_ADDR.",
    {{"chip", "NAME", "prepare: the chip, blackhole (the default) or wormhole"},
     {"grid", "COLUMNSxROWS", "prepare: fewer workers than the chip has, such as 4x2"},
     {"peer", "LIB.so", "use another simulator, through the libttsim interface"},
     {"starter", "PID", "serve: leave if this process ends before a host has connected"}},
    2,
    2};

std::string value_of(const CommandLine& line, const std::string& option, const std::string& fallback = {}) {
    return line.has(option) ? line.all(option).front() : fallback;
}

const ChipSpec& chip_named(const std::string& name) {
    return chip_of(kArchs[choose_names("chip", {name}, chip_names()).front()]);
}

GridSize chosen_grid(const CommandLine& line, const ChipSpec& chip) {
    const GridSize whole = whole_grid(chip);
    if (!line.has("grid")) {
        return whole;
    }
    const std::string text = value_of(line, "grid");
    GridSize grid{};
    char cross = 0;
    std::istringstream stream(text);
    if (!(stream >> grid.columns >> cross >> grid.rows) || !stream.eof() || std::tolower(cross) != 'x' ||
        grid.columns - 1 >= whole.columns || grid.rows - 1 >= whole.rows) {
        throw InputError(fmt::format("--grid is {}, but must be from 1x1 to {}x{} on {}", in_quotes(text),
                                     whole.columns, whole.rows, chip.name));
    }
    // tt-metal's kernels can divide by these alone, and 0.59 crashes as it opens a device with another number of banks.
    constexpr std::array<size_t, 9> kDivisors{7, 12, 56, 70, 80, 110, 120, 130, 140};
    if (const size_t workers = grid.columns * grid.rows;
        !std::has_single_bit(workers) && std::ranges::count(kDivisors, workers) == 0) {
        throw InputError(fmt::format("--grid {} has {} workers, but ttnn needs a power of two or one of {}", text,
                                     workers, fmt::join(kDivisors, ", ")));
    }
    return grid;
}

int run(const Arguments& arguments) {
    const std::optional<CommandLine> line = parse_command_line(kSyntax, arguments);
    if (!line) {
        return EXIT_SUCCESS;
    }
    const std::filesystem::path path = line->operands[1];
    const std::filesystem::path peer = value_of(*line, "peer");
    if (line->has("peer")) {
        const InputFile is_readable(peer);
    }
    if (line->operands[0] == "serve") {
        return serve(path, peer, static_cast<pid_t>(line->whole("starter", 0, 0, INT_MAX)));
    }
    if (line->operands[0] != "prepare") {
        throw InputError(unknown_name("command", line->operands[0], {"prepare", "serve"}));
    }
    const ChipSpec& chip = chip_named(value_of(*line, "chip", "blackhole"));
    prepare_folder(path, chip, chosen_grid(*line, chip), peer);
    return EXIT_SUCCESS;
}

}  // namespace

}  // namespace tilesim

int main(int argc, char** argv) {
    std::signal(SIGPIPE, SIG_IGN);  // the host's terminal may go before the run's files are finished
    std::signal(SIGXFSZ, SIG_IGN);
    try {
        return tilesim::run({argv + 1, argv + argc});
    } catch (const std::exception&) {
        return tilesim::report_failure();
    }
}
