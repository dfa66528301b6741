#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "models/spec/basics.h"

namespace tilesim {

// A core's control and status registers.
class Csrs {
public:
    // What the two counters have counted so far.
    struct Counts {
        Cycle cycles;
        uint64_t instructions;
    };

    Csrs();

    void raise_float_flags(uint32_t flags) { plain_[kFloatStatus] |= flags; }
    uint32_t configuration() const { return plain_.at(kConfiguration); }

    // Empty for a CSR that is not modelled.
    std::optional<uint32_t> read(uint32_t number, Counts counts) const;
    void write(uint32_t number, uint32_t value, Counts counts);

private:
    friend class TileState;

    static constexpr uint32_t kFloatStatus = 0x003;
    static constexpr uint32_t kConfiguration = 0x7c0;

    std::map<uint32_t, uint32_t> plain_;
    Counts written_offsets_{};
};

}  // namespace tilesim
