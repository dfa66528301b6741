#include "sim/analysis/why/suspects.h"

#include "sim/analysis/why/inspection.h"

namespace tilesim::why {
namespace {

bool is_fault_by_itself(const Suspect& suspect) {
    using enum Suspect::Sign;
    return suspect.sign == Invalidated || suspect.sign == Misread ||
           (suspect.sign == Unwritten && suspect.use->datum.cells[0].space == Space::L1);
}

}  // namespace

std::optional<Suspect> Inspection::run() {
    if (target_.is_wrong() || !target_.expected) {
        for (const Use& use : node_.operands) {
            check_operand(use);
        }
        check_overwrite();
        check_move();
        check_sum();
    }
    double boost = 0;
    bool breaks_rule = false;
    for (const History::Raised& raised : history_.findings_of(step_)) {
        const bool is_error = rule_info(raised.rule).severity == Severity::Error;
        note({Finding, is_error ? 60.0 : target_.is_wrong() ? 25.0 : 0.0});
        boost = std::max(boost, is_error ? 9.0 : 1.0);
        breaks_rule |= is_error;
    }
    if (reach_.carries && target_.is_wrong() && node_.made.kind != Kind::Move) {
        note({FirstSeen, node_.made.kind == Kind::Constant ? 11.0 : is_from_operand() ? 5.0 : 10.0});
    }
    if (best_) {
        best_->weight += boost;
        best_->may_be_intended = !target_.expected && !breaks_rule && !is_fault_by_itself(*best_);
    }
    return best_;
}

bool Target::is_expected(std::optional<double> value) const {
    return value && expected &&
           (is_same(*value, *expected) ||
            (std::isfinite(*expected) &&
             std::abs(*value - *expected) <= tolerance.absolute + tolerance.relative * std::abs(*expected)));
}

const Step* previous_writer(const History& history, Cell cell, const Step& step) {
    const Step* writer = history.last_write(cell, step);
    while (writer != nullptr && writer->derive(cell).kind == Derivation::Kind::Kept) {
        writer = history.last_write(cell, *writer);
    }
    return writer;
}

std::optional<uint32_t> setting_of(const Step& step, std::string_view name) {
    const auto found = std::ranges::find(step.settings, name, &Setting::label);
    return found == step.settings.end() ? std::nullopt : std::optional(found->value);
}

std::vector<Suspect> find_suspects(const Lineage& lineage, const Replays& replays, const Target& target) {
    std::unordered_map<const Node*, Inspection::Reach> reaches{{nullptr, {}}};
    std::vector<Suspect> suspects;
    for (const Node& node : lineage.nodes()) {
        const Inspection::Reach outer = reaches[node.reader];
        const Node* reader = node.reader;
        const bool is_term = reader != nullptr && (reader->made.kind == Derivation::Kind::Add ||
                                                   reader->made.kind == Derivation::Kind::Move ||
                                                   (reader->accumulator && node.used_as == &*reader->accumulator));
        const std::optional<double> value = node.used_as->number();
        const bool passes_on =
            reader == nullptr || (value ? is_about(value, target.actual) : reader->made.kind == Derivation::Kind::Move);
        const bool carries = outer.carries && passes_on &&
                             (reader == nullptr || is_term || reader->made.kind != Derivation::Kind::Products);
        reaches[&node] = {carries, carries || (outer.adds_up && is_term)};
        if (const auto suspect = Inspection(node, reaches[&node], replays, target).run()) {
            suspects.push_back(*suspect);
        }
    }
    // Of equals, the earlier step is the cause.
    std::ranges::stable_sort(suspects, [](const Suspect& one, const Suspect& other) {
        if (one.may_be_intended != other.may_be_intended) {
            return other.may_be_intended;
        }
        return one.weight != other.weight ? one.weight > other.weight : one.node->step->is_before(*other.node->step);
    });
    return suspects;
}

}  // namespace tilesim::why
