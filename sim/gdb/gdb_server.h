#pragma once

#include <filesystem>
#include <stdexcept>

#include "sim/gdb/session.h"

namespace tilesim {

constexpr const char* kGdbScriptName = "tilesim.gdb";

// GDB's `kill` has ended the run.
class KilledByGdb : public std::runtime_error {
public:
    KilledByGdb() : std::runtime_error("GDB has killed the run") {}
};

// Serves one GDB for one worker in one run of a job, which waits for it before the first instruction.
class GdbServer {
public:
    // Throws InputError if the port is taken. `on_waiting` is told the port once the script is there to connect with.
    GdbServer(const Job& job, Coordinate worker, uint16_t port, std::filesystem::path script,
              std::function<void(uint16_t)> on_waiting);
    ~GdbServer();

    void add_to(RunOptions& options);

    // Tells GDB that the program has exited.
    void finish(int exit_code);

private:
    std::filesystem::path program_folder() const;
    void begin(const Stage& stage);
    void on_stop(const Stop& stop);
    void cut_short(const std::string& cause);
    std::string describe(const Finding& finding) const;

    GdbConnection connection_;
    DebugTarget target_;
    GdbSession session_{connection_, target_};
    std::filesystem::path script_;
    std::function<void(uint16_t)> on_waiting_;
    std::string cause_;                                           // of the job's being cut short
    std::set<std::pair<Rule, std::string>> lines_with_findings_;  // each stops the run once
    bool has_accepted_ = false;
};

}  // namespace tilesim
