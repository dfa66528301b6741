#include "sim/run/hang/hang_report.h"

#include <fmt/format.h>

#include <algorithm>

#include "models/isa/tensix.h"

namespace tilesim {

namespace {

ReportedWait entry_at(Origin origin, std::string who, std::string what, const Standstill& tile) {
    if (origin.core == Core::Host) {
        return {.who = std::move(who), .what = std::move(what), .workers = {tile.worker()}};
    }
    return {std::move(who), std::move(what), origin.pc, tile.launch.stage->sources.find(origin.core, origin.pc), {},
            {tile.worker()}};
}

std::string without_comma(const std::string& text) {
    return text.ends_with(',') ? text.substr(0, text.size() - 1) : text;
}

// Such as " in cb_wait_front (kernel.cpp:12)". It is empty in our firmware.
std::string where(const Wait& wait, const Standstill& tile) {
    const SourceLocation& source = tile.launch.stage->sources.find(wait.origin.core, wait.origin.pc);
    const bool is_firmware = tile.launch.stage->plan.has_firmware && !source.in_kernel &&
                             (wait.origin.core == Core::Brisc || wait.origin.core == Core::Ncrisc);
    return is_firmware ? "" : (source.api_call.empty() ? " at " : " in ") + tile.launch.place_of(wait.origin);
}

std::string clause_of(const Link& link, const Standstill& tile) {
    const Wait& wait = *link.wait;
    if (!link.need) {
        return fmt::format("{}{}{}", wait.part == Wait::Part::Core ? "" : "is held up, as its " + wait.who + " ",
                           wait.what, where(wait, tile));
    }
    const bool names_instruction = wait.part != Wait::Part::Core && wait.stall != Stall::Semaphore;
    return fmt::format(
        "waits{}{} for {}{}", names_instruction ? fmt::format(" at {}", instruction_info(wait.word).mnemonic) : "",
        where(wait, tile), link.need->what, link.need->from ? " from " + tile.party(*link.need->from) : "");
}

}  // namespace

ReportedWait describe_wait(const Wait& wait, const Standstill& tile) {
    ReportedWait entry = entry_at(wait.origin, wait.who, wait.what, tile);
    if (tile.launch.stage->plan.has_firmware && !entry.source.in_kernel && wait.finished) {  // parked by firmware
        return {wait.who, "has finished", entry.pc};
    }
    std::vector<std::string> wanted;
    std::vector<std::string> releasers;
    for (const Need& need : needs_of(wait, tile)) {
        wanted.push_back(without_comma(need.what));
        const std::string releaser =
            need.from ? fmt::format("{}, which {}", tile.party(*need.from), standing_of(*need.from, tile)) : "";
        if (need.from && std::ranges::count(releasers, releaser) == 0) {
            releasers.push_back(releaser);
        }
    }
    if (wait.part == Wait::Part::Core && !wanted.empty()) {
        entry.what =
            fmt::format("{} for {}", wait.what.starts_with("waits") ? "waits" : "polls", fmt::join(wanted, ", or "));
    }
    entry.released_by = fmt::to_string(fmt::join(releasers, "; or "));
    return entry;
}

ReportedWait describe_act(const std::string& act, const Tally& tally, const Standstill& tile) {
    return entry_at(tally.origin, tile.party(tally.origin.core),
                    fmt::format("{} at cycle {}", act, fmt::group_digits(tally.cycle)), tile);
}

std::string sentence_of(const std::vector<Link>& root, const Standstill& tile) {
    if (root.empty()) {
        return "every core has finished, but the job's completion word has not been written";
    }
    const Core first = root.front().wait->origin.core;
    std::vector<std::string> clauses;
    std::ranges::transform(root, std::back_inserter(clauses), [&](const Link& link) { return clause_of(link, tile); });
    const std::optional<Need>& last = root.back().need;
    if (last && last->from && last->from != first) {
        clauses.push_back(standing_of(*last->from, tile));
    }
    return fmt::format("{} {}", tile.party(first), fmt::join(clauses, ", which "));
}

void add_root(const std::vector<Link>& root, const Standstill& tile, RunResult& result) {
    const Need* suspect = nullptr;
    for (const Link& link : root) {
        const Wait& wait = *link.wait;
        result.hang_chain.push_back(entry_at(wait.origin, tile.party(wait.origin.core),
                                             link.need ? "waits for " + without_comma(link.need->what) : wait.what,
                                             tile));
        if (link.need && (suspect == nullptr || link.need->suspicion > suspect->suspicion)) {
            suspect = &*link.need;
        }
    }
    if (suspect == nullptr) {
        return;
    }
    result.hang_advice = suspect->advice;
    for (const auto& [act, tally] : suspect->last_acts) {
        ReportedWait entry = describe_act(act, tally, tile);
        if (tally.count != 0 && (entry.source.in_kernel || !tile.launch.stage->plan.has_firmware)) {
            result.hang_chain.push_back(std::move(entry));
        }
    }
}

void add_hang_cause(const Standstill& tile, Device::Progress end, RunResult& result) {
    const auto cycles = fmt::group_digits(end.clocks);
    const std::optional<Core> runaway = tile.device.runaway();
    if (end.state != Device::State::Stuck) {
        result.hang_message =
            fmt::format("the job has not finished after {} cycles; max_cycles sets this limit", cycles);
    } else if (runaway) {
        const Wait& wait = *std::ranges::find(tile.waits, name_of(*runaway), &Wait::who);
        result.hang_message = fmt::format("livelock at cycle {}: {}{} is in a loop that has no way out{}", cycles,
                                          tile.has_neighbours ? "on core " + place_name(tile.worker()) + ", " : "",
                                          tile.party(*runaway), where(wait, tile));
        result.hang_advice = "No input can end this loop. Check its condition, and the width and sign of its counter.";
        result.hang_chain.push_back(entry_at(wait.origin, tile.party(*runaway), "loops for ever", tile));
    } else {
        const std::vector<Link> root = root_of_hang(tile);
        result.hang_message = fmt::format("deadlock at cycle {}: {}", cycles, sentence_of(root, tile));
        add_root(root, tile, result);
    }
}

}  // namespace tilesim
