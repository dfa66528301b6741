#include "sim/analysis/why/lineage.h"

#include <algorithm>

#include "models/sfpu/vector_state.h"
#include "models/spec/datum_bits.h"
#include "sim/analysis/why/elements.h"

namespace tilesim::why {
namespace {

using Kind = Derivation::Kind;

bool is_memory(Cell cell) { return cell.space == Space::L1 || cell.space == Space::Remote; }
bool is_bytes(Cell cell) { return is_memory(cell) || cell.space == Space::Packer; }
bool is_src(Cell cell) { return cell.space == Space::SrcA || cell.space == Space::SrcB; }

// A step that does not interpret its cells handles the whole datum of whoever reads them.
void adopt_datum(Derivation& made, const Step& step, const Datum& datum) {
    if (!std::ranges::all_of(datum.cells, [&](Cell cell) { return step.writes_cell(cell); })) {
        return;
    }
    if (made.kind == Kind::Constant) {
        made.result = datum;
    }
    if (made.kind != Kind::Move) {
        return;
    }
    const Cell from = made.operands[0].cells[0];
    if ((is_bytes(from) && is_bytes(datum.cells[0])) || (is_src(from) && is_src(datum.cells[0]))) {
        Datum source = datum;
        for (Cell& cell : source.cells) {
            const Derivation part = step.derive(cell);
            if (part.kind != Kind::Move) {
                return;
            }
            cell = part.operands[0].cells[0];
        }
        made.result = datum;
        made.operands = {source};
    }
}

}  // namespace

const Use& before_copies(const Use& use) {
    return use.writers.size() == 1 && use.writers[0]->is_blind ? before_copies(use.writers[0]->operands[0]) : use;
}

bool is_fixed_register(Cell cell) {
    const uint64_t lreg = cell.index / kLregLanes;
    return cell.space == Space::Lreg && lreg >= sfpu::kGeneralRegisters &&
           (lreg < sfpu::kFirstProgrammable || lreg == sfpu::kLaneConfig);
}

const Step* Lineage::writer_of(Cell cell, const Step& reader, Use& use, bool is_sum) {
    const History& history = replays_.history(use.worker);
    const Step* writer = history.last_write(cell, reader);
    const Cycle from = history.recorded_from(reader.cycle);
    if (from == 0 || is_fixed_register(cell) ||
        (writer != nullptr && (writer->cycle >= from || cell.space == Space::Packer))) {
        return writer;
    }
    if (writer != nullptr && is_sum) {
        use.skips = replays_.accumulation(use.worker, cell, {writer->cycle, from});
        if (use.skips != nullptr) {
            return writer;
        }
    }
    // In unrecorded cycles, a writer that is not the packer or the NoC shows only by the value that it leaves.
    const std::optional<uint32_t> found = reader.value_read(cell);
    const bool still_holds = writer != nullptr && (!found || writer->value_after(cell).value_or(*found) == *found);
    Cycle last = from - 1;
    if (is_memory(cell)) {
        const std::optional<Cycle> transfer = replays_.last_transfer(use.worker, cell, from);
        if (transfer && (writer == nullptr || *transfer > writer->cycle)) {
            last = *transfer;
        } else if (still_holds || (writer == nullptr && (cell.space == Space::Remote || !found ||
                                                         input_at(replays_.prepared(), use.datum, use.worker)))) {
            return writer;
        }
    } else if (cell.space == Space::Lreg && cell.index >= uint64_t{sfpu::kGeneralRegisters} * kLregLanes &&
               cell.index < uint64_t{sfpu::kMacroRegister} * kLregLanes && (still_holds || writer == nullptr)) {
        return writer;
    }
    gaps_.push_back({last, is_sum ? std::optional(cell) : std::nullopt, use.worker});
    use.is_unrecorded = true;
    return nullptr;
}

Use Lineage::use_of(const Node& node, const Datum& datum) const {
    const Step& step = *node.step;
    Use use{datum, read_datum(datum, [&](Cell cell) { return step.value_read(cell); })};
    use.worker = step.worker;
    for (const Cell flag : node.made.flags) {
        if (datum.cells[0].space == Space::Dst && step.value_read(flag) == 0) {
            use.is_invalid = true;
            use.cleared_by = replays_.history(step.worker).last_write(flag, step);
        }
    }
    return use;
}

void Lineage::fill(Node& node, const Use& use) const {
    const Step& step = *node.step;
    Derivation& made = node.made;
    if (made.result.coding == Coding::Stored && made.operands.size() > 1 && use.datum.coding == Coding::Stored) {
        made.result.shift = use.datum.shift;
        made.operands = {made.operands[std::min<size_t>(use.datum.shift / datum_bits(made.result.format),
                                                        made.operands.size() - 1)]};
    }
    // A half that the step leaves alone is as its reader found it.
    const auto with_rest = [&](auto value_of) {
        return read_datum(made.result, [&](Cell cell) {
            const size_t at = std::ranges::find(use.datum.cells, cell) - use.datum.cells.begin();
            return step.writes_cell(cell)          ? (step.*value_of)(cell)
                   : at < use.reading.cells.size() ? std::optional(use.reading.cells[at])
                                                   : 0;
        });
    };
    node.before = made.result.cells[0].space == Space::Packer ? Reading{} : with_rest(&Step::value_before);
    node.after = with_rest(&Step::value_after);
    for (const Datum& operand : made.operands) {
        node.operands.push_back(use_of(node, operand));
    }
    if (made.accumulator) {
        node.accumulator = use_of(node, *made.accumulator);
    }
    // Only one end of a NoC transfer is at hand.
    if (made.kind == Kind::Move && node.after.cells.empty()) {
        node.after = node.operands[0].reading;
    } else if (made.kind == Kind::Move && node.operands[0].reading.cells.empty()) {
        node.operands[0].reading = node.after;
    }
}

// Renames a remote datum as the worker that holds it or wrote it does. Returns the reader as that worker would have it.
const Step& Lineage::go_to_source(Use& use, const Step& reader) {
    const Cell first = use.datum.cells[0];
    const std::optional<Replays::Source> source =
        first.space == Space::Remote ? replays_.source_of(first, reader) : std::nullopt;
    // A lone worker's own history has the rest, unless it wrote through another port of the DRAM channel.
    if (!source ||
        (replays_.prepared().workers().size() == 1 && (source->space != first.space || source->bank == first.bank))) {
        return reader;
    }
    use.worker = source->worker;
    for (Cell& cell : use.datum.cells) {
        cell = {source->space, source->bank, cell.index};
    }
    Step& crossing = crossings_.emplace_back();
    crossing.cycle = source->cycle;
    crossing.worker = source->worker;
    crossing.order = UINT64_MAX;
    return crossing;
}

void Lineage::resolve(const Pending& pending, std::deque<Pending>& queue) {
    Use& use = *pending.use;
    const bool is_sum =
        pending.reader != nullptr && pending.reader->accumulator && &*pending.reader->accumulator == &use;
    const Step& reader = go_to_source(use, *pending.step);
    for (const Cell cell : own_cells(use.datum)) {
        const Step* step = &reader;
        Derivation made;
        while (made.kind == Kind::Kept && (step = writer_of(cell, *step, use, is_sum)) != nullptr) {
            if (std::ranges::any_of(use.writers, [&](const Node* node) { return node->step == step; })) {
                step = nullptr;
                break;
            }
            made = step->derive(cell);
            if (made.kind == Kind::Kept && !made.note.empty() && std::ranges::count(use.passed, step) == 0) {
                use.passed.push_back(step);
            }
        }
        if (step == nullptr) {
            continue;
        }
        const bool is_blind = made.kind == Kind::Move && made.result.coding == Coding::Bits && is_bytes(cell);
        if (made.result.coding == Coding::Bits) {
            adopt_datum(made, *step, use.datum);
        }
        Node*& node = known_[{step, made.result.cells[0], use.datum.shift}];
        if (node == nullptr) {
            node = &nodes_.emplace_back(Node{.step = step,
                                             .made = std::move(made),
                                             .is_blind = is_blind,
                                             .reader = pending.reader,
                                             .used_as = &use});
            fill(*node, use);
            for (Use& operand : node->operands) {
                node->operands.size() <= 2 && !node->accumulator ? queue.push_front({&operand, step, node})
                                                                 : queue.push_back({&operand, step, node});
            }
            if (node->accumulator) {
                queue.push_front({&*node->accumulator, step, node});
            }
        }
        use.writers.push_back(node);
    }
    std::ranges::sort(use.writers,
                      [](const Node* one, const Node* other) { return other->step->is_before(*one->step); });
}

const Use& Lineage::follow(const Datum& datum, Reading reading, const Step& reader, size_t most_nodes) {
    Use& root = roots_.emplace_back(Use{datum, std::move(reading)});
    root.worker = reader.worker;
    const size_t limit = nodes_.size() + most_nodes;
    std::deque<Pending> queue{{&root, &reader, nullptr}};
    while (!queue.empty()) {
        const Pending pending = queue.front();
        queue.pop_front();
        if (nodes_.size() >= limit) {
            pending.use->is_unrecorded = true;
        } else if (!pending.use->is_invalid) {
            resolve(pending, queue);
        }
    }
    return root;
}

}  // namespace tilesim::why
