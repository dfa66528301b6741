#include "sim/job/mismatch_patterns.h"

#include <fmt/core.h>

#include <bit>

#include "sim/job/number_formats.h"
#include "sim/job/reduction_setup.h"

namespace tilesim {

namespace {

constexpr size_t kTileSide = 32;
constexpr size_t kMostMapLines = 16;
constexpr size_t kMostMapColumns = 64;
constexpr size_t kMostOperands = 4;

// The file may have been calculated from the input before its format rounded it.
bool gives_expectation(const Job& job, const Tensor& expected, Reduction reduction) {
    if (reduction.explains(expected)) {
        return true;
    }
    reduction.data = job.buffers[reduction.data_buffer].input.value_or(reduction.data);
    return reduction.explains(expected);
}

Tensor as_output_holds(const Tensor& tensor, const reference::NumberFormat& format) {
    if (format.is_integer()) {
        return tensor;
    }
    Tensor rounded(tensor.shape());
    std::vector<double> row(Matrices(tensor.shape()).columns);
    for (size_t first = 0; first < tensor.values().size(); first += row.size()) {
        std::copy_n(&tensor.values()[first], row.size(), row.begin());
        format.round_row(row);
        std::ranges::copy(row, &rounded.values()[first]);
    }
    return rounded;
}

bool find_operation_and_scale(const Job& job, const Buffer& output, const Tensor& expected, Reduction& reduction) {
    using enum reference::Operation;
    for (const auto& [operation, scale] :
         {std::pair{Sum, 1.0}, {Sum, 1.0 / reduction.lanes()}, {Max, 1.0}, {Min, 1.0}, {Prod, 1.0}}) {
        reduction.operation = operation;
        set_scale(job, scale, output, reduction);
        if (gives_expectation(job, expected, reduction)) {
            return true;
        }
    }
    reduction.operation = Sum;
    return std::ranges::any_of(operands_of(job, output), [&](size_t scaler) {
        take_scale_from(job, scaler, output, reduction);
        return scaler != reduction.data_buffer && gives_expectation(job, expected, reduction);
    });
}

bool find_layout(const Job& job, const Buffer& output, const Tensor& expected, Reduction& reduction) {
    for (const ReduceAxis axis : {ReduceAxis::Row, ReduceAxis::Column, ReduceAxis::Scalar}) {
        for (const bool each_tile : {false, true}) {
            reduction.axis = axis;
            reduction.each_tile = each_tile;
            if (reduction.lanes() > 1 && reduction.fits(output.shape) &&
                find_operation_and_scale(job, output, expected, reduction)) {
                return true;
            }
        }
    }
    return false;
}

}  // namespace

std::optional<Tensor> transposed(const Tensor& tensor, unsigned levels) {
    const Matrices shape(tensor.shape());
    const TileGrid grid(tensor.shape(), {kTileSide, kTileSide});
    const auto exchange = [&](unsigned level, size_t first, size_t second) {
        return (levels & level) != 0 ? std::pair(second, first) : std::pair(first, second);
    };
    Tensor result(tensor.shape(), tensor.element());
    for (size_t row = 0; row < shape.rows; ++row) {
        for (size_t column = 0; column < shape.columns; ++column) {
            const size_t tile = (levels & OfTiles) != 0 ? column / kTileSide * grid.tile_rows + row / kTileSide
                                                        : row / kTileSide * grid.tile_columns + column / kTileSide;
            const auto [face_row, face_column] = exchange(OfFaces, row & kFaceSide, column & kFaceSide);
            const auto [inner_row, inner_column] = exchange(WithinFaces, row % kFaceSide, column % kFaceSide);
            const size_t from_row = tile / grid.tile_columns * kTileSide + face_row + inner_row;
            const size_t from_column = tile % grid.tile_columns * kTileSide + face_column + inner_column;
            if (from_row >= shape.rows || from_column >= shape.columns) {
                return std::nullopt;
            }
            for (size_t matrix = 0; matrix < shape.count; ++matrix) {
                result.values()[shape.offset(matrix, row, column)] =
                    tensor.values()[shape.offset(matrix, from_row, from_column)];
            }
        }
    }
    return result;
}

ErrorMap map_errors(const Shape& shape, const std::vector<bool>& is_wrong) {
    const size_t columns = Matrices(shape).columns;
    const size_t rows = is_wrong.size() / columns;
    ErrorMap map{.cell_rows = std::bit_ceil((rows + kMostMapLines - 1) / kMostMapLines),
                 .cell_columns = std::bit_ceil((columns + kMostMapColumns - 1) / kMostMapColumns),
                 .rows = rows};
    const size_t width = (columns + map.cell_columns - 1) / map.cell_columns;
    for (size_t row = 0; row < rows; ++row) {
        std::string& line = row % map.cell_rows == 0 ? map.lines.emplace_back(width, ' ') : map.lines.back();
        for (size_t column = 0; column < columns; ++column) {
            char& cell = line[column >> std::countr_zero(map.cell_columns)];
            const char mark = is_wrong[row * columns + column] ? '#' : '.';
            cell = cell == ' ' || cell == mark ? mark : '+';
        }
    }
    return map;
}

std::string to_text(const ErrorMap& map) {
    std::string text = fmt::format("  where (# wrong, + partly, . right; a mark is {} by {} values):\n", map.cell_rows,
                                   map.cell_columns);
    const size_t width = 2 * std::to_string(map.rows - 1).size() + 1;
    for (size_t first = 0, end = 0; first < map.lines.size(); first = end) {
        while (end < map.lines.size() && map.lines[end] == map.lines[first]) {
            ++end;
        }
        const size_t top = first * map.cell_rows;
        const size_t bottom = std::min(end * map.cell_rows, map.rows) - 1;
        text +=
            fmt::format("  rows {:>{}}  {}\n", top == bottom ? std::to_string(top) : fmt::format("{}-{}", top, bottom),
                        width, map.lines[first]);
    }
    return text;
}

std::vector<size_t> operands_of(const Job& job, const Buffer& output) {
    std::vector<size_t> operands = loaded_tensors(job, output);
    operands.resize(std::min(operands.size(), kMostOperands));
    return operands;
}

std::optional<Reduction> recognise_reduction(const Job& job, const Buffer& output, const Tensor& file) {
    const Tensor expected = as_output_holds(file, number_format_of(*output.codec));
    const std::vector<size_t> operands = operands_of(job, output);
    for (const size_t input : operands) {
        Reduction reduction = reduction_of(job, input, output);
        if (find_layout(job, output, expected, reduction)) {
            return reduction;
        }
        for (const size_t mask : operands) {
            if (mask != input && job.buffers[mask].shape == job.buffers[input].shape) {
                reduction.mask.emplace(stored_values(job.buffers[mask]), reduction.data.shape());
                if (find_layout(job, output, expected, reduction)) {
                    return reduction;
                }
            }
        }
    }
    return std::nullopt;
}

}  // namespace tilesim
