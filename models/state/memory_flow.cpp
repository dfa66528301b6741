#include "models/state/memory_flow.h"

namespace tilesim {
namespace {

Region with_data(const FlowStep& step, const Region& region) {
    return region.space == Space::L1 ? step.l1(region.first, region.count) : region;
}

}  // namespace

OpenStep open_copy(const TensixState& state, Cycle now, Cause cause, Engine engine, Region from, Region to) {
    const bool by_noc = engine == Engine::Noc0 || engine == Engine::Noc1;
    auto step =
        std::make_unique<FlowStep>(state, by_noc ? interest::kNocFlow : interest::kScalarFlow, now, cause, engine);
    step->read(with_data(*step, from));
    step->write(with_data(*step, to));
    step->begin([](Sampler&) {},
                [from, first = to.first](Cell cell) {
                    return from.count == 0 ? constant_in({{cell}})
                                           : copy_of({from.space, from.bank, from.first + cell.index - first}, cell);
                });
    return step;
}

OpenStep open_mixing(const TensixState& state, Cycle now, Cause cause, std::vector<Region> from, Region to) {
    auto step = std::make_unique<FlowStep>(state, interest::kScalarFlow, now, cause, Engine::Scalar);
    for (const Region& region : from) {
        step->read(with_data(*step, region));
    }
    step->write(with_data(*step, to));
    step->begin([](Sampler&) {},
                [from = std::move(from)](Cell cell) {
                    Derivation made{Derivation::Kind::Function, {{cell}}};
                    for (const Region& region : from) {
                        for (uint64_t index = region.first; index < region.first + region.count; ++index) {
                            made.operands.push_back({{{region.space, region.bank, index}}});
                        }
                    }
                    return made;
                });
    return step;
}

}  // namespace tilesim
