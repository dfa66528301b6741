#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace tilesim {

struct FieldPlace {
    uint8_t word;
    uint8_t shift;
    uint8_t width;

    constexpr uint32_t mask() const { return static_cast<uint32_t>((uint64_t{1} << width) - 1) << shift; }
    constexpr uint32_t extract(uint32_t bits) const { return (bits & mask()) >> shift; }
    constexpr uint32_t insert(uint32_t bits, uint32_t value) const {
        return (bits & ~mask()) | ((value << shift) & mask());
    }
};

// A field of the configuration that all threads share. The fields themselves are in "isa/fields.h".
struct ConfigField : FieldPlace {};
// A field of the configuration that each thread has to itself.
struct ThreadField : FieldPlace {};

struct NamedField {
    std::string_view name;
    bool per_thread;
    FieldPlace place;
};

std::span<const NamedField> config_fields();

}  // namespace tilesim
