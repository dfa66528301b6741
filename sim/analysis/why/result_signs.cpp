// The signs in what a step made of its operands.
#include "sim/analysis/why/inspection.h"

namespace tilesim::why {
namespace {

// The part of a sum that one step would add without rounding. A product counts whole in its first fidelity phase.
double exact_term(const Node& node) {
    double sum = 0;
    for (size_t i = 0; i < node.operands.size(); ++i) {
        const double value = node.operands[i].number().value_or(0);
        sum += node.made.kind == Derivation::Kind::Products
                   ? (i % 2 == 0 ? 0 : value * node.operands[i - 1].number().value_or(0))
               : node.made.kind == Derivation::Kind::Subtract && i == 1 ? -value
                                                                        : value;
    }
    return node.made.kind == Derivation::Kind::Products && setting_of(*node.step, "fidelity phase") != 0 ? 0 : sum;
}

bool applies_relu(const Step& step) {
    return step.engine == Engine::Packer && std::ranges::any_of(step.settings, [](const Setting& setting) {
               return setting.role == Setting::Role::Function && setting.value != 0;
           });
}

bool sums(const Node& node) {
    return node.made.kind == Derivation::Kind::Products || node.made.kind == Derivation::Kind::Add ||
           node.made.kind == Derivation::Kind::Subtract;
}

}  // namespace

// A half-word that a move into Dst turned to zero, whatever its reader takes it for.
void Inspection::check_half_word(const Use& use) {
    const Use& later = *node_.used_as;
    if (use.datum.cells[0].space != Space::SrcA && use.datum.cells[0].space != Space::SrcB) {
        return;
    }
    const Cell half = use.datum.coding == Coding::Bits ? node_.made.result.cells.back() : node_.made.result.cells[0];
    if (half.space != Space::Dst || step_.value_after(half) != 0 ||
        later.reading.cells.size() != later.datum.cells.size()) {
        return;
    }
    const Reading intact = read_datum(later.datum, [&](Cell cell) {
        return cell == half
                   ? use.reading.cells[0] >> 16
                   : later.reading.cells[std::ranges::find(later.datum.cells, cell) - later.datum.cells.begin()];
    });
    if (intact.cells != later.reading.cells) {
        const double lost = intact.number.value_or(use.reading.cells[0] >> 16);
        const bool explains = was_right(lost);
        note({Flush, explains ? 91.0 : weight(true, 56, 15), nullptr, &use, nullptr, explains ? lost : 0});
    }
}

void Inspection::check_move() {
    if (node_.operands.empty() || (node_.made.kind != Kind::Move && node_.made.kind != Kind::Masked)) {
        return;
    }
    const Use& use = node_.operands[0];
    check_half_word(use);
    if (!use.number() || !node_.after.number) {
        return;
    }
    const Step* whole = takes_high_half(use) ? use.writers[0]->step : nullptr;
    const double from = (whole != nullptr ? use.writers[0]->after.number : std::nullopt).value_or(*use.number());
    const double to = *node_.after.number;
    if (is_same(from, to)) {
        if (node_.made.note == Derivation::kPassesMask && target_.expected == 0) {
            note({Unmasked, weight(true, 68, 0), nullptr, &use});
        }
        return;
    }
    const bool lost_it = was_right(from) && !was_right(to);
    const bool is_block = own_cells(node_.made.result).size() < node_.made.result.cells.size();
    if (whole != nullptr && (use.writers[0]->made.result.coding != use.datum.coding ||
                             std::abs(to - target_.actual) >= std::abs(from - target_.actual))) {
        return;  // the low half comes later
    }
    if (node_.made.kind == Kind::Masked) {
        note({Masked, weight(lost_it, 95, weight(true, 55, 20)), nullptr, &use});
    } else if (applies_relu(step_) && (to == 0 || (to < from && !is_block && !is_about(to, from)))) {
        note({Relu, lost_it ? 90 : weight(true, 62, 20), nullptr, &use});
    } else if (to == 0 || (is_block ? std::abs(to - from) > std::abs(from) / 2 : !is_about(to, from))) {
        note({to == 0 ? Flush : Changed, lost_it ? 90 : weight(true, 62, to == 0 && std::abs(from) < 1e-30 ? 15 : 46),
              nullptr, &use});
    } else if (target_.is_wrong()) {
        // Its share of the output's error, which has the same sign if this is its cause.
        const double share = (to - from) / from / ((target_.actual - *target_.expected) / *target_.expected);
        note({Rounding,
              lost_it                                      ? 86
              : share > 0.3 && share < 3 && reach_.carries ? 70 + std::min(share, 1.0)
              : share > 0.3 && share < 3                   ? 41
                                                           : 0,
              nullptr, &use, whole});
    }
}

void Inspection::check_sum() {
    if (!sums(node_) || !node_.after.number) {
        return;
    }
    const double result = *node_.after.number;
    if (const double old = node_.accumulator ? node_.accumulator->number().value_or(0) : 0;
        old != 0 && old != result && reach_.adds_up) {
        const Use& use = *node_.accumulator;
        const Step* writer = use.writers.empty() ? nullptr : use.writers[0]->step;
        const bool explains = was_right(target_.actual - old) || (is_nearer(target_.actual - old, target_.actual) &&
                                                                  is_about(target_.actual - old, *target_.expected));
        const bool is_stale =
            !use.is_unrecorded && use.skips == nullptr &&
            (writer == nullptr ||
             &replays_.stage_at(step_.worker, writer->cycle) != &replays_.stage_at(step_.worker, step_.cycle) ||
             was_sent_on(use, *writer));
        const bool starts_sum = writer != nullptr && !use.writers[0]->accumulator;
        note({StaleSum,
              explains   ? (is_stale     ? 92.0
                            : starts_sum ? 85.0
                                         : 65.0)
              : is_stale ? 53.0
                         : 0.0,
              nullptr, &use, writer});
        if (was_right(old) && !was_right(result)) {
            note({ExtraTerm, 80, nullptr, &use, writer});
        }
    }
    const bool ends_sum =
        node_.reader == nullptr || !node_.reader->accumulator || node_.used_as != &*node_.reader->accumulator;
    if (ends_sum && reach_.carries) {
        const double exact = exact_sum();
        note({Precision, is_nearer(exact, result) ? 74.0 : 0.0, nullptr, nullptr, nullptr, exact});
    }
}

// Whether the packer or the NoC had already taken it as a result.
bool Inspection::was_sent_on(const Use& use, const Step& writer) const {
    return std::ranges::any_of(history_.readers(use.datum.cells[0], writer, step_), [](const Step* reader) {
        return reader->engine == Engine::Packer || reader->engine == Engine::Noc0 || reader->engine == Engine::Noc1;
    });
}

double Inspection::exact_sum() const {
    double sum = 0;
    for (const Node* node = &node_;; node = node->accumulator->writers[0]) {
        sum += exact_term(*node);
        const std::optional<Use>& rest = node->accumulator;
        if (!rest || rest->writers.size() != 1 || rest->skips != nullptr || !sums(*rest->writers[0])) {
            return sum + (rest ? rest->number().value_or(0) : 0);
        }
    }
}

}  // namespace tilesim::why
