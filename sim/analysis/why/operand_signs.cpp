// The signs in what a step found: its operands, and the value that it replaced.
#include "models/sfpu/vector_state.h"
#include "models/spec/datum_bits.h"
#include "models/state/dst.h"
#include "sim/analysis/why/elements.h"
#include "sim/analysis/why/inspection.h"

namespace tilesim::why {

void Inspection::check_overwrite() {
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

void Inspection::check_operand(const Use& use) {
    const Cell cell = use.datum.cells[0];
    if (cell.space == Space::Dst && reach_.carries && target_.is_wrong()) {
        look_in_other_slots(use);
    }
    const bool is_saved = (cell.space == Space::L1 || cell.space == Space::Remote) &&
                          !replays_.prepared().job().launches.front().memory.empty();
    if (use.is_invalid) {
        const Step* writer = previous_writer(history_, cell, step_);
        const bool is_lost = writer != nullptr && use.cleared_by != nullptr && use.reading.number != 0 &&
                             is_unread(cell, *writer, step_);
        note(is_lost
                 ? Suspect{Invalidated, weight(was_right(use.reading.number), 95, 52), nullptr, &use, use.cleared_by}
                 : Suspect{Unwritten, weight(true, 64, 0), nullptr, &use, use.cleared_by});
    } else if (use.writers.empty() && !use.is_unrecorded && cell.space != Space::Lreg && !is_saved &&
               !input_at(replays_.prepared(), use.datum, use.worker)) {
        note({Unwritten, weight(true, 66, 42), nullptr, &use});
    } else if (!node_.is_blind || node_.reader == nullptr) {
        const Use& source = before_copies(use);
        source.writers.size() == 1 ? check_writer(use, source, *source.writers[0]) : check_input(use, source);
    }
    if (!use.passed.empty() && reach_.carries && target_.is_wrong()) {
        note({Skipped, 35, nullptr, &use, use.passed[0]});
    }
}

void Inspection::check_input(const Use& use, const Use& source) {
    const std::optional<Element> input = source.writers.empty() && !source.is_unrecorded
                                             ? input_at(replays_.prepared(), source.datum, source.worker)
                                             : std::nullopt;
    const TileCodec* codec = input ? input->buffer().codec.get() : nullptr;
    if (codec != nullptr && use.datum.coding == Coding::Stored && codec->format != use.datum.format &&
        (datum_bits(codec->format) < 32 || datum_bits(use.datum.format) < 32)) {
        note({Misread, weight(true, 87, 78), nullptr, &use});
    }
}

void Inspection::check_writer(const Use& use, const Use& source, const Node& writer) {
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
void Inspection::look_in_other_slots(const Use& use) {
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
bool Inspection::takes_high_half(const Use& use) const {
    const std::vector<Cell>& cells = use.datum.cells;
    return node_.made.kind == Kind::Move && cells[0].space == Space::Dst && cells.size() == 1 &&
           use.writers.size() == 1 && use.writers[0]->made.result.cells.size() == 2 &&
           use.writers[0]->made.result.cells[0] == cells[0];
}

}  // namespace tilesim::why
