#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tilesim {

using Shape = std::vector<size_t>;

constexpr size_t kMaxRank = 32;
constexpr size_t kMaxElements = size_t{1} << 30;

// Throws an InputError for a shape that is empty or past the limits above.
size_t count_elements(const Shape& shape);

std::string to_text(const Shape& shape);  // such as "[32, 64]"
Shape index_of(size_t element, const Shape& shape);

// What a tensor holds. Each value has a cell of 32 bits: a float, or the bits of an integer in two's complement.
struct Element {
    bool is_integer() const { return highest <= UINT32_MAX; }
    bool holds(double value) const {
        return !is_integer() ||
               (value >= lowest && value <= highest && value == static_cast<double>(static_cast<int64_t>(value)));
    }
    float cell_of(double value) const {
        return is_integer() ? std::bit_cast<float>(static_cast<uint32_t>(static_cast<int64_t>(value)))
                            : static_cast<float>(value);
    }
    double value_of(float cell) const {
        if (!is_integer()) {
            return cell;
        }
        return lowest < 0 ? static_cast<double>(std::bit_cast<int32_t>(cell)) : std::bit_cast<uint32_t>(cell);
    }
    std::string describe_range() const;

    std::string_view dtype;  // in a .npy file
    size_t bytes;
    double lowest;
    double highest;
};

constexpr Element kFloat32{"<f4", 4, -std::numeric_limits<double>::infinity(), std::numeric_limits<double>::infinity()};

// Values in row-major order. Copies share their values.
class Tensor {
public:
    explicit Tensor(Shape shape, Element element = kFloat32);  // all zeros
    Tensor(Shape shape, Element element, const float* cells);  // borrows them, and must not be written

    const Shape& shape() const { return shape_; }
    const Element& element() const { return element_; }
    double at(size_t index) const { return element_.value_of(values()[index]); }

    // The cells, which are the values themselves unless those are integers.
    std::span<float> values() { return {values_.get(), size_}; }
    std::span<const float> values() const { return {values_.get(), size_}; }

private:
    Shape shape_;
    Element element_;
    size_t size_;
    std::shared_ptr<float> values_;
};

// Gives a tensor's cells in order, one part at each call, and then an empty one. A part lasts until the next call.
using TensorParts = std::function<std::span<const float>()>;

Tensor tensor_of_bytes(std::string_view bytes);  // one value for each byte

}  // namespace tilesim
