#include "sim/reference/number_format.h"

#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>
#include <stdexcept>
#include <string>

#include "sim/reference/binary.h"

namespace tilesim::reference {

namespace {

static_assert(FLT_EVAL_METHOD == 0, "each operation on doubles must round to a double");

using Kind = NumberFormat::Kind;
using Overflow = NumberFormat::Overflow;

constexpr NumberFormat floats(std::string_view name, Kind kind, Overflow overflow, int bits, int min_exponent,
                              int max_exponent) {
    const double highest = (2 - power_of_two(1 - bits)) * power_of_two(max_exponent);
    return {name, kind, overflow, bits, min_exponent, -highest, highest};
}

constexpr NumberFormat ieee(std::string_view name, int bits, int max_exponent) {
    return floats(name, Kind::Float, Overflow::ToInfinity, bits, 1 - max_exponent, max_exponent);
}

// With five bits of exponent, Tensix takes the highest one for an ordinary exponent, and the lowest for zero.
constexpr NumberFormat tensix_short(std::string_view name, int bits, Kind kind = Kind::FloatWithoutDenormals) {
    return floats(name, kind, Overflow::Saturates, bits, -14, 16);
}

constexpr NumberFormat tensix_block(std::string_view name, int bits) {
    return floats(name, Kind::BlockFloat, Overflow::Saturates, bits, -126, 127);
}

constexpr NumberFormat integers(std::string_view name, Overflow overflow, double lowest, double highest) {
    return {name, Kind::Integer, overflow, kDoubleBits, 0, lowest, highest};
}

constexpr std::array kFormats{
    ieee("f64", 53, 1023),
    ieee("Float32", 24, 127),
    ieee("Tf32", 11, 127),
    ieee("Float16_b", 8, 127),
    ieee("f16", 11, 15),
    ieee("f8E5M2", 3, 15),
    NumberFormat{"f8E4M3FN", Kind::Float, Overflow::ToNan, 4, -6, -448, 448},
    floats("f4E2M1FN", Kind::Float, Overflow::Saturates, 2, 0, 2),
    NumberFormat{"f8E8M0FNU", Kind::Float, Overflow::ToNan, 1, -127, 0x1p-127, 0x1p127},
    tensix_short("Float16", 11),
    // The unpacker fills up the mantissa of the largest Lf8 with ones.
    NumberFormat{"Lf8", Kind::FloatWithoutDenormals, Overflow::Saturates, 3, -14, -131008, 131008},
    NumberFormat{"Fp8_e4m3", Kind::FloatWithoutDenormals, Overflow::Saturates, 4, -6, -448, 448},
    tensix_block("Bfp8_b", 7),
    tensix_block("Bfp4_b", 3),
    tensix_block("Bfp2_b", 1),
    tensix_short("Bfp8", 7, Kind::BlockFloat),
    tensix_short("Bfp4", 3, Kind::BlockFloat),
    tensix_short("Bfp2", 1, Kind::BlockFloat),
    integers("Int32", Overflow::Wraps, INT32_MIN, INT32_MAX),
    integers("UInt32", Overflow::Wraps, 0, UINT32_MAX),
    integers("UInt16", Overflow::Saturates, 0, UINT16_MAX),
    integers("Int8", Overflow::Saturates, -INT8_MAX, INT8_MAX),
    integers("UInt8", Overflow::Saturates, 0, UINT8_MAX),
    integers("i16", Overflow::Wraps, INT16_MIN, INT16_MAX),
    integers("i8", Overflow::Wraps, INT8_MIN, INT8_MAX),
};

constexpr auto kAliases = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"float64", "f64"},
    {"f32", "Float32"},
    {"fp32", "Float32"},
    {"bf16", "Float16_b"},
    {"bfloat16", "Float16_b"},
    {"half", "f16"},
    {"float8_e5m2", "f8E5M2"},
    {"float8_e4m3fn", "f8E4M3FN"},
    {"float4_e2m1fn", "f4E2M1FN"},
    {"float8_e8m0fnu", "f8E8M0FNU"},
    {"i32", "Int32"},
    {"ui32", "UInt32"},
});

constexpr auto kFormatNames = [] {
    std::array<FormatName, kFormats.size() + kAliases.size()> names{};
    auto next = names.begin();
    for (const NumberFormat& format : kFormats) {
        *next++ = {format.name, &format};
    }
    for (const auto& [alias, name] : kAliases) {
        *next++ = {alias, &*std::ranges::find(kFormats, name, &NumberFormat::name)};
    }
    return names;
}();

double overflowed(const NumberFormat& format, double value) {
    if (format.overflow == Overflow::Wraps && std::isfinite(value)) {
        const double period = format.highest - format.lowest + 1;
        return value - std::floor((value - format.lowest) / period) * period;
    }
    if (format.has_nan()) {
        return format.has_infinity() ? std::copysign(HUGE_VAL, value) : NAN;
    }
    return std::clamp(value, format.lowest, format.highest);
}

// A block's exponent is that of its largest value before rounding, so a carry out of it saturates.
double rounded_in_block(const NumberFormat& format, double value, double largest) {
    const double top = binade(std::min(largest, format.highest));
    const double step = last_place(top, format.bits);
    if (std::abs(value) < format.smallest_normal()) {
        return 0;
    }
    return nearest_multiple(std::clamp(value, step - 2 * top, 2 * top - step), step);
}

}  // namespace

double NumberFormat::smallest_normal() const { return power_of_two(min_exponent); }

double NumberFormat::spacing(double value) const {
    return is_integer() ? 1 : last_place(std::max(std::abs(value), smallest_normal()), bits);
}

double NumberFormat::round(double value) const {
    if (std::isnan(value) || (bits == kDoubleBits && !is_integer())) {
        return value;
    }
    if (shares_exponents()) {
        return rounded_in_block(*this, value, std::abs(value));
    }
    if (lowest > 0 && value < lowest) {  // it has neither a sign nor a zero
        return value > 0 ? lowest : NAN;
    }
    double nearest = value;
    if (is_integer()) {
        nearest = std::nearbyint(value) + 0.0;
    } else if (std::abs(value) < 2 * highest) {
        nearest = nearest_multiple(value, spacing(value));
        const bool is_flushed = kind == Kind::FloatWithoutDenormals && std::abs(nearest) < smallest_normal();
        const bool is_largest = std::abs(nearest) == truncated(highest, bits);
        nearest = std::copysign(is_flushed ? 0 : is_largest ? highest : nearest, value);
    }
    return nearest >= lowest && nearest <= highest ? nearest : overflowed(*this, nearest);
}

void NumberFormat::round_row(std::span<double> values) const {
    if (!shares_exponents()) {
        std::ranges::transform(values, values.begin(), [&](double value) { return round(value); });
        return;
    }
    for (size_t first = 0; first < values.size(); first += kBlockLength) {
        const std::span<double> block = values.subspan(first, std::min(kBlockLength, values.size() - first));
        const double largest = std::abs(std::ranges::max(block, {}, [](double value) { return std::abs(value); }));
        std::ranges::transform(block, block.begin(),
                               [&](double value) { return rounded_in_block(*this, value, largest); });
    }
}

std::span<const FormatName> format_names() { return kFormatNames; }

const NumberFormat& format_named(std::string_view exact_name) {
    const auto found = std::ranges::find(kFormatNames, exact_name, &FormatName::name);
    if (found == kFormatNames.end()) {
        throw std::out_of_range("there is no reference format " + std::string(exact_name));
    }
    return *found->format;
}

}  // namespace tilesim::reference
