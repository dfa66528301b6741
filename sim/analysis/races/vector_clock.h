// Happens-before, as vector clocks over everything in a tile that acts in an order of its own.
#pragma once

#include <algorithm>
#include <array>

#include "models/events/events.h"

namespace tilesim::races {

// The units that act on an instruction some time after it has issued.
enum class LateUnit : uint8_t { Unpacker0, Unpacker1, Packer };
constexpr unsigned kLateUnits = 3;

// A run of steps that the hardware keeps in order.
struct Lane {
    enum class Kind : uint8_t { Core, ConfigStores, Thread, Unit };
    static constexpr unsigned kCount = 2 * kCoreCount + kThreadCount * (1 + kLateUnits);

    static Lane of(Core core) { return {Kind::Core, static_cast<uint8_t>(core)}; }
    static Lane stores_of(Core core) { return {Kind::ConfigStores, static_cast<uint8_t>(core)}; }
    static Lane of(unsigned thread) { return {Kind::Thread, static_cast<uint8_t>(thread)}; }
    static Lane of(unsigned thread, LateUnit unit) { return {Kind::Unit, static_cast<uint8_t>(thread), unit}; }

    bool is_on_core() const { return kind == Kind::Core || kind == Kind::ConfigStores; }
    // Where its steps start. They keep the numbers that they had there.
    Lane source() const { return {is_on_core() ? Kind::Core : Kind::Thread, who}; }
    unsigned index() const {
        if (is_on_core()) {
            return 2 * who + (kind == Kind::Core ? 0 : 1);
        }
        return 2 * kCoreCount + who * (1 + kLateUnits) + (kind == Kind::Thread ? 0 : 1 + static_cast<unsigned>(unit));
    }
    bool operator==(const Lane&) const = default;

    Kind kind = Kind::Core;
    uint8_t who = 0;  // a Core, or a thread
    LateUnit unit = LateUnit::Unpacker0;
};

// For each lane, the number of its last step that is sure to be over.
class VectorClock {
public:
    uint32_t& operator[](Lane lane) { return steps_[lane.index()]; }
    uint32_t operator[](Lane lane) const { return steps_[lane.index()]; }

    void learn(Lane lane, uint32_t step) { (*this)[lane] = std::max((*this)[lane], step); }
    void join(const VectorClock& other) {
        for (unsigned i = 0; i < Lane::kCount; ++i) {
            steps_[i] = std::max(steps_[i], other.steps_[i]);
        }
    }

private:
    std::array<uint32_t, Lane::kCount> steps_{};
};

// One step of a lane, and the instruction behind it.
struct Step {
    Lane lane;
    uint32_t number = 0;
    Cycle cycle = 0;
    Origin origin;
    uint32_t word = 0;        // of a Tensix instruction
    uint64_t occurrence = 0;  // as a job's delays count them, for this pc
};

// A step as it happens, with all that is sure to be over by then.
struct Moment {
    bool follows(const Step& earlier) const;

    Step step;
    VectorClock clock;
};

}  // namespace tilesim::races
