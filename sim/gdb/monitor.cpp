#include "sim/gdb/monitor.h"

#include <fmt/format.h>

#include <sstream>

#include "models/frontend/tensix_thread.h"
#include "models/isa/tensix.h"
#include "models/tile/tensix_tile.h"
#include "sim/gdb/state_text.h"
#include "sim/job/input_error.h"
#include "sim/job/names.h"
#include "sim/trace/trace_text.h"

namespace tilesim {

namespace {

std::string cycle(const DebugTarget& target, const MonitorWords& /*operands*/) {
    return fmt::format("cycle {}{}\n", target.debugger->now(),
                       target.stage->name.empty() ? "" : ", in " + target.stage->name);
}

std::string threads(const DebugTarget& target, const MonitorWords& /*operands*/) {
    std::string text;
    for (unsigned index = 0; index < kThreadCount; ++index) {
        TensixThread& thread = target.debugger->thread(index);
        const std::optional<Wait> wait = thread.wait();
        const std::vector<uint32_t> words = thread.pending_pushes();
        text += fmt::format("{} thread{}; {} queued\n", thread_name(index),
                            wait ? " " + wait->what + target.place_of(wait->origin) : "", words.size());
        for (const uint32_t word : words) {
            text += fmt::format("  {}\n", disassemble_tensix(word, target.debugger->tile().state.spec.arch));
        }
    }
    return text;
}

std::string report_lines(const DebugTarget& target, bool of_buffers) {
    std::string text;
    for (const ReportedWait& wait : target.list_waits()) {
        if (wait.workers.front() == target.worker && wait.who.starts_with("buffer ") == of_buffers) {
            const std::string place = short_place(wait.source);
            text += fmt::format("{}: {}{}\n", wait.who, wait.what, place.empty() ? "" : " (" + place + ")");
        }
    }
    return text.empty() ? "none\n" : text;
}

std::string buffers(const DebugTarget& target, const MonitorWords& /*operands*/) { return report_lines(target, true); }
std::string waits(const DebugTarget& target, const MonitorWords& /*operands*/) { return report_lines(target, false); }

std::string lockstep(const DebugTarget& target, const MonitorWords& operands) {
    if (!operands.empty()) {
        target.debugger->is_lockstep = choose_names("state", operands, {"off", "on"}).front() == 1;
    }
    return target.debugger->is_lockstep
               ? "lockstep is on: cores can be changed, and cycles may differ from a plain run's\n"
               : "lockstep is off\n";
}

template <std::string (*Print)(TensixTile&, const MonitorWords&)>
std::string of_tile(const DebugTarget& target, const MonitorWords& operands) {
    return Print(target.debugger->tile(), operands);
}

struct Command {
    std::string_view name;
    std::string_view operands;
    std::string_view help;
    std::string (*run)(const DebugTarget&, const MonitorWords&);
};

constexpr std::array<Command, 15> kCommands{{
    {"cycle", "", "The tile's cycle, from power-on", cycle},
    {"dst", "[ROWS] [hex]", "Dst, in the width that the math thread has set", of_tile<dst_text>},
    {"dst16", "[ROWS] [hex]", "Dst as 16-bit rows", of_tile<narrow_dst_text>},
    {"dst32", "[ROWS] [hex]", "Dst as 32-bit rows", of_tile<wide_dst_text>},
    {"srca", "[ROWS] [hex]", "Both banks of SrcA, with owner and format tag", of_tile<src_a_text>},
    {"srcb", "[ROWS] [hex]", "The same for SrcB", of_tile<src_b_text>},
    {"lregs", "[ROWS] [hex]", "The vector unit's registers and enabled lanes", of_tile<lreg_text>},
    {"config", "[TEXT]", "The fields whose names contain TEXT, or all that are not 0", of_tile<config_text>},
    {"counters", "", "Each thread's row and address counters", of_tile<counter_text>},
    {"gprs", "", "Each thread's GPRs that are not 0", of_tile<gpr_text>},
    {"semaphores", "", "Their counts and maximums", of_tile<semaphore_text>},
    {"threads", "", "What each Tensix thread waits for, and its queue", threads},
    {"buffers", "", "The circular buffers' pages", buffers},
    {"waits", "", "What each core and thread waits for, as in a hang report", waits},
    {"lockstep", "[on|off]", "Keep cores from running ahead, so that they can be changed", lockstep},
}};

}  // namespace

std::string DebugTarget::place_of(Origin origin) const {
    const std::string place = origin.core == Core::Host ? "" : short_place(stage->sources.find(origin.core, origin.pc));
    return place.empty() ? "" : " at " + place;
}

std::string monitor(const DebugTarget& target, std::string_view command) {
    std::istringstream stream{std::string(command)};
    std::string name = "help";
    stream >> name;
    const MonitorWords operands{std::istream_iterator<std::string>(stream), {}};
    Names names;
    std::string help;
    for (const Command& known : kCommands) {
        names.push_back(known.name);
        help += fmt::format("monitor {:22}{}\n", fmt::format("{} {}", known.name, known.operands), known.help);
    }
    if (same_name(name, "help")) {
        return help + "ROWS is a number or a range, such as 0-15.\n";
    }
    try {
        const Command& chosen = kCommands.at(choose_names("monitor command", {name}, names).front());
        if (std::ssize(operands) > std::ranges::count(chosen.operands, '[')) {
            throw InputError(fmt::format("usage: monitor {} {}", chosen.name, chosen.operands));
        }
        return chosen.run(target, operands);
    } catch (const InputError& error) {
        return fmt::format("{}\n", error.what());
    }
}

}  // namespace tilesim
