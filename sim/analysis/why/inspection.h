#pragma once

#include <algorithm>
#include <cmath>

#include "sim/analysis/why/suspects.h"

namespace tilesim::why {

constexpr double kSlightChange = 0.02;  // relative; what rounding on the way out can account for

inline bool is_same(double one, double other) { return one == other || (std::isnan(one) && std::isnan(other)); }
inline bool is_about(std::optional<double> value, double other) {
    return value && (is_same(*value, other) ||
                     (std::isfinite(other) && std::abs(*value - other) <= kSlightChange * std::abs(other)));
}

// Looks at one step. Signs weigh most where they turn the expected value into the actual one.
class Inspection {
public:
    using Kind = Derivation::Kind;
    using enum Suspect::Sign;

    struct Reach {
        bool carries = true;  // its result reaches the output much as it is
        bool adds_up = true;  // or as a term of a sum
    };

    Inspection(const Node& node, Reach reach, const Replays& replays, const Target& target)
        : node_(node),
          step_(*node.step),
          reach_(reach),
          replays_(replays),
          history_(replays.history(node.step->worker)),
          target_(target) {}

    std::optional<Suspect> run();

private:
    void note(Suspect suspect) {
        suspect.node = &node_;
        if (suspect.weight > (best_ ? best_->weight : 0)) {
            best_ = suspect;
        }
    }
    // Without an expected value, or off the direct way to the output, a sign is only a hint.
    double weight(bool explains, double if_so, double otherwise) const {
        return explains && reach_.carries ? if_so : otherwise;
    }
    bool was_right(std::optional<double> value) const { return target_.is_wrong() && target_.is_expected(value); }
    bool is_nearer(double value, double than) const {
        return target_.is_wrong() && std::abs(value - *target_.expected) < std::abs(than - *target_.expected) / 2;
    }
    bool is_from_operand() const {
        const auto has_it = [&](const Use& use) { return use.number() == node_.after.number; };
        return node_.accumulator ? has_it(*node_.accumulator) : std::ranges::any_of(node_.operands, has_it);
    }
    bool is_unread(Cell cell, const Step& writer, const Step& until) const {
        return history_.recorded_from(until.cycle) <= writer.cycle && history_.readers(cell, writer, until).empty();
    }

    void check_overwrite();
    void check_operand(const Use& use);
    void check_input(const Use& use, const Use& source);
    void check_writer(const Use& use, const Use& source, const Node& writer);
    void look_in_other_slots(const Use& use);
    bool takes_high_half(const Use& use) const;
    void check_half_word(const Use& use);
    void check_move();
    void check_sum();
    bool was_sent_on(const Use& use, const Step& writer) const;
    double exact_sum() const;

    const Node& node_;
    const Step& step_;
    Reach reach_;
    const Replays& replays_;
    const History& history_;
    const Target& target_;
    std::optional<Suspect> best_;
};

}  // namespace tilesim::why
