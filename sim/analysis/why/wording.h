#pragma once

#include "sim/analysis/why/elements.h"
#include "sim/analysis/why/explanation.h"
#include "sim/analysis/why/suspects.h"

namespace tilesim::why {

// Puts steps into the user's terms.
class Wording {
public:
    Wording(const Replays& replays, const Element& element) : replays_(replays), element_(element) {}

    DeedReport deed(const Deed& done) const;
    // Such as "MOVB2D at cycle 912 (kernel.cpp:24)".
    std::string mention(const Deed& done) const;
    std::string number(double value) const;
    ValueReport value(const Datum& datum, const Reading& reading) const;
    std::string origin(const Use& use) const;
    std::vector<SettingReport> settings(const Step& step) const;
    // Without its operands' steps.
    StepReport step(const Node& node) const;

    const Replays& replays() const { return replays_; }

private:
    std::string unpacked_by(const Deed& hand_over) const;

    const Replays& replays_;
    const Element& element_;
    mutable std::map<std::pair<uint16_t, Cycle>, std::string> unpacked_;
};

std::string place_text(const Datum& datum);

// Says what is wrong with a step and what to change, and marks the settings that bear on it.
Verdict verdict_on(const Suspect& suspect, StepReport& report, const Wording& wording, const Target& target);

}  // namespace tilesim::why
