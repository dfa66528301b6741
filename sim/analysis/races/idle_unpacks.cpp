#include "sim/analysis/races/idle_unpacks.h"

#include <algorithm>
#include <utility>

#include "models/isa/config_field.h"
#include "models/isa/tensix.h"

namespace tilesim::races {
namespace {

constexpr size_t kMostHeld = 64;

bool is_source_address(uint32_t word, uint32_t bits, Arch arch) {
    return std::ranges::any_of(config_fields(arch), [&](const NamedField& field) {
        const auto has = [&](std::string_view part) { return field.name.find(part) != std::string_view::npos; };
        return !field.per_thread && field.place.word == word && (bits & ~field.place.mask()) == 0 &&
               field.name.starts_with("THCON_") && field.name.ends_with("_address") &&
               (has("_Base_") || has("_Offset_"));
    });
}

auto is_row(Subject row) {
    return [row](Subject each) { return each.kind == row.kind && each.index == row.index && each.bank == row.bank; };
}

}  // namespace

bool IdleUnpacks::hold(Subject subject, const Conflict& conflict, Arch arch) {
    const Step& reader = conflict.first_writes ? conflict.second : conflict.first;
    const Step& writer = conflict.first_writes ? conflict.first : conflict.second;
    if (subject.kind != Subject::Kind::Config || held_.size() == kMostHeld ||
        reader.lane.source() != writer.lane.source() || reader.number != writer.number + 1 ||
        opcode_of(reader.word) != Opcode::Unpacr || !is_source_address(subject.index, conflict.bits, arch)) {
        return false;
    }
    held_.push_back({subject, conflict, reader});
    return true;
}

void IdleUnpacks::on_write(Subject row, const Step& writer) {
    if (row.kind != Subject::Kind::SrcA && row.kind != Subject::Kind::SrcB) {
        return;
    }
    for (Held& held : held_) {
        if (writer.lane.source() == held.unpack.lane.source() && writer.number == held.unpack.number) {
            (held.rows ? *held.rows : held.rows.emplace()).push_back(row);
        } else if (held.rows) {
            std::erase_if(*held.rows, is_row(row));
        }
    }
    std::erase_if(held_, [](const Held& held) { return held.rows && held.rows->empty(); });
}

std::vector<IdleUnpacks::Held> IdleUnpacks::on_read(Subject row) {
    std::vector<Held> released;
    const auto is_read = [&](const Held& held) { return held.rows && std::ranges::any_of(*held.rows, is_row(row)); };
    std::ranges::copy_if(held_, std::back_inserter(released), is_read);
    std::erase_if(held_, is_read);
    return released;
}

// One that wrote no row of Src wrote to Dst, or is still queued.
std::vector<IdleUnpacks::Held> IdleUnpacks::on_kernel_end() {
    std::erase_if(held_, [](const Held& held) { return held.rows.has_value(); });
    return std::exchange(held_, {});
}

}  // namespace tilesim::races
