#pragma once

#include <cstddef>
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

// Float32 values in row-major order. Copies share their values.
class Tensor {
public:
    explicit Tensor(Shape shape);  // all zeros

    const Shape& shape() const { return shape_; }
    std::span<float> values() { return {values_.get(), size_}; }
    std::span<const float> values() const { return {values_.get(), size_}; }

private:
    Shape shape_;
    size_t size_;
    std::shared_ptr<float> values_;
};

Tensor tensor_of_bytes(std::string_view bytes);  // one value for each byte

}  // namespace tilesim
