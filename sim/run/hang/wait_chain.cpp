#include "sim/run/hang/wait_chain.h"

#include <algorithm>

namespace tilesim {

namespace {

// The party's oldest wait, behind which all its others queue. `cb` chooses among several needs.
std::optional<Link> link_of(Core party, const Standstill& tile, std::optional<unsigned> cb = {}) {
    std::optional<Link> oldest;
    const auto rank = [](const Link& link) { return std::pair{!link.need, link.wait->part}; };
    for (const Wait& wait : tile.waits) {
        if (wait.origin.core != party || wait.finished) {
            continue;
        }
        const std::vector<Need> needs = needs_of(wait, tile);
        const auto same = std::ranges::find(needs, cb, &Need::cb);
        const Link link{&wait, cb && same != needs.end() ? *same
                               : needs.empty()           ? std::optional<Need>()
                                                         : needs.front()};
        if (!(link.need && link.need->is_end_of_kernel) && (!oldest || rank(link) < rank(*oldest))) {
            oldest = link;
        }
    }
    return oldest;
}

std::vector<Link> root_from(Link start, const Standstill& tile) {
    std::vector<Link> chain{std::move(start)};
    while (chain.back().need && chain.back().need->from) {
        const Need& need = *chain.back().need;
        const auto seen = std::ranges::find(chain, *need.from, [](const Link& link) { return link.wait->origin.core; });
        if (seen != chain.end()) {
            return {seen, chain.end()};
        }
        const std::optional<Link> next = link_of(*need.from, tile, need.cb);
        if (!next) {
            break;
        }
        chain.push_back(*next);
    }
    return {chain.back()};
}

}  // namespace

std::vector<Link> root_of_hang(const Standstill& tile) {
    // Our reader and writer wait whenever the kernel does, so a root in the user's code says more.
    const auto weight = [&](const std::vector<Link>& root) {
        const auto is_users = [&](const Link& link) {
            const Origin origin = link.wait->origin;
            return (origin.core != Core::Brisc && origin.core != Core::Ncrisc) ||
                   tile.launch.stage->sources.find(origin.core, origin.pc).in_kernel;
        };
        return root.empty() ? 0 : std::ranges::any_of(root, is_users) ? 2 : 1;
    };
    std::vector<Link> best;
    for (const Core party : {Core::Trisc0, Core::Trisc1, Core::Trisc2, Core::Brisc, Core::Ncrisc}) {
        if (const std::optional<Link> start = link_of(party, tile)) {
            std::vector<Link> root = root_from(*start, tile);
            if (weight(root) > weight(best)) {
                best = std::move(root);
            }
        }
    }
    const auto suspicion = [](const Link& link) { return link.need ? link.need->suspicion : Need::Suspicion::Bank; };
    std::rotate(best.begin(), std::ranges::max_element(best, {}, suspicion), best.end());
    return best;
}

std::string standing_of(Core party, const Standstill& tile) {
    if (const std::optional<Link> link = link_of(party, tile)) {
        return link->need || link->wait->part != Wait::Part::Core ? "waits in turn" : link->wait->what;
    }
    const bool has_started =
        std::ranges::any_of(tile.waits, [&](const Wait& wait) { return wait.origin.core == party; });
    return has_started ? "has finished" : "is held in reset";
}

}  // namespace tilesim
