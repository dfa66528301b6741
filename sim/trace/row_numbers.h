#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "models/spec/basics.h"
#include "sim/trace/text_cache.h"

namespace tilesim {

// The shortest decimal text of register values, kept because it is dear to work out.
class NumberTexts {
public:
    struct alignas(16) Text {
        std::array<char, 15> letters{};
        uint8_t size = 0;
    };

    const Text& of(uint16_t high);
    const Text& of(uint16_t high, uint16_t low);

private:
    std::vector<Text> narrow_ = std::vector<Text>(1U << 16);
    TextCache<Text, 14> wide_;
};

// The piece of text that has a row's values, with commas between them.
struct RowNumbers {
    static constexpr size_t kMostBytes = sizeof(NumberTexts::Text) * kColumns;

    char* write(char* next) const;

    NumberTexts& texts;
    const Row& high;
    const Row& low;
};

}  // namespace tilesim
