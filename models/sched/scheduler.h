#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "models/spec/basics.h"

namespace tilesim {

class Actor;

// A tile's actors. Within a cycle they run in this order: results land, then threads issue, then cores access.
enum class ActorId : uint8_t {
    Config,
    Unpacker0,
    Unpacker1,
    Packer,
    Noc,
    Thread0,
    Thread1,
    Thread2,
    Vector,  // after the threads, as what a macro does in a cycle depends on what they issue in it
    Brisc,
    Trisc0,
    Trisc1,
    Trisc2,
    Ncrisc,
};
constexpr unsigned kActorCount = static_cast<unsigned>(ActorId::Ncrisc) + 1;

constexpr ActorId operator+(ActorId first, unsigned offset) {
    return static_cast<ActorId>(static_cast<unsigned>(first) + offset);
}

constexpr ActorId actor_of(Core core) { return ActorId::Brisc + static_cast<unsigned>(core); }

// Steps a tile's actors in time-stamp order.
class Scheduler {
public:
    Scheduler() { turns_.fill(kAsleep); }

    void add(ActorId id, Actor& actor) { actors_[static_cast<unsigned>(id)] = &actor; }
    Actor* actor(ActorId id) const { return actors_[static_cast<unsigned>(id)]; }

    // Has the actor run at `cycle`, unless it is due earlier.
    void wake(ActorId id, Cycle cycle) {
        const Turn turn = turn_of(id, cycle);
        const auto index = static_cast<unsigned>(id);
        turns_[index] = std::min(turns_[index], turn);
        group_turns_[index / kGroupSize] = std::min(group_turns_[index / kGroupSize], turn);
        horizon_ = std::min(horizon_, turn);
    }

    // Between runs, for an actor that has been taken ahead by other means.
    void postpone(ActorId id, Cycle cycle) { turns_[static_cast<unsigned>(id)] = turn_of(id, cycle); }

    // Whether the running actor may touch shared state at `cycle`, because nothing else can happen before it.
    bool is_turn(ActorId id, Cycle cycle) const { return turn_of(id, cycle) < horizon_; }

    // Runs everything that is due up to and including `last`, or until stop_after(). Over state that is private to
    // them, cores may run on to `private_last`.
    void run_through(Cycle last, Cycle private_last);
    void run_through(Cycle last) { run_through(last, last); }

    // Each ends the present run_through() once all actors have finished `cycle`. The first lets cores run on.
    void yield_after(Cycle cycle) { wake(kEndOfRun, cycle); }
    void stop_after(Cycle cycle) {
        yield_after(cycle);
        private_last_ = std::min(private_last_, cycle);
    }

    Cycle last_cycle() const { return private_last_; }
    Cycle next_due() const;  // kNever when all actors sleep
    bool is_asleep(ActorId id) const { return turns_[static_cast<unsigned>(id)] >= kAsleep; }
    bool only_cores_are_awake() const {
        return std::all_of(turns_.begin(), turns_.begin() + static_cast<unsigned>(ActorId::Brisc),
                           [](Turn turn) { return turn >= kAsleep; });
    }
    Cycle last_activity() const { return last_activity_; }

private:
    using Turn = uint64_t;  // a cycle above an actor's number, so that one comparison orders both
    static constexpr unsigned kIdBits = 4;
    static constexpr unsigned kGroupSize = 4;
    static constexpr Turn kAsleep = kNever << kIdBits;
    static constexpr ActorId kEndOfRun = static_cast<ActorId>(kActorCount);

    static Turn turn_of(ActorId id, Cycle cycle) { return cycle << kIdBits | static_cast<Turn>(id); }

    template <unsigned First, unsigned End>
    bool give_turn(unsigned index);
    template <unsigned Index>
    void give_turn();

    std::array<Turn, 1U << kIdBits> turns_{};
    std::array<Turn, (1U << kIdBits) / kGroupSize> group_turns_{};  // during a run, the earliest of each group
    std::array<Actor*, kActorCount> actors_{};
    Turn horizon_ = kAsleep;  // the earliest turn of the actors that are not running
    Cycle last_activity_ = 0;
    Cycle private_last_ = 0;
};

// Something that acts at cycles of its own choosing.
class Actor {
public:
    Actor(Scheduler& scheduler, ActorId id) : scheduler_(scheduler), id_(id) { scheduler.add(id, *this); }
    Actor(const Actor&) = delete;
    Actor& operator=(const Actor&) = delete;
    virtual ~Actor() = default;

    // Does what is due at `now`, and may go on while is_turn() allows. Returns the cycle at which to run next, or
    // kNever to sleep until woken. It can be called early, with nothing to do.
    virtual Cycle act(Cycle now) = 0;

    ActorId actor_id() const { return id_; }
    void wake(Cycle cycle) { scheduler_.wake(id_, cycle); }

protected:
    bool is_turn(Cycle cycle) const { return scheduler_.is_turn(id_, cycle); }
    Scheduler& scheduler() const { return scheduler_; }

private:
    Scheduler& scheduler_;
    ActorId id_;
};

// Wakes the actors that wait for some state to change. Each wait is good for one notification.
class Signal {
public:
    explicit Signal(Scheduler& scheduler) : scheduler_(scheduler) {}

    void wait(ActorId id) { waiting_ |= 1U << static_cast<unsigned>(id); }

    void notify(Cycle cycle) {
        for (; waiting_ != 0; waiting_ &= waiting_ - 1) {
            scheduler_.wake(static_cast<ActorId>(std::countr_zero(waiting_)), cycle);
        }
    }

private:
    Scheduler& scheduler_;
    uint32_t waiting_ = 0;
};

}  // namespace tilesim
