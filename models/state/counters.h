#pragma once

#include <array>
#include <cstdint>

namespace tilesim {

// An address counter with a checkpoint to return to, which the documentation calls its carriage return.
struct Counter {
    explicit constexpr Counter(unsigned bits) : mask((1U << bits) - 1) {}

    void set(uint32_t to) { value = checkpoint = to & mask; }
    void add(uint32_t step) { value = (value + step) & mask; }
    void add_to_checkpoint(uint32_t step) { set(checkpoint + step); }

    uint32_t value = 0;
    uint32_t checkpoint = 0;
    uint32_t mask;
};

// The RWCs: where a thread's matrix and vector instructions are in the register files.
struct RowCounters {
    Counter src_a{6};
    Counter src_b{6};
    Counter dst{10};
    Counter stack{10};  // the vector unit's stack pointer into Dst
    uint32_t fidelity_phase = 0;
    uint32_t modifier_set = 0;  // where addr_mod has two bits, the third: 0 or 4
};

// One channel of the ADCs. Channel 0 addresses a unit's input and channel 1 its output.
struct AddressChannel {
    Counter x{18};
    Counter y{13};
    Counter z{8};
    Counter w{8};
};
using AddressCounters = std::array<AddressChannel, 2>;

// A thread's ADCs for unpacker 0, unpacker 1 and the packer, in that order.
using ThreadAddressCounters = std::array<AddressCounters, 3>;
constexpr unsigned kPackerCounters = 2;

}  // namespace tilesim
