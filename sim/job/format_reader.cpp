#include "sim/job/format_reader.h"

#include <fmt/core.h>

#include <bit>
#include <cmath>

#include "firmware/launch_message.h"
#include "sim/job/names.h"
#include "sim/job/number_formats.h"

namespace tilesim {

namespace {

const FormatCodec* read_format(const Node& node, bool allow_raw) {
    Names names;
    for (const FormatCodec& codec : format_codecs()) {
        names.push_back(codec.name);
    }
    if (allow_raw) {
        names.emplace_back("raw");
    }
    if (find_name(node.text(), {"bf16", "bfloat16"})) {
        node.fail(fmt::format("unknown format {}; the vendor calls it \"Float16_b\"", in_quotes(node.text())));
    }
    const size_t index = node.choice("format", names);
    return index < format_codecs().size() ? &format_codecs()[index] : nullptr;
}

TileShape read_tile_shape(const Node& node) {
    if (!node) {
        return {};
    }
    const auto sides = node.items();
    const TileShape shape =
        sides.size() == 2 ? TileShape{sides[0].integer(1, 32), sides[1].integer(1, 32)} : TileShape{0, 0};
    if (!std::has_single_bit(shape.rows) || shape.columns % 16 != 0) {
        node.fail("a tile is [ROWS, COLUMNS], with 1, 2, 4, 8, 16 or 32 rows and 16 or 32 columns");
    }
    return shape;
}

}  // namespace

std::shared_ptr<const TileCodec> read_codec(const Node& buffer, bool from_elf) {
    const FormatCodec* format = read_format(buffer.required("format"), from_elf);
    if (format == nullptr) {
        return nullptr;
    }
    if (const Node choice = buffer["sign_magnitude"]) {
        if (!format->element.is_integer() || format->element.lowest == 0) {
            choice.fail("this key is for the formats Int32 and Int8");
        }
        format = &signed_codec(format->format, choice.flag());
    }
    const Node layout = buffer["layout"];
    const bool row_major = layout && layout.choice("layout", {"tile", "row_major"}) == 1;
    const TileCodec codec(*format, read_tile_shape(buffer["tile"]), row_major,
                          from_elf ? 1 : firmware::buffer_alignment);
    if (row_major && codec.shares_exponents) {
        layout.fail(fmt::format("{} shares exponents within a tile's faces, so it cannot be row-major", codec.name));
    }
    if (row_major && codec.tile_bytes != codec.bytes_of(codec.tile)) {
        layout.fail(fmt::format("a row-major page needs at least {} bytes; give a larger \"tile\"", codec.tile_bytes));
    }
    return std::make_shared<const TileCodec>(codec);
}

double read_element(const Node& node, const Element& element) {
    const double value = node.number();
    if (!element.holds(value)) {
        node.fail("the buffer's format takes " + element.describe_range());
    }
    if (std::isinf(static_cast<float>(value)) && std::isfinite(value)) {
        node.fail("the number is too large for Float32; write \"inf\" or \"-inf\" for an infinity");
    }
    return value;
}

Pad read_pad(const Node& node, const TileCodec& codec, const Shape& shape) {
    if (!node.is_text() || !same_name(node.text().substr(0, 2), "ne")) {
        return {Pad::Kind::Value, node ? read_element(node, codec.element) : 0};
    }
    std::vector<std::string> names;
    names.reserve(reference::kOperationNames.size());
    for (const std::string_view name : reference::kOperationNames) {
        names.push_back(fmt::format("neutral:{}", name));
    }
    const auto operation = static_cast<reference::Operation>(node.choice("pad", {names.begin(), names.end()}));
    const double value = neutral_value(operation, number_format_of(codec));
    if (selects(operation) && !std::isnan(value)) {
        return {selects_largest(operation) ? Pad::Kind::NeutralForMax : Pad::Kind::NeutralForMin};
    }
    if (value == 1 && codec.shares_exponents && TileGrid(shape, codec.tile).columns % reference::kBlockLength != 0) {
        node.fail(
            fmt::format("in {}, a 1 would share its exponent with real values, and one could erase the other; "
                        "give the tensor a multiple of 16 columns",
                        codec.name));
    }
    return {Pad::Kind::Value, value};
}

}  // namespace tilesim
