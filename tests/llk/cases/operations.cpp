#include "tests/llk/cases/operations.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

namespace tilesim::testing {

namespace {

using View = const TileView&;

double same(View a, View, size_t row, size_t column) { return a(row, column); }
double transposed(View a, View, size_t row, size_t column) { return a(column, row); }
double first_column(View a, View, size_t row, size_t) { return a(row, 0); }
double first_row(View a, View, size_t, size_t column) { return a(0, column); }
double first_value(View a, View, size_t, size_t) { return a(0, 0); }
double sum(View a, View b, size_t row, size_t column) { return a(row, column) + b(row, column); }
double difference(View a, View b, size_t row, size_t column) { return a(row, column) - b(row, column); }
double product(View a, View b, size_t row, size_t column) { return a(row, column) * b(row, column); }

using Formula = decltype(Operation::value);

// Setting up again at the end must not disturb the tiles that are still on their way.
Operation move(const std::string& name, const std::string& setup, const std::string& step, const Formula& value,
               Coverage coverage = Coverage::Main) {
    return {.name = name,
            .defines = {{"SETUP", setup}, {"STEP", step + "(a, in, slot)"}, {"FINISH", setup}},
            .value = value,
            .coverage = coverage,
            .can_unpack_to_dest = coverage != Coverage::OneSetting};
}

Operation broadcast(const std::string& type, const Formula& value) {
    return move("bcast_" + type, fmt::format("unary_bcast_init<BroadcastType::{}>(a, out)", type),
                fmt::format("unary_bcast<BroadcastType::{}>", type), value);
}

Operation elementwise(const std::string& name, const Formula& value, Coverage coverage, bool accumulate = false) {
    const bool multiplies = name == "mul";
    return {.name = accumulate ? name + "_accumulate" : name,
            .defines = {{"SETUP", fmt::format("binary_op_init_common(a, b, out); {}_tiles_init(a, b{})", name,
                                              accumulate ? ", true" : "")},
                        {"STEP", name + "_tiles(a, b, in, in, slot)"}},
            .value = value,
            .coverage = coverage,
            .arithmetic = multiplies ? Arithmetic::Multiplies : Arithmetic::Adds,
            .exact_integers = multiplies ? 7 : 30,
            .depth = accumulate || multiplies ? 2U : 1U,
            .terms = multiplies ? 1.0 : 2.0};
}

Operation matmul(bool transpose) {
    const auto value = [transpose](View a, View b, size_t row, size_t column) {
        double total = 0;
        for (size_t k = 0; k < kTileSide; ++k) {
            total += a(row, k) * (transpose ? b(column, k) : b(k, column));
        }
        return total;
    };
    return {.name = transpose ? "matmul_transposed" : "matmul",
            .defines = {{"SETUP", fmt::format("mm_init(a, b, out, {})", transpose)},
                        {"STEP", "matmul_tiles(a, b, in, in, slot)"}},
            .value = value,
            .coverage = transpose ? Coverage::Main : Coverage::All,
            .arithmetic = Arithmetic::Multiplies,
            .exact_integers = 2,
            .depth = 2,
            .terms = kTileSide};
}

// A result lies in column 0, row 0 or both, with zeros elsewhere. A scalar is scaled once for each direction.
Formula reduction(bool keeps_largest, bool along_rows, bool along_columns, double scaler) {
    return [=](View a, View, size_t row, size_t column) {
        if ((along_rows && column != 0) || (along_columns && row != 0)) {
            return 0.0;
        }
        double result = keeps_largest ? std::numeric_limits<double>::lowest() : 0;
        for (size_t y = row; y < (along_columns ? kTileSide : row + 1); ++y) {
            for (size_t x = column; x < (along_rows ? kTileSide : column + 1); ++x) {
                result = keeps_largest ? std::max(result, a(y, x)) : result + a(y, x);
            }
        }
        return result * (along_rows ? scaler : 1) * (along_columns ? scaler : 1);
    };
}

Operation reduce(const std::string& pool, const std::string& dim, bool full_fp32, Coverage coverage) {
    const std::string choice = fmt::format("<PoolType::{}, ReduceDim::REDUCE_{}, {}>", pool, dim, full_fp32);
    const bool is_max = pool == "MAX";
    const float scaler = pool == "AVG" ? 1.0F / kTileSide : 1.0F;
    const double terms = kTileSide * scaler;
    return {.name = fmt::format("reduce_{}_{}{}", pool, dim, full_fp32 ? "_fp32" : ""),
            .defines = {{"SETUP", "compute_kernel_hw_startup(a, b, out); reduce_init" + choice + "(a, b, out)"},
                        {"STEP", "reduce_tile" + choice + "(a, b, in, in, slot)"},
                        {"FINISH", fmt::format("reduce_uninit<{}>(a)", full_fp32)}},
            .value = reduction(is_max, dim != "COL", dim != "ROW", scaler),
            .coverage = coverage,
            .arithmetic = is_max ? Arithmetic::Selects : Arithmetic::Multiplies,
            .exact_integers = is_max ? 120 : 1,
            .depth = 2,
            .terms = dim == "SCALAR" ? terms * terms : terms,
            .scaler = scaler,
            .narrows_to_scaler = dim == "SCALAR" || (dim == "ROW" && !full_fp32),
            .keeps_32_bits = full_fp32,
            .folds_in_wide_dst = dim != "SCALAR" || is_max};  // see scalar_sum_test.cpp
}

Operation variant(Operation operation, const std::string& suffix, const std::map<std::string, std::string>& defines) {
    operation.name += "_" + suffix;
    for (const auto& [name, value] : defines) {
        operation.defines[name] = value;
    }
    return operation;
}

Operation fixed(Operation row_reduce) {
    row_reduce.narrows_to_scaler = row_reduce.keeps_32_bits = false;
    return variant(row_reduce, "fixed", {{"LLK_FIXED_ROW_REDUCE", "1"}});
}

// Other ways to set an operation up. `spare` has a format that no other buffer has.
void add_setups(std::vector<Operation>& all) {
    const Operation add = elementwise("add", sum, Coverage::OneSetting);
    const std::map<std::string, std::string> reconfigurations{
        {"reconfig_new", "reconfig_data_format(a, b); pack_reconfig_data_format(out)"},
        {"reconfig_old_new", "reconfig_data_format(spare, a, spare, b); pack_reconfig_data_format(spare, out)"},
        {"reconfig_each",
         "reconfig_data_format_srca(a); reconfig_data_format_srcb(spare, b); pack_reconfig_data_format(out); "
         "reconfig_data_format_srca(spare, spare); pack_reconfig_data_format(spare, spare)"}};
    for (const auto& [name, calls] : reconfigurations) {
        const std::string setup = "compute_kernel_hw_startup(spare, spare); " + calls + "; add_tiles_init(a, b)";
        all.push_back(variant(add, name, {{"SETUP", setup}}));
    }
    all.push_back(variant(add, "packed_backwards", {{"PACK_BACKWARDS", "1"}}));
    all.push_back(variant(reduce("SUM", "COL", false, Coverage::OneSetting), "by_defines",
                          {{"REDUCE_OP", "PoolType::SUM"},
                           {"REDUCE_DIM", "ReduceDim::REDUCE_COL"},
                           {"SETUP", "compute_kernel_hw_startup(a, b, out); reduce_init(a, b, out)"},
                           {"STEP", "reduce_tile(a, b, in, in, slot)"}}));
    all.push_back(move("copy_after_reduce",
                       "compute_kernel_hw_startup(a, b, out); reduce_init<MAX, REDUCE_ROW>(a, b, out); "
                       "reduce_uninit(); copy_tile_init(a)",
                       "copy_tile", same, Coverage::OneSetting));
}

}  // namespace

std::vector<Operation> operations() {
    std::vector<Operation> all{
        move("copy", "compute_kernel_hw_startup(a, out); copy_tile_init(a)", "copy_tile", same, Coverage::All),
        move("transpose", "transpose_wh_init(a, out)", "transpose_wh_tile", transposed),
        broadcast("NONE", same),
        broadcast("COL", first_column),
        broadcast("ROW", first_row),
        broadcast("SCALAR", first_value),
        elementwise("add", sum, Coverage::All),
        elementwise("sub", difference, Coverage::Main),
        elementwise("mul", product, Coverage::All),
        elementwise("add", sum, Coverage::OneSetting, true),
        elementwise("sub", difference, Coverage::OneSetting, true),
        matmul(false),
        matmul(true)};
    for (const std::string pool : {"SUM", "AVG", "MAX"}) {
        // An average issues the same instructions as a sum.
        const Coverage usual = pool == "AVG" ? Coverage::OneSetting : Coverage::Main;
        for (const std::string dim : {"ROW", "COL", "SCALAR"}) {
            all.push_back(reduce(pool, dim, false, usual));
            all.push_back(reduce(pool, dim, true, dim == "ROW" ? Coverage::FullFp32Rows : Coverage::FullFp32));
        }
        all.push_back(fixed(reduce(pool, "ROW", false, pool == "AVG" ? usual : Coverage::All)));
        all.push_back(fixed(reduce(pool, "ROW", true, Coverage::FullFp32)));
    }
    add_setups(all);
    return all;
}

}  // namespace tilesim::testing
