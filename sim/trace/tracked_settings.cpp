#include "sim/trace/tracked_settings.h"

#include "models/state/tensix_state.h"

namespace tilesim {

namespace {

constexpr unsigned kMathThread = 1;

}  // namespace

void TrackedSettings::on(const ConfigWritten& event) {
    if (event.per_thread) {
        config_.write_thread(event.bank, event.word, event.after, event.cycle, event.cause);
    } else {
        config_.write(event.bank, event.word, event.after, event.cycle, event.cause);
    }
}

bool TrackedSettings::dst_is_wide() const {
    return config_.get(kMathThread, cfg::ALU_ACC_CTRL_Fp32_enabled) != 0 ||
           config_.get(kMathThread, cfg::ALU_ACC_CTRL_INT8_math_enabled) != 0 ||
           (debug_features_ & TensixState::kNarrowDstIsHighHalf) != 0;
}

DstLayout TrackedSettings::dst_layout() { return DstLayout::read(ConfigReader(config_, kMathThread)); }

}  // namespace tilesim
