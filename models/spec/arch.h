#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace tilesim {

// The key to every table that has a value for each chip. Logic never compares it: it asks for a trait.
enum class Arch : uint16_t { Blackhole, Wormhole };
inline constexpr std::array<Arch, 2> kArchs{Arch::Blackhole, Arch::Wormhole};

template <typename Value>
struct PerArch {
    Value blackhole;
    Value wormhole;

    constexpr const Value& operator[](Arch arch) const { return arch == Arch::Blackhole ? blackhole : wormhole; }
};

constexpr std::string_view name_of(Arch arch) { return PerArch<std::string_view>{"blackhole", "wormhole"}[arch]; }
// For prose.
constexpr std::string_view title_of(Arch arch) { return PerArch<std::string_view>{"Blackhole", "Wormhole"}[arch]; }

}  // namespace tilesim
