#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "sim/cli/options.h"
#include "sim/job/files.h"
#include "sim/job/input_error.h"
#include "sim/job/lane_mask.h"
#include "sim/job/names.h"
#include "sim/job/npy.h"
#include "sim/job/number_formats.h"

namespace tilesim {

namespace {

constexpr const char* kReferenceHelp = R"(Usage:
  tilesim reference reduce IN.npy --op OP --order ORDER --format F --out OUT.npy [--mask MASK.npy]
  tilesim reference neutral --op OP --format F

Calculates reference values, with no hardware model. Each form takes --help.
)";

constexpr Option kOperationOption{"op", "OP",
                                  "sum, prod, max or min (a NaN wins), maxnum or minnum (a NaN is ignored)"};
constexpr Option kFormatOption{"format", "F",
                               "The vendor's name, such as Float32, Float16_b, Float16 or Bfp8_b, or MLIR's, such as "
                               "f32, bf16, f16, f8E4M3FN, f4E2M1FN or f8E8M0FNU"};

const std::string& required_option(const CommandLine& line, const Syntax& syntax, const std::string& name) {
    if (!line.has(name)) {
        throw InputError(fmt::format("--{} is missing\nUsage: {}", name, syntax.usage));
    }
    return line.options.at(name).front();
}

Element element_for(const reference::NumberFormat& format) {
    if (!format.is_integer()) {
        return kFloat32;
    }
    return {format.lowest < 0 ? "<i4" : "<u4", sizeof(int32_t), format.lowest, format.highest};
}

void check_lanes(const std::string& source, const Doubles& input, std::span<const double> lanes,
                 const reference::NumberFormat& format) {
    const Element element = element_for(format);
    for (const double& lane : format.has_nan() ? lanes.first(0) : lanes) {
        if (std::isnan(lane) || !element.holds(lane)) {
            throw InputError(fmt::format("{}: the value at {} is {}, but {} {}", display_path(source),
                                         to_text(index_of(&lane - input.values.data(), input.shape)), lane, format.name,
                                         format.is_integer() ? "takes " + element.describe_range() : "has no NaN"));
        }
    }
}

void save_result(const std::string& target, const Doubles& result, const reference::NumberFormat& format) {
    if (&format == &reference::format_named("f64")) {
        write_npy(target, result);
        return;
    }
    Tensor tensor(result.shape, element_for(format));
    std::ranges::transform(result.values, tensor.values().begin(),
                           [&](double value) { return tensor.element().cell_of(value); });
    write_npy(target, tensor);
}

std::optional<LaneMask> read_lane_mask(const CommandLine& line, const Shape& shape) {
    if (!line.has("mask")) {
        return std::nullopt;
    }
    const std::string& path = line.options.at("mask").front();
    const Tensor values = read_npy(path);
    try {
        return LaneMask(values, shape);
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}", display_path(path), error.what()));
    }
}

void reduce_file(const Arguments& arguments) {
    const Syntax syntax{
        "tilesim reference reduce IN.npy --op OP --order ORDER --format F --out OUT.npy [--mask MASK.npy]",
        "Reduces the last axis. The values, and the result of each step, are rounded to the format.",
        {kOperationOption,
         {"order", "ORDER",
          "For a b c d: sequential is ((a+b)+c)+d, pairwise (a+b)+(c+d), halving (a+c)+(b+d), and ternary takes groups "
          "of three"},
         kFormatOption,
         {"mask", "MASK.npy", "Puts the neutral value in each lane where this is 0. It is broadcast as in NumPy"},
         {"out", "OUT.npy", "Where the result goes"}},
        1,
        1};
    const auto line = parse_command_line(syntax, arguments);
    if (!line) {
        return;
    }
    const reference::Operation operation = find_operation(required_option(*line, syntax, "op"));
    const reference::Order order = find_order(required_option(*line, syntax, "order"));
    const reference::NumberFormat& format = find_number_format(required_option(*line, syntax, "format"));
    const std::string& target = required_option(*line, syntax, "out");
    const std::string& source = line->operands.front();
    for (const std::string& input : {source, line->has("mask") ? line->all("mask").front() : source}) {
        if (std::error_code ignored; std::filesystem::equivalent(input, target, ignored)) {
            throw InputError(display_path(target) + ": the result would overwrite an input");
        }
    }

    Doubles input = read_npy_doubles(source);
    if (input.shape.empty()) {
        throw InputError(display_path(source) + ": it is a single number, with no axis to reduce");
    }
    const std::optional<LaneMask> mask = read_lane_mask(*line, input.shape);
    const double masked = mask ? neutral_value(operation, format) : 0;
    const Matrices matrices(input.shape);
    Doubles output{Shape(input.shape.begin(), input.shape.end() - 1)};
    for (size_t row = 0; row < matrices.count * matrices.rows; ++row) {
        const std::span<double> lanes = std::span(input.values).subspan(row * matrices.columns, matrices.columns);
        const auto fill_masked = [&](double value) {
            for (size_t lane = 0; mask && lane < lanes.size(); ++lane) {
                lanes[lane] = mask->keeps(row / matrices.rows, row % matrices.rows, lane) ? lanes[lane] : value;
            }
        };
        fill_masked(0);
        check_lanes(source, input, lanes, format);
        format.round_row(lanes);
        fill_masked(masked);  // only now, when it cannot take over a shared exponent
        output.values.push_back(reduce(lanes, operation, order, format));
    }
    save_result(target, output, format);
}

void print_neutral(const Arguments& arguments) {
    const Syntax syntax{"tilesim reference neutral --op OP --format F",
                        "Prints the value of the format that changes no result of the operation, for pads and masks.",
                        {kOperationOption, kFormatOption},
                        0,
                        0};
    if (const auto line = parse_command_line(syntax, arguments)) {
        const reference::Operation operation = find_operation(required_option(*line, syntax, "op"));
        const reference::NumberFormat& format = find_number_format(required_option(*line, syntax, "format"));
        fmt::print("{}\n", neutral_value(operation, format));
        if (format.shares_exponents() && selects(operation)) {
            fmt::print(stderr,
                       "note: this would erase real values that share its exponent. In a group of 16 that has any, "
                       "repeat one of them, as a job's \"pad\" does.\n");
        }
    }
}

}  // namespace

ExitCode reference_command(const Arguments& arguments) {
    if (arguments.empty()) {
        throw InputError(std::string("say \"reduce\" or \"neutral\"\n") + kReferenceHelp);
    }
    if (find_name(arguments.front(), {"--help", "-h"})) {
        fmt::print("{}", kReferenceHelp);
        return ExitCode::Passed;
    }
    const size_t form = choose_names("reference command", {arguments.front()}, {"reduce", "neutral"}).front();
    (form == 0 ? reduce_file : print_neutral)({arguments.begin() + 1, arguments.end()});
    return ExitCode::Passed;
}

}  // namespace tilesim
