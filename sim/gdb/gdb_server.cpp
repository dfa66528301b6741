#include "sim/gdb/gdb_server.h"

#include <fmt/core.h>

#include <utility>
#include "models/chip/chip.h"
#include "models/isa/tensix.h"
#include "sim/gdb/programs.h"
#include "sim/job/files.h"
#include "sim/toolchain/elf_file.h"

namespace tilesim {

GdbServer::GdbServer(const Job& job, Coordinate worker, uint16_t port, std::filesystem::path script,
                     std::function<void(uint16_t)> on_waiting)
    : connection_(port), target_{job, worker}, script_(std::move(script)), on_waiting_(std::move(on_waiting)) {}

GdbServer::~GdbServer() {
    std::error_code ignored;
    if (has_accepted_) {
        std::filesystem::remove(script_, ignored);  // its port is closed
    }
    if (target_.stage != nullptr) {
        std::filesystem::remove_all(program_folder(), ignored);
    }
}

std::filesystem::path GdbServer::program_folder() const { return script_.string() + ".programs"; }

void GdbServer::add_to(RunOptions& options) {
    options.on_chip = [this](Chip& chip, WaitLister list_waits) {
        target_.list_waits = std::move(list_waits);
        target_.chip = &chip;
        target_.debugger = std::make_unique<TileDebugger>(
            chip.tile(target_.worker), TileDebugger::Client{[this](const Stop& stop) { on_stop(stop); },
                                                            [this] { return connection_.is_interrupted(); }});
    };
    options.followers.push_back({.worker = target_.worker,
                                 .on_stage = [this](const Stage& stage, Cycle) { begin(stage); },
                                 .on_stage_end = [this](Cycle cycle, bool) { target_.debugger->reach(cycle); }});
    options.on_cut_short = [this](const std::string& cause) { cut_short(cause); };
}

void GdbServer::begin(const Stage& stage) {
    if (target_.stage != nullptr) {
        ++target_.kernel;
        // GDB forgets the breakpoints in a file that has gone, without removing them.
        for (const auto& old : target_.stage->programs) {
            if (!old) {
                continue;
            }
            for (const ElfFile::Chunk& chunk : old->chunks()) {
                std::erase_if(target_.debugger->breakpoints,
                              [&](uint32_t pc) { return pc - chunk.run_address < chunk.bytes.size(); });
            }
        }
    }
    target_.stage = &stage;
    target_.libraries = write_libraries(stage.programs, program_folder() / std::to_string(target_.kernel));
    target_.debugger->expect_launch();
}

void GdbServer::on_stop(const Stop& stop) {
    if (stop.finding != nullptr) {
        const std::string place = target_.place_of(stop.finding->cause.origin);
        if (!place.empty() && !lines_with_findings_.emplace(stop.finding->rule, place).second) {
            return;
        }
    }
    if (!std::exchange(has_accepted_, true)) {
        write_atomically(script_, {gdb_script(connection_.port())});
        on_waiting_(connection_.port());
        connection_.accept();
    }
    const GdbSession::Ending ending = session_.serve(stop, stop.finding != nullptr ? describe(*stop.finding)
                                                           : stop.reason == Stop::Reason::CutShort ? cause_
                                                                                                   : "");
    if (ending != GdbSession::Ending::Resumed) {
        target_.debugger->detach();
        connection_.close();
    }
    if (ending == GdbSession::Ending::Killed) {
        throw KilledByGdb();
    }
}

void GdbServer::cut_short(const std::string& cause) {
    if (target_.stage == nullptr) {  // the job ends before this worker's first launch
        return;
    }
    cause_ = fmt::format("The job ends here: {}\n{}", cause, monitor(target_, "waits"));
    // The most telling core is the first whose own kernel code has not finished.
    Core shown = Core::Host;
    for (const Wait& wait : target_.chip->waits(target_.worker)) {
        if (shown == Core::Host && !wait.finished && wait.origin.core != Core::Host &&
            target_.stage->sources.find(wait.origin.core, wait.origin.pc).in_kernel) {
            shown = wait.origin.core;
        }
    }
    target_.debugger->reach(target_.chip->now());
    target_.debugger->stop({Stop::Reason::CutShort, shown});
}

std::string GdbServer::describe(const Finding& finding) const {
    const RuleInfo& rule = rule_info(finding.rule);
    const Issue* issue = finding.cause.issue;
    return fmt::format(
        "error {} in cycle {}{}{}\n{} {}\n", rule.id, finding.cycle, target_.place_of(finding.cause.origin),
        issue != nullptr ? ": " + disassemble_tensix(issue->word, issue->arch) : "", rule.message, finding.detail);
}

void GdbServer::finish(int exit_code) {
    connection_.send(fmt::format("W{:02x}", exit_code));
    connection_.close();
}

}  // namespace tilesim
