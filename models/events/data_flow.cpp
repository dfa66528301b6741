#include "models/events/data_flow.h"

namespace tilesim {

size_t Region::bytes() const {
    switch (space) {
        case Space::SrcA:
        case Space::SrcB: return count / kColumns * sizeof(WideRow);
        case Space::Dst: return count * sizeof(uint16_t);
        case Space::Lreg:
        case Space::Gpr: return count * sizeof(uint32_t);
        default: return count;
    }
}

uint32_t Region::value(uint64_t index) const {
    const uint64_t at = index - first;
    const auto* halves = static_cast<const uint16_t*>(data);
    switch (space) {
        case Space::SrcA:
        case Space::SrcB: {
            const uint64_t high = at / kColumns * 2 * kColumns + at % kColumns;
            return uint32_t{halves[high]} << 16 | halves[high + kColumns];
        }
        case Space::Dst: return halves[at];
        case Space::Lreg:
        case Space::Gpr: return static_cast<const uint32_t*>(data)[at];
        default: return static_cast<const uint8_t*>(data)[at];
    }
}

std::string_view Setting::name() const {
    if (kind == Kind::Config || kind == Kind::ThreadConfig) {
        for (const NamedField& field : config_fields(arch)) {
            if (field.per_thread == (kind == Kind::ThreadConfig) && field.place.word == place.word &&
                field.place.mask() == place.mask()) {
                return field.name;
            }
        }
    }
    return label;
}

}  // namespace tilesim
