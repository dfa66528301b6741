#pragma once

#include <cstdint>
#include <initializer_list>

namespace tilesim::fuzz {

// SplitMix64. The standard distributions differ between libraries, and a seed must mean one program everywhere.
// For the same reason, no expression draws twice unless the language fixes its order, as in a braced list.
class Random {
public:
    explicit Random(uint64_t seed) : state_(seed) { state_ = next(); }

    uint32_t bits(unsigned count) { return next() >> (64 - count); }
    uint32_t below(uint32_t limit) { return uint64_t{bits(32)} * limit >> 32; }
    uint32_t between(uint32_t first, uint32_t last) { return first + below(last - first + 1); }
    bool one_in(uint32_t times) { return below(times) == 0; }
    uint32_t rarely(uint32_t times) { return one_in(times) ? 1 : 0; }

    uint32_t pick(std::initializer_list<uint32_t> choices) { return choices.begin()[below(choices.size())]; }

    template <typename Range>
    auto among(const Range& choices) {
        return std::data(choices)[below(std::size(choices))];
    }

private:
    uint64_t next() {
        uint64_t mixed = state_ += 0x9E3779B97F4A7C15;
        mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9;
        mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB;
        return mixed ^ mixed >> 31;
    }

    uint64_t state_;
};

}  // namespace tilesim::fuzz
