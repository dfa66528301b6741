#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace tilesim {

// Memory that starts as zeros and costs the host nothing until it is touched.
class ZeroedMemory {
public:
    explicit ZeroedMemory(size_t size);
    ZeroedMemory(const ZeroedMemory&) = delete;
    ZeroedMemory& operator=(const ZeroedMemory&) = delete;
    ~ZeroedMemory();

    uint8_t* data() const { return bytes_.data(); }
    size_t size() const { return bytes_.size(); }
    bool holds(uint64_t address, uint64_t bytes) const { return address <= size() && bytes <= size() - address; }
    void clear();

private:
    std::span<uint8_t> bytes_;
};

}  // namespace tilesim
