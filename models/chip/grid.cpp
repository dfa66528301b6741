#include "models/chip/grid.h"

#include <fmt/core.h>

#include "models/spec/grid.h"
#include "models/tile/tensix_tile.h"

namespace tilesim {
namespace {

constexpr Cycle kQuantum = 1 << 16;

auto in_rows(Coordinate place) { return std::pair{place.y, place.x}; }

}  // namespace

Grid::Grid(const sc_core::sc_module_name& name, const ChipSpec& spec, std::span<const Coordinate> live)
    : sc_module(name),
      noc("noc", spec),
      failed_worker(spec.worker),
      decoder_(spec),
      tiles_(std::max<size_t>(live.size(), 1) * sizeof(TensixTile)),
      slots_(size_t{spec.grid_size.x} * spec.grid_size.y) {
    for (const Coordinate place : live) {
        if (!is_worker(spec, place)) {
            throw std::out_of_range(fmt::format("({}, {}) is not a worker", place.x, place.y));
        }
        if (Slot& slot = slot_at(place); !slot.tile) {
            const std::string tile_name = fmt::format("worker_{}_{}", place.x, place.y);
            void* room = tiles_.data() + live_.size() * sizeof(TensixTile);
            slot.tile.reset(new (room) TensixTile(tile_name.c_str(), spec, place, noc, decoder_));
            slot.place = place;
            noc.places.connect(place, slot.tile->socket, slot.tile->noc_interface);
            live_.push_back(place);
        }
    }
    std::ranges::sort(live_, {}, in_rows);
    SC_METHOD(run_quantum);
    sensitive << due_;
    dont_initialize();
}

Grid::~Grid() = default;

void Grid::Destroy::operator()(TensixTile* tile) const { std::destroy_at(tile); }

TensixTile& Grid::tile(Coordinate worker) const {
    const Torus grid = noc.torus(0);
    if (!grid.holds(worker) || !slots_[grid.index_of(worker)].tile) {
        throw std::out_of_range(fmt::format("({}, {}) is not a live worker", worker.x, worker.y));
    }
    return *slots_[grid.index_of(worker)].tile;
}

bool Grid::resume(Cycle last) {
    watched_writes.clear();
    for (const Coordinate place : live_) {  // the host may have woken any
        refresh(slot_at(place));
        slot_at(place).tile->state.write_watch.take_stop();
    }
    if (failure || asleep() || last + 1 == kernel_cycle()) {
        return false;
    }
    last_ = last;
    pausing_ = false;
    due_.notify(sc_core::SC_ZERO_TIME);
    return true;
}

void Grid::run_quantum() {
    const Cycle now = kernel_cycle();
    if (pausing_ || now > last_) {
        for (const Coordinate place : live_) {
            slot_at(place).tile->account_until(now);
        }
        std::ranges::sort(watched_writes, {}, [](const auto& write) {
            return std::pair{write.cycle, in_rows(write.tile)};
        });
        sc_core::sc_pause();
        return;
    }
    limit_ = std::min(last_, now + kQuantum);
    for (;;) {
        Cycle first = kNever;
        Cycle second = kNever;
        std::erase_if(awake_, [&](Slot* slot) {
            second = std::min(second, std::max(first, slot->due));
            first = std::min(first, slot->due);
            slot->is_listed = slot->due != kNever;
            return !slot->is_listed;
        });
        if (noc.next_due() < std::min(first, limit_ + 1)) {
            run_network(std::min(first, limit_ + 1));
        } else if (first <= limit_) {
            run_window(first, second);
        } else {
            break;
        }
    }
    const Cycle reached = failure ? failed_at_ : asleep() ? std::min(last_busy_cycle(), limit_) : limit_;
    pausing_ = failure || asleep();
    due_.notify(as_time(std::max(reached, now) + 1 - now));
}

void Grid::run_network(Cycle end) {
    try {
        noc.advance(end);
    } catch (...) {  // of something that the host has plugged in
        fail(failed_worker, noc.last_activity());
    }
    for (const Coordinate place : noc.woken) {
        TensixTile& tile = *slot_at(place).tile;
        tile.sprint.cut_back(tile.state.scheduler.next_due() - 1);
        refresh(slot_at(place));
    }
    noc.woken.clear();
}

// No tile can act before `first`, so each may run a lookahead beyond that. The one that is due then need only fear
// the others, and its own packets, at which it yields by itself.
void Grid::run_window(Cycle first, Cycle second) {
    const Cycle last = first + noc.lookahead() - 1;
    const Cycle leader_last = first == second ? last : std::min(second + noc.lookahead(), noc.next_effect()) - 1;
    for (Slot* slot : awake_) {
        if (slot->due <= std::min(last, limit_)) {
            run_tile(*slot, std::min(slot->due == first ? leader_last : last, limit_));
        }
    }
    std::ranges::reverse(awake_);  // the last to run are still in the host's cache
}

void Grid::run_tile(Slot& slot, Cycle last) {
    TensixState& state = slot.tile->state;
    try {
        slot.tile->sprint.settle();
        state.scheduler.run_through(last, limit_);
        slot.tile->sprint.run_if_wanted();
    } catch (...) {  // the kernel would turn it into a report of its own
        slot.has_failed = true;
        fail(slot.place, std::min(slot.tile->last_busy_cycle(), last));
    }
    slot.due = slot.has_failed ? kNever : state.scheduler.next_due();
    if (const Cycle stop = state.write_watch.take_stop(); stop != kNever) {
        watched_writes.push_back({slot.place, stop});
        // Other tiles may be ahead by now, but by no more than this.
        end_after(stop + (live_.size() == 1 ? 0 : noc.lookahead() - 1));
    }
}

// The other tiles go on up to that cycle, so the first failure is the one reported.
void Grid::fail(Coordinate worker, Cycle cycle) {
    if (std::pair{cycle, in_rows(worker)} < std::pair{failed_at_, in_rows(failed_worker)}) {
        failure = std::current_exception();
        failed_worker = worker;
        failed_at_ = cycle;
        end_after(cycle);
    }
}

void Grid::end_after(Cycle cycle) {
    last_ = std::min(last_, cycle);
    limit_ = std::min(limit_, cycle);
    for (Slot* slot : awake_) {
        slot->tile->sprint.cut_back(limit_);
        refresh(*slot);
    }
}

void Grid::refresh(Slot& slot) {
    slot.due = slot.has_failed ? kNever : slot.tile->state.scheduler.next_due();
    if (slot.due != kNever && !std::exchange(slot.is_listed, true)) {
        awake_.push_back(&slot);
    }
}

Cycle Grid::last_busy_cycle() const {
    Cycle last = noc.last_activity();
    for (const Coordinate place : live_) {
        last = std::max(last, tile(place).last_busy_cycle());
    }
    return last;
}

}  // namespace tilesim
