#include "models/spec/timing.h"

#include <array>

namespace tilesim {
namespace {

struct OwnValue {
    Arch arch;
    uint32_t Timing::*parameter;
    uint32_t value;
    std::string_view source;
};

constexpr OwnValue kOwnValues[] = {
#define TIMING(name, value, lowest, highest, source) {Arch::Blackhole, &Timing::name, value, source},
#include "models/spec/timing/all.inc"
#undef TIMING
#define TIMING(name, value, source) {Arch::Wormhole, &Timing::name, value, source},
#include "models/spec/timing/wormhole/all.inc"
#undef TIMING
};

}  // namespace

std::span<const TimingParameter> timing_parameters() {
    static constexpr auto kParameters = std::to_array<TimingParameter>({
#define TIMING(name, value, lowest, highest, source) {#name, &Timing::name, lowest, highest},
#include "models/spec/timing/all.inc"
#undef TIMING
    });
    return kParameters;
}

Timing timing_of(Arch arch) {
    Timing timing{};
    for (const OwnValue& own : kOwnValues) {
        if (own.arch == arch || own.arch == kArchs.front()) {
            timing.*own.parameter = own.value;
        }
    }
    return timing;
}

std::string_view source_of(const TimingParameter& parameter, Arch arch) {
    for (const OwnValue& own : kOwnValues) {
        if (own.arch == arch && own.parameter == parameter.value) {
            return own.source;
        }
    }
    return {};
}

}  // namespace tilesim
