#include "sim/gdb/tile_debugger.h"

#include <utility>
#include "models/tile/tensix_tile.h"

namespace tilesim {

namespace {

constexpr unsigned kCallsBetweenPolls = 1 << 14;
// A view that is held while its core goes on drops what lies further back than this.
constexpr size_t kLongestLead = 1 << 19;

}  // namespace

class TileDebugger::Probe final : public CoreProbe {
public:
    Probe(TileDebugger& debugger, Core core) : debugger_(debugger), core_(core) {}
    bool before_instruction() override { return !debugger_.is_attached_ || debugger_.before_instruction(core_); }

private:
    TileDebugger& debugger_;
    Core core_;
};

// Takes an actor's place in the scheduler, to learn the time before each of its turns.
class TileDebugger::Turn final : public Actor {
public:
    Turn(TileDebugger& debugger, Scheduler& scheduler, Actor& actor)
        : Actor(scheduler, actor.actor_id()), debugger_(debugger), actor_(actor) {}

    Cycle act(Cycle now) override {
        // Within a cycle, the cores come last.
        debugger_.reach(actor_id() >= ActorId::Brisc || now == 0 ? now : now - 1);
        return actor_.act(now);
    }

private:
    TileDebugger& debugger_;
    Actor& actor_;
};

TileDebugger::TileDebugger(TensixTile& tile, Client client) : tile_(tile), client_(std::move(client)) {
    views_.reserve(kCoreCount);
    for (unsigned index = 0; index < kCoreCount; ++index) {
        const auto core = static_cast<Core>(index);
        views_.emplace_back(tile.core(core), tile.state);
        tile.core(core).attach(*probes_.emplace_back(std::make_unique<Probe>(*this, core)));
    }
    for (unsigned id = 0; id < kActorCount; ++id) {
        if (Actor* actor = tile.state.scheduler.actor(static_cast<ActorId>(id))) {
            turns_.push_back(std::make_unique<Turn>(*this, tile.state.scheduler, *actor));
        }
    }
    tile.state.events.attach(*this);
}

TileDebugger::~TileDebugger() = default;

TensixThread& TileDebugger::thread(unsigned index) const { return tile_.thread(index); }

Interests TileDebugger::interests() const {
    return is_attached_ ? interest::kIssues | interest::kTransfers | interest::kCoreAccesses : 0;
}

void TileDebugger::resume(Cores running, Cores stepping) {
    running_ = running;
    stepping_ = stepping;
}

void TileDebugger::detach() {
    is_attached_ = false;
    interests_changed();
}

void TileDebugger::expect_launch() {
    expects_launch_ = true;
    findings_seen_.clear();
    std::ranges::for_each(views_, &CoreView::catch_up);
}

bool TileDebugger::before_instruction(Core core) {
    const RiscvCore& real = tile_.core(core);
    const bool is_shared = view(core).record();
    if (std::exchange(expects_launch_, false)) {
        view(core).catch_up();
        now_ = view(core).position().cycle;
        stop({Stop::Reason::Launch, core});
    }
    if (view(core).lead() > kLongestLead) {
        view(core).move_on();
    }
    if (!real.has_turn()) {
        return !is_lockstep;
    }
    // The core lands its own earlier stores only when it must, so a stop waits for them if it can.
    if (is_shared || is_lockstep || !real.has_stores_due()) {
        reach(real.position().cycle);
    }
    return true;
}

void TileDebugger::reach(Cycle cycle) {
    while (is_attached_) {
        unsigned first = 0;
        Cycle due = kNever;
        for (unsigned index = 0; index < kCoreCount; ++index) {
            if (running_[index] && views_[index].next_move() < due) {
                first = index;
                due = views_[index].next_move();
            }
        }
        if (due > cycle || due == kNever) {
            break;
        }
        now_ = std::max(now_, due);
        if (!stops_at_access(static_cast<Core>(first))) {  // for a watchpoint that was set while it stood there
            views_[first].move_on();
            arrive(static_cast<Core>(first));
        }
    }
    now_ = std::max(now_, cycle);
    if (is_attached_ && !expects_launch_ && ++calls_ % kCallsBetweenPolls == 0 && client_.is_interrupted()) {
        stop({Stop::Reason::Interrupt, Core::Host});
    }
}

void TileDebugger::arrive(Core core) {
    const auto index = static_cast<unsigned>(core);
    access_reported_.reset(index);
    if (stepping_[index] || breakpoints.contains(view(core).position().pc())) {
        stop({Stop::Reason::Trap, core});
    }
    if (running_[index]) {
        stops_at_access(core);
    }
}

// GDB expects a RISC-V watchpoint to stop a core before the access, and steps over that itself.
bool TileDebugger::stops_at_access(Core core) {
    const Watchpoint* watchpoint = watchpoint_for(view(core).next_access(), core);
    if (watchpoint == nullptr || access_reported_[static_cast<unsigned>(core)]) {
        return false;
    }
    access_reported_.set(static_cast<unsigned>(core));
    stop({Stop::Reason::Watch, core, watchpoint->range});
    return true;
}

const Watchpoint* TileDebugger::watchpoint_for(const MemoryAccess& access, Core core) const {
    const auto found = std::ranges::find_if(watchpoints, [&](const Watchpoint& watchpoint) {
        const MemoryAccess& range = watchpoint.range;
        return (watchpoint.owner == Core::Host || watchpoint.owner == core) &&
               ((access.reads && range.reads) || (access.writes && range.writes)) && access.bytes != 0 &&
               (access.address - range.address < range.bytes || range.address - access.address < access.bytes);
    });
    return found == watchpoints.end() ? nullptr : &*found;
}

void TileDebugger::stop(Stop stop) {
    if (!is_attached_) {
        return;
    }
    // GDB can be told only of a thread that it has resumed.
    if (running_.any() && (stop.core == Core::Host || !running_[static_cast<unsigned>(stop.core)])) {
        stop.core = static_cast<Core>(std::countr_zero((stepping_.any() ? stepping_ : running_).to_ulong()));
    }
    client_.on_stop(stop);
}

void TileDebugger::on(const InstructionIssued& event) { reach(std::max<Cycle>(event.issue.cycle, 1) - 1); }

void TileDebugger::on(const L1Packed& event) {
    note_transfer({event.address, event.bytes, false, true}, event.cycle, event.cause.origin.core);
}

void TileDebugger::on(const NocTransferred& event) {
    note_transfer({event.local_address, event.bytes, event.write, !event.write}, event.cycle, event.cause.origin.core);
}

// The access is over already, so the step that GDB makes to get past it leaves the core where it is.
void TileDebugger::note_transfer(const MemoryAccess& access, Cycle cycle, Core core) {
    if (const Watchpoint* watchpoint = watchpoint_for(access, Core::Host)) {
        now_ = std::max(now_, cycle);
        stop({Stop::Reason::Watch, core, watchpoint->range});
        if (stepping_.any()) {
            stop({Stop::Reason::Trap, static_cast<Core>(std::countr_zero(stepping_.to_ulong()))});
        }
    }
}

void TileDebugger::on(const Finding& event) {
    const Origin origin = event.cause.origin;
    if (rule_info(event.rule).severity == Severity::Error && !expects_launch_ &&
        findings_seen_.emplace(event.rule, origin.core, origin.pc).second) {
        reach(event.cause.issue != nullptr && event.cycle > 0 ? event.cycle - 1 : event.cycle);
        now_ = std::max(now_, event.cycle);
        stop({Stop::Reason::Finding, origin.core, {}, &event});
    }
}

}  // namespace tilesim
