#include "sim/analysis/why/elements.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <regex>

#include "models/state/flow_step.h"
#include "sim/job/input_error.h"
#include "sim/job/names.h"
#include "sim/job/tile_places.h"

namespace tilesim::why {
namespace {

std::vector<const Placement*> placements_where(const PreparedJob& prepared, const auto& wanted) {
    std::vector<const Placement*> found;
    for (const Stage& stage : prepared.stages()) {
        for (const Placement& placement : stage.plan.placements) {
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

Cell first_cell(const Placement& placement, Coordinate worker) {
    return placement.tile == worker ? Cell{Space::L1, 0, placement.address}
                                    : Cell{Space::Remote, remote_bank(placement.tile), placement.address};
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
    Cell base = first_cell(*element.placement, worker);
    const TileCodec* codec = element.buffer().codec.get();
    if (codec == nullptr) {
        return {{{base.space, base.bank, base.index + element.index.value()}}};
    }
    const TilePlace place = place_of_element(element.buffer().shape, *codec, element.index.value());
    base.index += place.tile * element.placement->stride;
    Datum datum = stored_datum(codec->format, base, 8 * exponent_bytes(*codec) + place.datum * codec->datum_bits,
                               codec->datum_bits);
    if (codec->shares_exponents) {
        datum.cells.push_back({base.space, base.bank, base.index + place.datum / kColumns});
    }
    return datum;
}

std::optional<Element> input_at(const PreparedJob& prepared, const Datum& datum) {
    const Cell cell = datum.cells.front();
    for (const Placement* placement : placements_where(prepared, std::mem_fn(&Buffer::is_loaded))) {
        const Buffer& buffer = *placement->buffer;
        const Cell first = first_cell(*placement, prepared.job().chip->worker);
        const size_t bytes = buffer.codec == nullptr ? buffer.shape[0] : buffer.tiles() * placement->stride;
        if (!Region{first.space, first.bank, first.index, bytes}.holds(cell)) {
            continue;
        }
        const size_t offset = cell.index - first.index;
        if (buffer.codec == nullptr) {
            return Element{placement, offset};
        }
        const size_t bit = 8 * (offset % placement->stride - exponent_bytes(*buffer.codec)) + datum.shift;
        return Element{placement, element_at(buffer.shape, *buffer.codec,
                                             {offset / placement->stride, bit / buffer.codec->datum_bits})};
    }
    return std::nullopt;
}

double actual_value(const Element& element, const RunResult& result) {
    const Output& output = *output_of(*element.placement, result);
    return output.tensor ? output.tensor->at(element.index.value())
                         : static_cast<uint8_t>(output.raw_bytes[element.index.value()]);
}

}  // namespace tilesim::why
