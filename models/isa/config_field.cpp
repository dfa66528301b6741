#include "models/isa/config_field.h"

namespace tilesim {
namespace {

#include "isa/fields.inc"

}  // namespace

std::span<const NamedField> config_fields(Arch arch) {
    return PerArch<std::span<const NamedField>>{kBlackholeFields, kWormholeFields}[arch];
}

}  // namespace tilesim
