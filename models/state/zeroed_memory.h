#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace tilesim {

// Memory that starts as zeros and costs the host nothing until it is touched.
class ZeroedMemory {
public:
    // A sparse one keeps small pages however large it is.
    explicit ZeroedMemory(size_t size, bool is_sparse = false);
    ZeroedMemory(const ZeroedMemory&) = delete;
    ZeroedMemory& operator=(const ZeroedMemory&) = delete;
    ~ZeroedMemory();

    uint8_t* data() const { return bytes_.data(); }
    size_t size() const { return bytes_.size(); }
    bool holds(uint64_t address, uint64_t bytes) const { return address <= size() && bytes <= size() - address; }

private:
    std::span<uint8_t> bytes_;
};

}  // namespace tilesim
