#include "models/spec/timing.h"

#include <array>

namespace tilesim {

std::span<const TimingParameter> timing_parameters() {
    static constexpr auto kParameters = std::to_array<TimingParameter>({
#define TIMING(name, value, lowest, highest, source) {#name, &Timing::name, lowest, highest, source},
#include "models/spec/timing/all.inc"
#undef TIMING
    });
    return kParameters;
}

}  // namespace tilesim
