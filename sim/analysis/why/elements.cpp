#include "sim/analysis/why/elements.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <regex>

#include "models/state/flow_step.h"
#include "sim/job/input_error.h"
#include "sim/job/names.h"
#include "sim/job/tile_places.h"
#include "sim/job/workers.h"

namespace tilesim::why {
namespace {

std::vector<const Placement*> placements_where(const PreparedJob& prepared, const auto& wanted) {
    std::vector<const Placement*> found;
    for (const ChipLaunch& launch : prepared.launches()) {
        for (const Placement& placement : launch.placements) {
            if (wanted(*placement.buffer)) {
                found.push_back(&placement);
            }
        }
    }
    return found;
}

const Output* output_of(const Placement& placement, const RunResult& result) {
    const auto found = std::ranges::find(result.outputs, placement.buffer->name, &Output::name);
    return found == result.outputs.end() ? nullptr : &*found;
}

// An ELF job may name a tensor that a memory image holds.
bool is_given(const Buffer& buffer) { return buffer.is_loaded() || (!buffer.is_output && !buffer.from); }

bool is_same_memory(Coordinate one, Coordinate other, const ChipSpec& chip) {
    return one == other || (channel_at(one, chip) && channel_at(one, chip) == channel_at(other, chip));
}

Cell first_cell_of(const Placement& placement, size_t page, Coordinate worker) {
    const PageRun& run = *std::ranges::find_if(placement.runs, [&](const PageRun& each) { return each.holds(page); });
    const uint64_t address = run.address + run.place_of(page) * placement.stride;
    return run.tile == worker ? Cell{Space::L1, 0, address} : Cell{Space::Remote, remote_bank(run.tile), address};
}

// A block format's exponents come before its datums.
size_t exponent_bytes(const TileCodec& codec) {
    return codec.bytes_of(codec.tile) - codec.tile.rows * codec.tile.columns * codec.datum_bits / 8;
}

size_t flat_index(const std::string& list, const Buffer& buffer) {
    static const std::regex kNumber(R"(-?\d+)");
    const std::vector<std::string> numbers(std::sregex_token_iterator(list.begin(), list.end(), kNumber), {});
    const auto refuse = [&](std::string_view why) {
        return InputError(fmt::format("{}{}: {}; the shape is {}", buffer.name, list, why, to_text(buffer.shape)));
    };
    if (numbers.size() != buffer.shape.size()) {
        throw refuse(fmt::format("expected {} indices", buffer.shape.size()));
    }
    size_t flat = 0;
    for (size_t axis = 0; axis < numbers.size(); ++axis) {
        const auto size = static_cast<int64_t>(buffer.shape[axis]);
        int64_t index = size;
        std::from_chars(numbers[axis].data(), numbers[axis].data() + numbers[axis].size(), index);
        if (index >= size || index < -size) {
            throw refuse("the index is out of range");
        }
        flat = flat * size + (index + size) % size;
    }
    return flat;
}

}  // namespace

std::string Element::name() const {
    return index ? fmt::format("{}[{}]", buffer().name, fmt::join(index_of(*index, buffer().shape), ","))
                 : "the padding of " + buffer().name;
}

Element parse_element(const PreparedJob& prepared, std::string_view text) {
    constexpr size_t kLongest = 1000;
    static const std::regex kForm(R"(\s*(.*?)\s*((?:\[\s*-?\d+\s*(?:,\s*-?\d+\s*)*\]\s*)*))");
    const auto outputs = placements_where(prepared, [](const Buffer& buffer) { return buffer.is_output; });
    if (outputs.empty()) {
        throw InputError("the job has no output to explain");
    }
    const std::string whole(text.substr(0, kLongest));
    std::smatch parts;
    if (text.empty() || !std::regex_match(whole, parts, kForm)) {
        return {};
    }
    Names names;
    for (const Placement* output : outputs) {
        names.emplace_back(output->buffer->name);
    }
    const auto found = find_name(parts.str(1), names);
    if (!found) {
        throw InputError(fmt::format("{} is no output element; give one such as '{}'. The outputs are: {}",
                                     in_quotes(whole), Element{outputs[0], 0}.name(), fmt::join(names, ", ")));
    }
    const Placement* placement = outputs[*found];
    return {placement,
            parts.length(2) == 0 ? std::nullopt : std::optional(flat_index(parts.str(2), *placement->buffer))};
}

Element choose_element(const PreparedJob& prepared, const RunResult& result, Element choice) {
    const auto outputs = placements_where(prepared, [&](const Buffer& buffer) {
        return choice.placement == nullptr ? buffer.is_output : &buffer == choice.placement->buffer;
    });
    for (const Placement* placement : outputs) {
        const Output* output = output_of(*placement, result);
        if (output != nullptr && choice.index) {
            return choice;
        }
        if (output != nullptr && output->comparison && output->comparison->wrong > 0) {
            size_t flat = 0;
            const Shape& index = output->comparison->first_wrong.front().index;
            for (size_t axis = 0; axis < index.size(); ++axis) {
                flat = flat * placement->buffer->shape[axis] + index[axis];
            }
            return {placement, flat};
        }
    }
    if (output_of(*outputs[0], result) == nullptr) {
        throw InputError("the job ended before the kernel that makes " + outputs[0]->buffer->name +
                         "; tilesim run says why");
    }
    throw InputError(fmt::format("no value differs from an \"expect\"; name the one to follow, such as '{}'",
                                 Element{outputs[0], 0}.name()));
}

Datum datum_of(const Element& element, Coordinate worker) {
    const TileCodec* codec = element.buffer().codec.get();
    if (codec == nullptr) {
        const size_t page_bytes = element.buffer().page_bytes();
        const Cell base = first_cell_of(*element.placement, element.index.value() / page_bytes, worker);
        return {{{base.space, base.bank, base.index + element.index.value() % page_bytes}}};
    }
    const TilePlace place = place_of_element(element.buffer().shape, *codec, element.index.value());
    const Cell base = first_cell_of(*element.placement, place.tile, worker);
    Datum datum = stored_datum(codec->format, base, 8 * exponent_bytes(*codec) + place.datum * codec->datum_bits,
                               codec->datum_bits);
    if (codec->shares_exponents) {
        datum.cells.push_back({base.space, base.bank, base.index + place.datum / kColumns});
    }
    return datum;
}

std::optional<Element> input_at(const PreparedJob& prepared, const Datum& datum, Coordinate worker) {
    const Cell cell = datum.cells.front();
    if (cell.space != Space::L1 && cell.space != Space::Remote) {
        return std::nullopt;
    }
    const Coordinate place = cell.space == Space::L1 ? worker : place_of_bank(cell.bank);
    for (const Placement* placement : placements_where(prepared, is_given)) {
        const auto run = std::ranges::find_if(placement->runs, [&](const PageRun& each) {
            return cell.index - each.address < each.count * placement->stride &&
                   is_same_memory(each.tile, place, *prepared.job().chip);
        });
        if (run == placement->runs.end()) {
            continue;
        }
        const Buffer& buffer = *placement->buffer;
        const size_t page = run->first + (cell.index - run->address) / placement->stride * run->step;
        const size_t offset = (cell.index - run->address) % placement->stride;
        if (buffer.codec == nullptr) {
            return Element{placement, offset < buffer.page_bytes() ? std::optional(page * buffer.page_bytes() + offset)
                                                                   : std::nullopt};
        }
        const size_t bit = 8 * (offset - exponent_bytes(*buffer.codec)) + datum.shift;
        return Element{placement, element_at(buffer.shape, *buffer.codec, {page, bit / buffer.codec->datum_bits})};
    }
    return std::nullopt;
}

double actual_value(const Element& element, const RunResult& result) {
    const Output& output = *output_of(*element.placement, result);
    return output.tensor ? output.tensor->at(element.index.value())
                         : static_cast<uint8_t>(output.raw_bytes[element.index.value()]);
}

}  // namespace tilesim::why
