#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "models/spec/arch.h"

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

// The place of a field that a chip lacks. It reads as 0, and no configuration word has its number.
constexpr FieldPlace kAbsentField{255, 0, 0};

// Where a field is on each chip. The fields themselves are in "isa/fields.h".
template <bool PerThread>
struct ChipField {
    PerArch<FieldPlace> places;

    // For a place that is known for the chip at hand, or is the same on all.
    static constexpr ChipField at(FieldPlace place) { return {{place, place}}; }

    constexpr FieldPlace on(Arch arch) const { return places[arch]; }
    constexpr bool exists_on(Arch arch) const { return on(arch).width != 0; }

    // Other bits, counting words from this field's.
    constexpr ChipField part(FieldPlace bits) const {
        return moved([bits](FieldPlace from) {
                   return FieldPlace{from.word, bits.shift, bits.width};
               })
            .further(bits.word);
    }
    // The same bits of a later word.
    constexpr ChipField further(unsigned words) const {
        return moved([words](FieldPlace from) {
            return FieldPlace{static_cast<uint8_t>(from.word + words), from.shift, from.width};
        });
    }

    template <typename Move>
    constexpr ChipField moved(Move move) const {
        const auto unless_absent = [&](FieldPlace place) { return place.width != 0 ? move(place) : place; };
        return {{unless_absent(places.blackhole), unless_absent(places.wormhole)}};
    }

    // Calls `use` with the place. Each chip gets its own code, in which the place of a named field is constant.
    template <typename Use>
    [[gnu::always_inline]] constexpr auto visit(Arch arch, Use use) const {
        return arch == Arch::Blackhole ? use(places.blackhole) : use(places.wormhole);
    }
};

// A field of the configuration that all threads share.
using ConfigField = ChipField<false>;
// A field of the configuration that each thread has to itself.
using ThreadField = ChipField<true>;

struct NamedField {
    std::string_view name;
    bool per_thread;
    FieldPlace place;
};

std::span<const NamedField> config_fields(Arch arch);

}  // namespace tilesim
