#include "sim/analysis/races/vector_clock.h"

namespace tilesim::races {
namespace {

// Inferred bounds on waits that only contention causes. A store to the configuration waits for other threads' WRCFGs,
// of which a FIFO holds about this many. A PACR that has issued waits at most for its half of Dst.
constexpr Cycle kLongestStoreWait = 32;
constexpr Cycle kLongestPackWait = 8;

}  // namespace

bool Moment::follows(const Step& earlier) const {
    const Lane lane = earlier.lane;
    if (clock[lane] >= earlier.number) {
        return true;
    }
    if (clock[lane.source()] < earlier.number) {
        return false;
    }
    if (lane.kind == Lane::Kind::ConfigStores) {
        return step.cycle >= earlier.cycle + kLongestStoreWait;
    }
    // A unit takes the instructions of all threads in the order of their issue.
    return (step.lane.kind == Lane::Kind::Unit && step.lane.unit == lane.unit) ||
           (lane.unit == LateUnit::Packer && step.cycle >= earlier.cycle + kLongestPackWait);
}

}  // namespace tilesim::races
