#include "sim/cli/gdb_run.h"

#include <fmt/core.h>

#include <charconv>

#include "models/events/unmodelled.h"
#include "sim/gdb/gdb_server.h"
#include "sim/job/files.h"
#include "sim/job/input_error.h"
#include "sim/job/names.h"
#include "sim/run/text.h"

namespace tilesim {

namespace {

uint16_t read_port(const std::string& text) {
    uint16_t port = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), port);
    if (error != std::errc{} || end != text.data() + text.size()) {
        throw InputError("--gdb: expected a port from 0 to 65535, found " + in_quotes(text));
    }
    return port;
}

}  // namespace

ExitCode run_under_gdb(const JobCommand& command, RunOptions options, Coordinate worker, const std::string& port) {
    if (options.peer) {
        throw InputError("a peer cannot be debugged; leave out --peer or --gdb");
    }
    const std::filesystem::path script = command.folder() / kGdbScriptName;
    GdbServer server(command.job(), worker, read_port(port), script, [&](uint16_t chosen) {
        fmt::print("Waiting for GDB on 127.0.0.1:{}. In another terminal, run:\n  gdb-multiarch -x {}\n", chosen,
                   printable(shell_word(display_path(script))));
        std::fflush(stdout);
    });
    server.add_to(options);
    try {
        const ExitCode code = command.conclude(command.run(options));
        server.finish(static_cast<int>(code));
        return code;
    } catch (const KilledByGdb& killed) {
        fmt::print("{}\n", killed.what());
        return ExitCode::KernelFault;
    } catch (const Unmodelled&) {
        server.finish(static_cast<int>(ExitCode::SimulatorFault));
        throw;
    }
}

}  // namespace tilesim
