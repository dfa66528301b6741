#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "sim/job/tensor.h"

namespace tilesim {

namespace reference {
struct NumberFormat;
}
struct Reduction;

// A value passes if any one of the allowances covers it.
struct Tolerance {
    double absolute = 0;  // |actual - expected| <= absolute + relative * |expected|
    double relative = 0;
    double ulps = 0;  // of `format`, at the expected value
    const reference::NumberFormat* format = nullptr;
    std::shared_ptr<const Reduction> bound;  // allows its reordering and rounding

    std::optional<double> correlation;  // Pearson's, which the whole tensor must reach
    bool checks_each_value = true;      // false if the correlation is all that counts
};

struct WrongValue {
    Shape index;
    double actual;
    double expected;
    std::optional<std::pair<double, double>> allowed;  // by the bound
};

// Where the wrong values are. The tensor's matrices lie one below the other.
struct ErrorMap {
    size_t cell_rows = 1;
    size_t cell_columns = 1;
    size_t rows = 0;
    std::vector<std::string> lines;  // '#' for a cell that is all wrong, '+' for partly, '.' for none
};

std::string to_text(const ErrorMap& map);  // indented lines, with equal neighbours merged

struct Diagnosis {
    enum class Verdict : uint8_t { Rounding, AllZeros, Transposed, Swapped, Padding, Unexplained };

    Verdict verdict = Verdict::Unexplained;
    std::string message;
    std::vector<std::string> orders;  // those that give the output bit for bit
    ErrorMap map;
};

std::string_view name_of(Diagnosis::Verdict verdict);

struct Comparison {
    size_t total = 0;
    size_t wrong = 0;
    double largest_error = 0;
    bool all_zeros = false;  // of the actual values
    std::vector<WrongValue> first_wrong;
    std::vector<bool> is_wrong;          // empty if none is
    std::optional<double> correlation;   // if the tolerance asks for one
    std::optional<Diagnosis> diagnosis;  // added by run(), for a mismatch in a job that finished
};

// The tensors hold equally many values, of one type. NaN matches NaN, and -0 matches 0.
Comparison compare(const Tensor& actual, const Tensor& expected, const Tolerance& tolerance);

}  // namespace tilesim
