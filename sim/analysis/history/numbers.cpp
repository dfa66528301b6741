#include "sim/analysis/history/numbers.h"

#include <fmt/core.h>

#include <bit>
#include <cmath>

#include "models/spec/datum_bits.h"
#include "sim/trace/trace_text.h"

namespace tilesim {
namespace {

double with_sign(uint32_t bits, unsigned width, double magnitude) {
    return (bits >> (width - 1) & 1) != 0 ? -magnitude : magnitude;
}

// The hardware's FP16 has neither infinities nor denormals.
double fp16(uint32_t bits) {
    const int exponent = static_cast<int>(bits >> 10 & 31);
    return with_sign(bits, 16, exponent == 0 ? 0 : std::ldexp(1024 + (bits & 1023), exponent - 25));
}

// Units disagree on how to write a negative word, and the smaller of its two meanings is the likely one.
double integer_word(uint32_t bits) {
    const double complement = static_cast<int32_t>(bits);
    return std::max(complement, with_sign(bits, 32, bits & 0x7fffffff));
}

double stored_number(const Datum& datum, std::span<const uint32_t> cells) {
    const unsigned width = datum_bits(datum.format);
    uint32_t bits = 0;
    for (size_t byte = 0; byte < own_cells(datum).size(); ++byte) {
        bits |= cells[byte] << 8 * byte;
    }
    bits = bits >> datum.shift & ~0U >> (32 - width);
    const double small_integer = with_sign(bits, width, bits & ~0U >> (33 - width));
    switch (datum.format) {
        using enum DataFormat;
        case Float32:
        case Tf32:
        case Float16_b: return std::bit_cast<float>(bits << (32 - width));
        case Float16: return fp16(bits);
        case Int32: return integer_word(bits);
        case UInt16: return bits;
        case Int8: return small_integer;
        default:
            const int bias = datum.format == Bfp8 || datum.format == Bfp4 || datum.format == Bfp2 ? 15 : 127;
            return std::ldexp(small_integer, cells.size() < 2 ? 0 : static_cast<int>(cells[1] - width) + 2 - bias);
    }
}

// One format code stands for both E5M2 and E4M3, and another for both signed and unsigned bytes.
bool is_ambiguous(const Datum& datum, uint32_t first_cell) {
    return datum.coding == Coding::Stored &&
           (datum.format == DataFormat::Lf8 || (datum.format == DataFormat::Int8 && first_cell >= 0x80));
}

double register_number(const Datum& datum, std::span<const uint32_t> cells) {
    const bool in_dst = datum.cells[0].space == Space::Dst;
    const uint32_t high = in_dst ? cells[0] : cells[0] >> 16;
    const uint32_t low = !in_dst ? cells[0] & 0xffff : cells.size() > 1 ? cells[1] : 0;
    const auto word = std::bit_cast<uint32_t>(register_value(high, low));
    const uint32_t ten_bits = in_dst ? high >> 5 & 1023 : (high >> 5 & 0x3f8) | low >> 13;
    if (datum.coding == Coding::RegisterInteger) {
        return datum.format == DataFormat::UInt16 ? high
               : datum.format == DataFormat::Int8 ? with_sign(high, 16, ten_bits)
                                                  : integer_word(word);
    }
    return datum.coding == Coding::Register || cells.size() > 1 ? std::bit_cast<float>(word)
                                                                : fp16((high & 0x8000) | (high & 31) << 10 | ten_bits);
}

}  // namespace

std::span<const Cell> own_cells(const Datum& datum) {
    const size_t bytes = datum.coding == Coding::Stored ? (datum_bits(datum.format) + 7) / 8 : SIZE_MAX;
    return {datum.cells.data(), std::min(datum.cells.size(), bytes)};
}

Reading read_datum(const Datum& datum, const std::function<std::optional<uint32_t>(Cell)>& value_of) {
    Reading reading;
    for (const Cell cell : datum.cells) {
        const std::optional<uint32_t> value = value_of(cell);
        if (!value) {
            return {};
        }
        reading.cells.push_back(*value);
    }
    if (datum.coding != Coding::Bits && !reading.cells.empty() && !is_ambiguous(datum, reading.cells[0])) {
        reading.number = datum.coding == Coding::Word     ? std::bit_cast<float>(reading.cells[0])
                         : datum.coding == Coding::Stored ? stored_number(datum, reading.cells)
                                                          : register_number(datum, reading.cells);
    }
    return reading;
}

std::string number_text(double number) {
    if (number == std::trunc(number) && std::abs(number) < 1e10) {
        return fmt::format("{:.1f}", number);
    }
    return fmt::format("{}", static_cast<float>(number));
}

}  // namespace tilesim
