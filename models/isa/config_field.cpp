#include "models/isa/config_field.h"

namespace tilesim {

std::span<const NamedField> config_fields() {
    static constexpr NamedField kFields[] = {
#include "isa/fields.inc"
    };
    return kFields;
}

}  // namespace tilesim
