#include "sim/cli/profile_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "sim/job/worker_names.h"
#include "sim/run/text.h"
#include "sim/trace/trace_text.h"

namespace tilesim {

namespace {

using Table = std::vector<std::vector<std::string>>;

// The first row is the heading. `alignment` has a < or > for each column.
std::string table_text(Table rows, std::string_view alignment, size_t most_rows) {
    const size_t shown = std::min(rows.size() - 1, most_rows);
    const size_t hidden = rows.size() - 1 - shown;
    if (shown == 0) {
        return "";
    }
    rows.resize(shown + 1);
    rows[0][0] += hidden == 0 ? "" : fmt::format(" ({} of {})", shown, shown + hidden);
    std::vector<size_t> widths(alignment.size());
    for (const auto& row : rows) {
        std::ranges::transform(row, widths, widths.begin(),
                               [](const std::string& cell, size_t width) { return std::max(cell.size(), width); });
    }
    std::string text;
    for (const auto& row : rows) {
        std::string line;
        for (size_t column = 0; column < row.size(); ++column) {
            const std::string padding(widths[column] - row[column].size(), ' ');
            line += (alignment[column] == '<' ? row[column] + padding : padding + row[column]) + "  ";
        }
        std::ranges::replace(line, '\n', ' ');
        text += printable(line.erase(line.find_last_not_of(' ') + 1)) + "\n";
    }
    return text + "\n";
}

std::string shares_text(const Shares& shares, Cycle whole, size_t most) {
    std::vector<std::string> parts;
    for (size_t i = 0; i < std::min(shares.size(), most); ++i) {
        parts.push_back(fmt::format("{} {}", shares[i].first, percentage(shares[i].second, whole)));
    }
    return fmt::format("{}{}", fmt::join(parts, ", "), shares.size() > most ? ", ..." : "");
}

std::string number_or_dash(uint64_t number) { return number == 0 ? "-" : with_commas(number); }

std::string mean(Cycle cycles, uint64_t count) {
    return cycles == 0 || count == 0 ? "-"
                                     : fmt::format("{:.1f}", static_cast<double>(cycles) / static_cast<double>(count));
}

std::string units_text(const Profile& profile) {
    const Shares units = engines_in(profile.engines);
    return wrapped("Units in use   ", units.empty() ? "none" : shares_text(units, profile.cycles(), SIZE_MAX));
}

std::string stalls_text(const Profile& profile, const ProfileView& view) {
    Table rows{{"Thread or core", "busy", "stalled"}};
    const auto add = [&](const std::string& name, const auto& tally) {
        if (tally.busy() != 0) {
            rows.push_back({name, percentage(tally.busy(), profile.cycles()),
                            shares_text(stalls_in(tally), profile.cycles(), view.reasons)});
        }
    };
    for (unsigned thread = 0; thread < kThreadCount; ++thread) {
        add(fmt::format("{} thread", thread_name(thread)), profile.threads[thread]);
    }
    for (const Core core : {Core::Trisc0, Core::Trisc1, Core::Trisc2, Core::Ncrisc, Core::Brisc}) {
        add(std::string(name_of(core)), profile.cores[static_cast<unsigned>(core)].cycles);
    }
    return table_text(rows, "<><", SIZE_MAX);
}

std::string chief_stall(const Cost& cost) {
    const auto largest = [](const Shares& shares) { return shares.empty() ? Shares::value_type() : shares.front(); };
    const auto on_core = largest(stalls_in(cost.on_core));
    const auto on_thread = largest(stalls_in(cost.on_thread));
    // A full FIFO only says that the reason lies in the thread, so the thread's own reason counts for more.
    const Cycle weight = on_core.first == name_of(CoreUse::FifoFull) ? 4 : 1;
    const auto& [name, cycles] = weight * on_thread.second > on_core.second ? on_thread : on_core;
    return std::string(10 * cycles >= std::max(cost.on_core.total(), cost.on_thread.total()) ? name : "-");
}

std::string calls_text(const Profile& profile, const ProfileView& view) {
    Table rows{{"API call", "on", "calls", "core cycles", "each", "Tensix cycles", "each", "chief stall"}};
    for (const Cost& call : profile.calls) {
        if (!call.in_kernel && call.call.empty() && view.calls != SIZE_MAX) {
            continue;
        }
        rows.push_back({!call.call.empty() ? call.call
                        : call.in_kernel   ? "(the kernel's own)"
                                           : "(firmware)",
                        std::string(name_of(call.core)), number_or_dash(call.calls),
                        number_or_dash(call.on_core.total()), mean(call.on_core.total(), call.calls),
                        number_or_dash(call.on_thread.total()), mean(call.on_thread.total(), call.calls),
                        chief_stall(call)});
    }
    return table_text(rows, "<<>>>>><", view.calls);
}

std::string lines_text(const Profile& profile, const ProfileView& view) {
    Table rows{{"Source line", "on", "core cycles", "Tensix cycles", "chief stall"}};
    for (const Cost& line : profile.lines) {
        rows.push_back({short_place({line.file, line.line}), std::string(name_of(line.core)),
                        number_or_dash(line.on_core.total()), number_or_dash(line.on_thread.total()),
                        chief_stall(line)});
    }
    return table_text(rows, "<<>><", view.lines);
}

std::string zones_text(const Profile& profile, const RunResult& result, const ProfileView& view) {
    struct Sum {
        const Zone* first;
        uint64_t count;
        Cycle cycles;
    };
    std::map<std::pair<std::string, std::string>, size_t> places;
    std::vector<Sum> sums;
    for (const Zone& zone : result.zones) {
        const bool lasts = zone.kind == Zone::Kind::Scope || zone.kind == Zone::Kind::Total;
        if (lasts && zone.kernel == profile.kernel && zone.worker == profile.worker && !zone.source.file.empty()) {
            const auto [place, is_new] = places.try_emplace({zone.name, zone.core}, sums.size());
            Sum& sum = is_new ? sums.emplace_back(Sum{&zone, 0, 0}) : sums[place->second];
            sum.count += zone.kind == Zone::Kind::Scope ? 1 : 0;
            sum.cycles += zone.kind == Zone::Kind::Scope ? zone.end - zone.start : zone.data;
        }
    }
    std::ranges::stable_sort(sums, std::greater(), &Sum::cycles);
    Table rows{{"Zone", "on", "times", "cycles", "each", "at"}};
    for (const auto& [zone, count, cycles] : sums) {
        rows.push_back({zone->name, zone->core, number_or_dash(count), with_commas(cycles), mean(cycles, count),
                        short_place(zone->source)});
    }
    return table_text(rows, "<<>>><", view.lines);
}

// The slowest first.
std::string workers_text(const LaunchProfile& launch, const ChipSpec& chip, const ProfileView& view) {
    std::vector<const Profile*> order;
    for (const Profile& profile : launch.workers) {
        order.push_back(&profile);
    }
    std::ranges::stable_sort(order, std::greater(), &Profile::own_cycles);
    const WorkerGrid grid(chip);
    Table rows{{"Core", "logical", "kernel", "cycles", "matrix", "vector", "bytes read", "written", "bottleneck"}};
    for (const Profile* profile : order) {
        const Coordinate logical = grid.logical(profile->worker);
        const auto load = [&](Engine engine) {
            return percentage(profile->engines[static_cast<unsigned>(engine)], profile->own_cycles());
        };
        const std::optional<Limit> limit = bottleneck_of(*profile).limit;
        rows.push_back({place_name(profile->worker), fmt::format("{},{}", logical.x, logical.y),
                        profile->kernel.empty() ? "-" : profile->kernel, with_commas(profile->own_cycles()),
                        load(Engine::Matrix), load(Engine::Vector), number_or_dash(profile->bytes_moved(false)),
                        number_or_dash(profile->bytes_moved(true)), std::string(limit ? name_of(*limit) : "-")});
    }
    return table_text(rows, "<<<>>>>><", view.workers);
}

std::string loads_text(const char* heading, const std::vector<Load>& loads, Cycle cycles, size_t most) {
    Table rows{{heading, "bytes", "of its bandwidth"}};
    for (const Load& load : loads) {
        rows.push_back({load.name, with_commas(load.bytes), percentage(load.cycles, cycles)});
    }
    return table_text(rows, "<>>", most);
}

std::string overview_text(const LaunchProfile& launch, const ChipSpec& chip, const ProfileView& view) {
    return fmt::format("{} from launch to end, on {}\n", counted(launch.cycles(), "cycle"),
                       counted(launch.workers.size(), "core")) +
           wrapped("", launch.sentence()) + "\n" + workers_text(launch, chip, view) +
           loads_text("DRAM", launch.channels, launch.cycles(), view.reasons) +
           loads_text("NoC link", launch.links, launch.cycles(), view.reasons);
}

}  // namespace

std::string profile_text(const LaunchProfile& launch, const RunResult& result, const ChipSpec& chip,
                         const ProfileView& view) {
    const Profile& profile = launch.of(view.chosen);
    const Shares path = critical_path_of(profile);
    const bool is_alone = launch.workers.size() == 1;
    std::string text = is_alone ? "" : overview_text(launch, chip, view);
    text += fmt::format("{}{}{} from launch to end, {} of them start-up\n",
                        result.names_workers ? "Core " + place_name(profile.worker) + ": " : "",
                        profile.kernel.empty() ? "" : profile.kernel + ": ",
                        counted(is_alone ? profile.cycles() : profile.own_cycles(), "cycle"),
                        with_commas(profile.startup_cycles()));
    text += wrapped("", bottleneck_of(profile).sentence) + "\n";
    if (!path.empty()) {
        text += wrapped("Critical path  ", shares_text(path, profile.path_cycles(), std::max<size_t>(view.reasons, 5)));
    }
    return printable(text) + units_text(profile) + "\n" + stalls_text(profile, view) + calls_text(profile, view) +
           lines_text(profile, view) + zones_text(profile, result, view);
}

}  // namespace tilesim
