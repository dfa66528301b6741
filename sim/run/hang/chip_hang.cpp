#include "sim/run/hang/chip_hang.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/job/counts.h"
#include "sim/run/hang/hang_report.h"
#include "sim/run/hang/shared_state.h"

namespace tilesim {

namespace {

constexpr size_t kLinksTold = 3;

// A worker that has not finished.
struct Holdup {
    const Standstill* tile;
    std::vector<Link> root;
    std::optional<Raisers> raisers;  // if the root is a wait for a word of its L1
    const Holdup* next = nullptr;    // the first of the suspects, if none has finished
    size_t behind = 0;               // other workers whose waits lead to it
};

std::vector<Coordinate> places_of(const std::vector<const Standstill*>& tiles) {
    std::vector<Coordinate> places;
    std::ranges::transform(tiles, std::back_inserter(places), &Standstill::worker);
    return places;
}

class ChipHang {
public:
    ChipHang(std::span<const Standstill> tiles, const SignalLog& signals) : tiles_(tiles) {
        for (const Standstill& tile : tiles) {
            const LaunchPlan& plan = tile.launch.stage->plan;
            if (first_pending(tile.device, plan.worker, plan.done) == nullptr) {
                finished_.push_back(&tile);
                continue;
            }
            Holdup& holdup = holdups_.emplace_back(Holdup{&tile, root_of_hang(tile)});
            if (const std::optional<Need> need = holdup.root.empty() ? std::nullopt : holdup.root.back().need;
                need && need->l1_word) {
                holdup.raisers = raisers_of(tile, *need->l1_word, tiles, signals);
            }
        }
        std::ranges::for_each(holdups_, [&](Holdup& holdup) { link(holdup); });
        for (const Holdup& holdup : holdups_) {
            const std::vector<const Holdup*> path = path_from(holdup);
            holdups_[path.back() - holdups_.data()].behind += path.size() > 1 ? 1 : 0;
        }
    }

    void add_cause(Device::Progress end, RunResult& result) const {
        const auto runaway =
            std::ranges::find_if(tiles_, [](const Standstill& tile) { return !!tile.device.runaway(); });
        if (end.state != Device::State::Stuck || runaway != tiles_.end() || holdups_.empty()) {
            const Standstill& tile = runaway != tiles_.end() ? *runaway : tiles_.front();
            return add_hang_cause(tile, end, result);
        }
        // A worker that is stuck by itself explains those that wait for it, and a ring of waits explains least.
        const auto weight = [&](const Holdup& start) {
            const std::vector<const Holdup*> path = path_from(start);
            const Holdup& last = *path.back();
            return std::tuple(!last.raisers, last.next == nullptr, last.raisers && !last.raisers->suspects.empty(),
                              last.behind, std::min(path.size(), kLinksTold));
        };
        std::vector<const Holdup*> path = path_from(*std::ranges::max_element(holdups_, {}, weight));
        const Holdup& last = *path.back();
        path.erase(path.begin(), last.next != nullptr ? std::ranges::find(path, last.next)
                                                      : path.end() - std::min(path.size(), kLinksTold));
        result.hang_message = fmt::format("deadlock at cycle {}: {}", fmt::group_digits(end.clocks), sentence(path));
        for (const Holdup* holdup : std::span(path).first(std::min(path.size(), kLinksTold))) {
            add_links(*holdup, result);
        }
    }

    void add_waits(RunResult& result) const {
        struct Fold {
            std::vector<ReportedWait> waits;
            std::vector<const Standstill*> tiles;
        };
        std::vector<Fold> folds;
        const auto same_wait = [](const ReportedWait& one, const ReportedWait& other) {
            return std::tie(one.who, one.what, one.source.file, one.source.line) ==
                   std::tie(other.who, other.what, other.source.file, other.source.line);
        };
        for (const Holdup& holdup : holdups_) {
            const std::vector<ReportedWait> waits = waits_on(holdup);
            auto fold = std::ranges::find_if(
                folds, [&](const Fold& each) { return std::ranges::equal(each.waits, waits, same_wait); });
            fold = fold == folds.end() ? folds.insert(fold, {waits}) : fold;
            fold->tiles.push_back(holdup.tile);
            for (size_t index = 0; index < waits.size(); ++index) {
                std::string& releaser = fold->waits[index].released_by;
                releaser = releaser == waits[index].released_by ? releaser : "someone else on each of these cores";
            }
        }
        // The odd one out is the likeliest cause.
        std::ranges::stable_sort(folds, {}, [](const Fold& fold) { return fold.tiles.size(); });
        for (const Fold& fold : folds) {
            add_on(fold.waits, places_of(fold.tiles), result.waits);
            add_on(describe_shared_state(*fold.tiles.front()), {fold.tiles.front()->worker()}, result.waits);
        }
        if (!finished_.empty()) {
            add_on({{"kernel", "has finished"}}, places_of(finished_), result.waits);
        }
    }

    static void add_on(std::vector<ReportedWait> entries, const std::vector<Coordinate>& workers,
                       std::vector<ReportedWait>& list) {
        for (ReportedWait& entry : entries) {
            entry.workers = workers;
            list.push_back(std::move(entry));
        }
    }

private:
    bool has_finished(const Standstill* tile) const { return std::ranges::count(finished_, tile) != 0; }

    // Suspects that have finished will never raise the word, so they are the whole cause.
    void link(Holdup& holdup) {
        if (!holdup.raisers || holdup.raisers->suspects.empty()) {
            return;
        }
        std::vector<const Standstill*>& suspects = holdup.raisers->suspects;
        if (std::ranges::any_of(suspects, [&](const Standstill* tile) { return has_finished(tile); })) {
            std::erase_if(suspects, [&](const Standstill* tile) { return !has_finished(tile); });
            return;
        }
        for (const Standstill* suspect : suspects) {
            const Holdup& other = *std::ranges::find(holdups_, suspect, &Holdup::tile);
            holdup.next = holdup.next == nullptr || (holdup.next->raisers && !other.raisers) ? &other : holdup.next;
        }
    }

    static std::vector<const Holdup*> path_from(const Holdup& start) {
        std::vector<const Holdup*> path;
        for (const Holdup* at = &start; at != nullptr && std::ranges::count(path, at) == 0; at = at->next) {
            path.push_back(at);
        }
        return path;
    }

    // Such as "core 1-2, which has finished". Empty if nothing points to any.
    static std::string suspects_text(const Holdup& holdup) {
        if (!holdup.raisers || holdup.raisers->suspects.empty()) {
            return "";
        }
        const std::vector<Coordinate> places = places_of(holdup.raisers->suspects);
        const bool is_one = places.size() == 1;
        return fmt::format("{}, which {}", cores_text(places),
                           holdup.next != nullptr ? (is_one ? "waits in turn" : "wait in turn")
                           : is_one               ? "has finished"
                                                  : "have finished");
    }

    std::string sentence(const std::vector<const Holdup*>& path) const {
        std::vector<std::string> clauses;
        for (const Holdup* holdup : std::span(path).first(std::min(path.size(), kLinksTold))) {
            const std::string suspects = suspects_text(*holdup);
            clauses.push_back(fmt::format("on core {}, {}{}", place_name(holdup->tile->worker()),
                                          sentence_of(holdup->root, *holdup->tile),
                                          suspects.empty() ? "" : ", and that is up to " + suspects));
        }
        if (path.size() > kLinksTold) {
            clauses.push_back("and so on round a ring of " + counted(path.size(), "core"));
        }
        return fmt::format("{}. Of {}, {} not finished", fmt::join(clauses, "; "), counted(tiles_.size(), "core"),
                           holdups_.size() == 1 ? "1 has" : fmt::format("{} have", holdups_.size()));
    }

    void add_links(const Holdup& holdup, RunResult& result) const {
        RunResult own;
        add_root(holdup.root, *holdup.tile, own);
        add_on(own.hang_chain, {holdup.tile->worker()}, result.hang_chain);
        result.hang_advice = holdup.raisers ? advice_on(*holdup.raisers) : own.hang_advice;
        if (!holdup.raisers || holdup.raisers->received.empty()) {
            return;
        }
        const SignalLog::Route& latest = *std::ranges::max(
            holdup.raisers->received, {}, [](const SignalLog::Route* route) { return route->signals.cycle; });
        if (const Standstill* sender = tile_at(latest.from, tiles_)) {
            add_on({describe_act("last raised it", latest.signals, *sender)}, {latest.from}, result.hang_chain);
        }
    }

    static std::vector<ReportedWait> waits_on(const Holdup& holdup) {
        std::vector<ReportedWait> entries;
        for (const Wait& wait : holdup.tile->waits) {
            entries.push_back(describe_wait(wait, *holdup.tile));
            if (holdup.raisers && holdup.root.back().wait == &wait) {
                entries.back().released_by = suspects_text(holdup);
            }
        }
        return entries;
    }

    std::span<const Standstill> tiles_;
    std::vector<const Standstill*> finished_;
    std::vector<Holdup> holdups_;
};

}  // namespace

void describe_chip_hang(std::span<const Standstill> tiles, const SignalLog& signals, Device::Progress end,
                        RunResult& result) {
    if (tiles.size() > 1) {
        const ChipHang hang(tiles, signals);
        hang.add_cause(end, result);
        return hang.add_waits(result);
    }
    for (const Standstill& tile : tiles) {
        add_hang_cause(tile, end, result);
        for (const Wait& wait : tile.waits) {
            ChipHang::add_on({describe_wait(wait, tile)}, {tile.worker()}, result.waits);
        }
        ChipHang::add_on(describe_shared_state(tile), {tile.worker()}, result.waits);
    }
}

}  // namespace tilesim
