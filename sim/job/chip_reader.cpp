#include "models/spec/timing.h"
#include "sim/job/job_parts.h"

namespace tilesim {

std::shared_ptr<const ChipSpec> read_chip(const Node& name, const Node& changes) {
    ChipSpec chip = chip_of(kArchs[name ? name.choice("chip", chip_names()) : 0]);
    Names known;
    for (const TimingParameter& parameter : timing_parameters()) {
        known.push_back(parameter.name);
    }
    changes.allow_keys(known);
    Timing timing = *chip.timing;
    for (const TimingParameter& parameter : timing_parameters()) {
        if (const Node value = changes[parameter.name]) {
            timing.*parameter.value = value.integer(parameter.lowest, parameter.highest);
        }
    }
    chip.timing = std::make_shared<Timing>(timing);
    return std::make_shared<ChipSpec>(std::move(chip));
}

}  // namespace tilesim
