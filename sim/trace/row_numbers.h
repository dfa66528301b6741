#pragma once

#include <array>
#include <cstdint>

#include "models/spec/basics.h"
#include "models/state/zeroed_memory.h"

namespace tilesim {

// The shortest decimal text of the values that fit a Src register, kept because it is dear to work out.
class NumberTexts {
public:
    struct Text {
        std::array<char, 15> letters;
        uint8_t size;
    };
    static constexpr unsigned kDroppedBits = 13;  // of the low half

    Text* table() { return reinterpret_cast<Text*>(texts_.data()); }

private:
    ZeroedMemory texts_{sizeof(Text) << (32 - kDroppedBits)};
};

// The piece of text that has a row's values as std::to_chars writes them, with commas between them.
struct RowNumbers {
    static constexpr size_t kMostBytes = sizeof(NumberTexts::Text) * (kColumns + 1);

    char* write(char* next) const;

    NumberTexts& texts;
    const Row& high;
    const Row& low;
};

}  // namespace tilesim
