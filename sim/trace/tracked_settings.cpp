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

bool math_sees_wide_dst(const Config& config, uint32_t debug_features) {
    return config.get(kMathThread, cfg::ALU_ACC_CTRL_Fp32_enabled) != 0 ||
           config.get(kMathThread, cfg::ALU_ACC_CTRL_INT8_math_enabled) != 0 ||
           (debug_features & TensixState::kNarrowDstIsHighHalf) != 0;
}

DstLayout math_dst_layout(Config& config) { return DstLayout::read(ConfigReader(config, kMathThread)); }

}  // namespace tilesim
