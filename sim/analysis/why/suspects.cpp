#include "sim/analysis/why/suspects.h"

#include <algorithm>
#include <cmath>

#include "models/sfpu/vector_state.h"
#include "models/state/dst.h"
#include "sim/analysis/why/elements.h"

namespace tilesim::why {
namespace {

using Kind = Derivation::Kind;
using enum Suspect::Sign;

constexpr double kSlightChange = 0.02;  // relative; what rounding on the way out can account for

bool is_same(double one, double other) { return one == other || (std::isnan(one) && std::isnan(other)); }
bool is_about(std::optional<double> value, double other) {
    return value && (is_same(*value, other) ||
                     (std::isfinite(other) && std::abs(*value - other) <= kSlightChange * std::abs(other)));
}

// The part of a sum that one step would add without rounding. A product counts whole in its first fidelity phase.
double exact_term(const Node& node) {
    double sum = 0;
    for (size_t i = 0; i < node.operands.size(); ++i) {
        const double value = node.operands[i].number().value_or(0);
        sum += node.made.kind == Kind::Products ? (i % 2 == 0 ? 0 : value * node.operands[i - 1].number().value_or(0))
               : node.made.kind == Kind::Subtract && i == 1 ? -value
                                                            : value;
    }
    return node.made.kind == Kind::Products && setting_of(*node.step, "fidelity phase") != 0 ? 0 : sum;
}

bool sums(const Node& node) {
    return node.made.kind == Kind::Products || node.made.kind == Kind::Add || node.made.kind == Kind::Subtract;
}

// Looks at one step. Signs weigh most where they turn the expected value into the actual one.
class Inspection {
public:
    struct Reach {
        bool carries = true;  // its result reaches the output much as it is
        bool adds_up = true;  // or as a term of a sum
    };

    Inspection(const Node& node, Reach reach, const Replays& replays, const Target& target)
        : node_(node),
          step_(*node.step),
          reach_(reach),
          replays_(replays),
          history_(replays.history()),
          target_(target) {}

    std::optional<Suspect> run() {
        if (target_.is_wrong() || !target_.expected) {
            for (const Use& use : node_.operands) {
                check_operand(use);
            }
            check_overwrite();
            check_move();
            check_sum();
        }
        double boost = 0;
        for (const History::Raised& raised : history_.findings_of(step_)) {
            const bool is_error = rule_info(raised.rule).severity == Severity::Error;
            note({Finding, is_error ? 60.0 : target_.is_wrong() ? 25.0 : 0.0});
            boost = std::max(boost, is_error ? 9.0 : 1.0);
        }
        if (reach_.carries && target_.is_wrong() && node_.made.kind != Kind::Move) {
            note({FirstSeen, node_.made.kind == Kind::Constant ? 11.0 : is_from_operand() ? 5.0 : 10.0});
        }
        if (best_) {
            best_->weight += boost;
        }
        return best_;
    }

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

    void check_overwrite() {
        if (!was_right(node_.before.number) || was_right(node_.after.number) || *target_.expected == 0 ||
            node_.accumulator) {
            return;
        }
        const Cell cell = node_.made.result.cells[0];
        const Step* earlier = previous_writer(history_, cell, step_);
        if (earlier != nullptr && !step_.reads_cell(cell) && is_unread(cell, *earlier, step_)) {
            note({Overwrite, weight(true, 100, 50), nullptr, nullptr, earlier});
        } else if (earlier != nullptr && step_.reads_cell(cell)) {
            note({Overwrite, weight(node_.made.kind == Kind::Function, 57, 0), nullptr, nullptr, earlier});
        }
    }

    void check_operand(const Use& use) {
        const Cell cell = use.datum.cells[0];
        if (cell.space == Space::Dst && reach_.carries && target_.is_wrong()) {
            look_in_other_slots(use);
        }
        if (use.is_invalid) {
            const Step* writer = previous_writer(history_, cell, step_);
            const bool is_lost = writer != nullptr && use.cleared_by != nullptr && use.reading.number != 0 &&
                                 is_unread(cell, *writer, step_);
            note(is_lost ? Suspect{Invalidated, weight(was_right(use.reading.number), 95, 52), nullptr, &use,
                                   use.cleared_by}
                         : Suspect{Unwritten, weight(target_.is_wrong(), 64, 0), nullptr, &use, use.cleared_by});
        } else if (use.writers.empty() && !use.is_unrecorded && cell.space != Space::Lreg &&
                   !input_at(replays_.prepared(), use.datum)) {
            note({Unwritten, weight(true, 66, 42), nullptr, &use});
        } else if (!node_.is_blind || node_.reader == nullptr) {
            const Use& source = before_copies(use);
            source.writers.size() == 1 ? check_writer(use, source, *source.writers[0]) : check_input(use, source);
        }
        if (!use.passed.empty() && reach_.carries && target_.is_wrong()) {
            note({Skipped, 35, nullptr, &use, use.passed[0]});
        }
    }

    void check_input(const Use& use, const Use& source) {
        const std::optional<Element> input = source.writers.empty() && !source.is_unrecorded
                                                 ? input_at(replays_.prepared(), source.datum)
                                                 : std::nullopt;
        const TileCodec* codec = input ? input->buffer().codec.get() : nullptr;
        if (codec != nullptr && use.datum.coding == Coding::Stored && codec->format != use.datum.format &&
            (stored_bits(codec->format) < 32 || stored_bits(use.datum.format) < 32)) {
            note({Misread, weight(true, 87, 78), nullptr, &use});
        }
    }

    void check_writer(const Use& use, const Use& source, const Node& writer) {
        const Datum& written = writer.made.result;
        if (takes_high_half(use)) {
            return;
        }
        const bool differs = written.coding != use.datum.coding || written.cells != source.datum.cells ||
                             (written.coding == Coding::Stored && written.format != use.datum.format);
        if (differs && writer.after.number && use.number() && !is_about(use.number(), *writer.after.number)) {
            note({Misread,
                  was_right(writer.after.number)     ? 90.0
                  : written.coding == Coding::Stored ? 78.0
                                                     : 44.0,
                  nullptr, &use, writer.step});
        }
        const Cell cell = use.datum.cells[0];
        if (cell.space == Space::Lreg &&
            cell.index / kLregLanes - sfpu::kFirstProgrammable < sfpu::kProgrammableDefaults.size()) {
            // Kernels do program these, so it counts only where the value from reset would have been right.
            const double usual =
                std::bit_cast<float>(sfpu::kProgrammableDefaults[cell.index / kLregLanes - sfpu::kFirstProgrammable]);
            const double found = use.number().value_or(usual);
            const double result = node_.after.number.value_or(0);
            if (found != usual && (was_right(result + usual - found) || was_right(result - usual + found) ||
                                   was_right(result / found * usual))) {
                note({Constant, weight(true, 88, 40), nullptr, &use, writer.step, usual});
            }
        }
    }

    // A tile's slot in Dst is a multiple of its rows away from any other.
    void look_in_other_slots(const Use& use) {
        constexpr uint64_t kTileCells = uint64_t{64} * kColumns;
        constexpr uint64_t kDstCells = uint64_t{Dst::kRows} * kColumns;
        for (uint64_t shift = kTileCells; shift < kDstCells && *target_.expected != 0; shift += kTileCells) {
            Datum there = use.datum;
            for (Cell& cell : there.cells) {
                cell.index = (cell.index + shift) % kDstCells;
            }
            const Step* writer = previous_writer(history_, there.cells[0], step_);
            if (writer != nullptr &&
                was_right(read_datum(there, [&](Cell cell) { return writer->value_after(cell); }).number) &&
                is_unread(there.cells[0], *writer, step_)) {
                return note({WrongSlot, 70, nullptr, &use, writer, 0, there.cells[0]});
            }
        }
    }

    // Moves from Dst may take the halves of a datum one at a time.
    bool takes_high_half(const Use& use) const {
        const std::vector<Cell>& cells = use.datum.cells;
        return node_.made.kind == Kind::Move && cells[0].space == Space::Dst && cells.size() == 1 &&
               use.writers.size() == 1 && use.writers[0]->made.result.cells.size() == 2 &&
               use.writers[0]->made.result.cells[0] == cells[0];
    }

    // A half-word that a move into Dst turned to zero, whatever its reader takes it for.
    void check_half_word(const Use& use) {
        const Use& later = *node_.used_as;
        if (use.datum.cells[0].space != Space::SrcA && use.datum.cells[0].space != Space::SrcB) {
            return;
        }
        const Cell half =
            use.datum.coding == Coding::Bits ? node_.made.result.cells.back() : node_.made.result.cells[0];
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

    void check_move() {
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
        } else if (to == 0 || (is_block ? std::abs(to - from) > std::abs(from) / 2 : !is_about(to, from))) {
            note({to == 0 ? Flush : Changed,
                  lost_it ? 90 : weight(true, 62, to == 0 && std::abs(from) < 1e-30 ? 15 : 46), nullptr, &use});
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

    void check_sum() {
        if (!sums(node_) || !node_.after.number) {
            return;
        }
        const double result = *node_.after.number;
        if (const double old = node_.accumulator ? node_.accumulator->number().value_or(0) : 0;
            old != 0 && old != result && reach_.adds_up) {
            const Use& use = *node_.accumulator;
            const Step* writer = use.writers.empty() ? nullptr : use.writers[0]->step;
            const bool explains =
                was_right(target_.actual - old) ||
                (is_nearer(target_.actual - old, target_.actual) && is_about(target_.actual - old, *target_.expected));
            const bool is_stale =
                !use.is_unrecorded && use.skips == nullptr &&
                (writer == nullptr || replays_.kernel_at(writer->cycle) != replays_.kernel_at(step_.cycle) ||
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
    bool was_sent_on(const Use& use, const Step& writer) const {
        return std::ranges::any_of(history_.readers(use.datum.cells[0], writer, step_), [](const Step* reader) {
            return reader->engine == Engine::Packer || reader->engine == Engine::Noc0 || reader->engine == Engine::Noc1;
        });
    }

    double exact_sum() const {
        double sum = 0;
        for (const Node* node = &node_;; node = node->accumulator->writers[0]) {
            sum += exact_term(*node);
            const std::optional<Use>& rest = node->accumulator;
            if (!rest || rest->writers.size() != 1 || rest->skips != nullptr || !sums(*rest->writers[0])) {
                return sum + (rest ? rest->number().value_or(0) : 0);
            }
        }
    }

    const Node& node_;
    const Step& step_;
    Reach reach_;
    const Replays& replays_;
    const History& history_;
    const Target& target_;
    std::optional<Suspect> best_;
};

}  // namespace

bool Target::is_expected(std::optional<double> value) const {
    return value && expected &&
           (is_same(*value, *expected) ||
            (std::isfinite(*expected) &&
             std::abs(*value - *expected) <= tolerance.absolute + tolerance.relative * std::abs(*expected)));
}

const Step* previous_writer(const History& history, Cell cell, const Step& step) {
    const Step* writer = history.last_write(cell, step);
    while (writer != nullptr && writer->derive(cell).kind == Kind::Kept) {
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
        const bool is_term = reader != nullptr && (reader->made.kind == Kind::Add || reader->made.kind == Kind::Move ||
                                                   (reader->accumulator && node.used_as == &*reader->accumulator));
        const std::optional<double> value = node.used_as->number();
        const bool passes_on =
            reader == nullptr || (value ? is_about(value, target.actual) : reader->made.kind == Kind::Move);
        const bool carries =
            outer.carries && passes_on && (reader == nullptr || is_term || reader->made.kind != Kind::Products);
        reaches[&node] = {carries, carries || (outer.adds_up && is_term)};
        if (const auto suspect = Inspection(node, reaches[&node], replays, target).run()) {
            suspects.push_back(*suspect);
        }
    }
    // Of equals, the earlier step is the cause.
    std::ranges::stable_sort(suspects, [](const Suspect& one, const Suspect& other) {
        return one.weight != other.weight ? one.weight > other.weight : one.node->step->is_before(*other.node->step);
    });
    return suspects;
}

}  // namespace tilesim::why
