#include "sim/job/tensor.h"

#include <fmt/format.h>
#include <sys/mman.h>

#include <algorithm>

#include "sim/job/input_error.h"

namespace tilesim {

size_t count_elements(const Shape& shape) {
    if (shape.size() > kMaxRank) {
        throw InputError(fmt::format("the shape has {} axes, and the limit is {}", shape.size(), kMaxRank));
    }
    size_t count = 1;
    for (const size_t extent : shape) {
        if (extent == 0) {
            throw InputError(fmt::format("the shape {} holds no values", to_text(shape)));
        }
        if (extent > kMaxElements / count) {
            throw InputError(fmt::format("the shape {} is past the limit of {} values (4 GiB of float32)",
                                         to_text(shape), kMaxElements));
        }
        count *= extent;
    }
    return count;
}

std::string to_text(const Shape& shape) { return fmt::format("[{}]", fmt::join(shape, ", ")); }

Shape index_of(size_t element, const Shape& shape) {
    Shape index(shape.size());
    for (size_t axis = shape.size(); axis-- > 0; element /= shape[axis]) {
        index[axis] = element % shape[axis];
    }
    return index;
}

std::string Element::describe_range() const { return fmt::format("whole numbers from {} to {}", lowest, highest); }

Tensor::Tensor(Shape shape, Element element)
    : shape_(std::move(shape)), element_(element), size_(count_elements(shape_)) {
    const size_t bytes = size_ * sizeof(float);
    void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) {
        throw InputError(fmt::format("the shape {} needs {} MiB of memory, which is past this process's limit",
                                     to_text(shape_), ((bytes - 1) >> 20) + 1));
    }
    madvise(memory, bytes, MADV_HUGEPAGE);  // with small pages, a tile's page fault costs more than converting it
    values_ = {static_cast<float*>(memory), [bytes](float* values) { munmap(values, bytes); }};
}

Tensor::Tensor(Shape shape, Element element, const float* cells)
    : shape_(std::move(shape)),
      element_(element),
      size_(count_elements(shape_)),
      values_(const_cast<float*>(cells), [](float*) {}) {}

Tensor tensor_of_bytes(std::string_view bytes) {
    Tensor tensor(Shape{bytes.size()});
    std::ranges::transform(bytes, tensor.values().begin(), [](uint8_t byte) { return byte; });
    return tensor;
}

}  // namespace tilesim
