// Configuration fields, as values.
#pragma once

#include <tensix_config.h>

#include "core/job.h"

#define TENSIX_FIELD(name) (::tilesim::llk::Field{name##_ADDR32, name##_SHAMT, name##_MASK})

namespace tilesim::llk {

struct Field {
    uint32_t address;
    uint32_t shift;
    uint32_t mask;
};

// Stands for a field that the chip lacks. Writing it does nothing.
constexpr Field no_field{};

ALWI constexpr uint32_t place(Field field, uint32_t value) { return (value << field.shift) & field.mask; }

}  // namespace tilesim::llk
