#include <fmt/format.h>
#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>

#include <array>
#include <csignal>

#include "models/events/unmodelled.h"
#include "sim/cli/commands.h"
#include "sim/job/input_error.h"
#include "sim/job/names.h"
#include "sim/run/peer_device.h"
#include "sim/run/simd.h"
#include "sim/run/text.h"

namespace tilesim {

namespace {

constexpr const char* kHelp = R"(tilesim runs Tenstorrent kernels on a simulated Blackhole or Wormhole.

Usage:
  tilesim run JOB [OPTION]...   Run a job, and write its outputs, report and traces
  tilesim profile JOB           Run a job, and say where its cycles went
  tilesim why JOB [ELEMENT]     Say at which step an output's value was lost
  tilesim diff A B              Show where the traces of two runs first differ
  tilesim races JOB             Find accesses that nothing orders, and a delay that shows it
  tilesim test DIR...           Run every *job.json below the folders, with their sweeps
  tilesim merge SHARD.json...   Join the results of a suite's shards
  tilesim reference WHAT ...    Reduce a tensor in a stated order, or print a neutral value
  tilesim rules [RULE]...       List the hardware rules that findings come from
  tilesim timing [NAME]...      List the timing parameters that a job can change
  tilesim disasm FILE.elf       Disassemble RISC-V and Tensix code
  tilesim COMMAND --help        Show a command's options
  tilesim --simd                List the vector instruction sets that it can use here
  tilesim --version

Exit codes:
  0  The job passed
  1  The kernel is at fault: a wrong value, an error finding or a hang
  2  The input is at fault: the job, a tensor, an ELF file, or a kernel that does not compile
  3  The simulator is at fault: the kernel needs something that is not modelled
)";

struct Command {
    std::string_view name;
    ExitCode (*run)(const Arguments&);
};

constexpr auto kCommands = std::to_array<Command>({
    {"run", run_command},
    {"profile", profile_command},
    {"why", why_command},
    {"diff", diff_command},
    {"races", races_command},
    {"test", test_command},
    {"merge", merge_command},
    {"reference", reference_command},
    {"rules", rules_command},
    {"timing", timing_command},
    {"disasm", disasm_command},
});

ExitCode dispatch(const Arguments& words) {
    if (words.empty()) {
        fmt::print(stderr, "{}", kHelp);
        return ExitCode::InputFault;
    }
    const std::string& name = words.front();
    if (find_name(name, {"--help", "-h", "help"})) {
        fmt::print("{}", kHelp);
        return ExitCode::Passed;
    }
    if (name == "--version") {
        fmt::print("tilesim {}\n", TILESIM_VERSION);
        return ExitCode::Passed;
    }
    if (name == "--simd") {
        fmt::print("{}\n", fmt::join(usable_simd(), "\n"));
        return ExitCode::Passed;
    }
    Names commands;
    for (const Command& command : kCommands) {
        commands.push_back(command.name);
    }
    if (const auto index = find_name(name, commands)) {
        return kCommands[*index].run({words.begin() + 1, words.end()});
    }
    throw InputError(unknown_name("command", name, commands));
}

ExitCode complain(ExitCode code, std::string_view heading, const char* message) {
    std::fflush(stdout);
    // Unlike fmt::print, this does not throw if nobody is reading.
    std::fputs(fmt::format("{}: {}\n", heading, printable(message)).c_str(), stderr);
    return code;
}

ExitCode guarded(const Arguments& words) {
    try {
        spdlog::set_default_logger(spdlog::stderr_color_mt("tilesim"));
        spdlog::set_pattern("%^%l:%$ %v");
        return dispatch(words);
    } catch (const InputError& error) {
        return complain(ExitCode::InputFault, "error", error.what());
    } catch (const Unmodelled& error) {
        return complain(ExitCode::SimulatorFault, "error", error.what());
    } catch (const PeerRefusal& error) {
        return complain(ExitCode::SimulatorFault, "error", error.what());
    } catch (const std::bad_alloc&) {
        return complain(ExitCode::SimulatorFault, "error", "there is not enough memory for this job");
    } catch (const std::exception& error) {
        return complain(ExitCode::SimulatorFault, "error in tilesim", error.what());
    }
}

}  // namespace

}  // namespace tilesim

// The SystemC library wants this symbol even from a program that has its own main.
extern "C" int sc_main(int /*argc*/, char** /*argv*/) { return EXIT_FAILURE; }

int main(int argc, char** argv) {
    std::signal(SIGXFSZ, SIG_IGN);  // a limit on file size is then a failed write, like a full disk
    return static_cast<int>(tilesim::guarded({argv + 1, argv + argc}));
}
