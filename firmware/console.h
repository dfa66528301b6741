// How DPRINT and failed assertions reach the host. Each core writes records into a ring in L1, which the host drains
// while the kernel runs. The host does all formatting, so printing costs a kernel few cycles.
#pragma once

#include <stdint.h>  // NOLINT(modernize-deprecated-headers): the cross compiler has no C++ library

namespace tilesim::firmware {

// A record is a word that holds its kind, with the length of its payload in bytes above it, and then the payload,
// padded to whole words.
enum class Record : uint8_t {
    Place,      // begins a statement: the program counter and the wall clock
    Text,       // characters
    Signed,     // 64 bits
    Unsigned,   // 64 bits
    Float,      // 32 bits
    Scaled,     // an integer and a power of two, 32 bits each
    Width,      // 32 bits; this and the next three act as C++ manipulators do
    Precision,  // 32 bits
    Base,       // 32 bits
    Fixed,      // 32 bits, true or false
    Gather,     // until the next Format or Assertion, texts and values are gathered as its arguments
    Format,     // the first argument is a {fmt} string for the others
    Assertion,  // the same, for the message of a failed assertion
    Join,       // what lies between this and its Joined is one argument
    Joined,
};
constexpr uint32_t record_length_shift = 8;
constexpr uint32_t max_record_bytes = 256;

constexpr uint32_t console_words = 512;

struct ConsoleRing {
    uint32_t written;  // words so far, counted by the core
    uint32_t read;     // and by the host
    uint32_t words[console_words];
};

constexpr uint32_t console_address = 0x42000;  // of the five rings, in the order of the cores

constexpr uint32_t ring_address(uint32_t core) { return console_address + core * sizeof(ConsoleRing); }

}  // namespace tilesim::firmware
