#pragma once

#include <span>

#include "models/spec/data_format.h"
#include "models/spec/datum_bits.h"
#include "sim/fuzz/random.h"

namespace tilesim::fuzz {

// Draws numbers of one temper: close together so that sums round and cancel, near an end of the range, or mostly
// special (zeros, subnormals, infinities, NaNs, ties).
class Values {
public:
    explicit Values(Random& random);

    uint32_t float32() { return floating(8, 23); }
    uint32_t bfloat16() { return floating(8, 7); }
    uint32_t float16() { return floating(5, 10); }
    uint32_t exponent(unsigned bits);

    // Datums as they lie in L1, without shared exponents.
    void fill(DataFormat format, std::span<uint8_t> bytes, bool (*shunned)(uint32_t) = nullptr);

private:
    uint32_t mantissa(unsigned bits);
    uint32_t floating(unsigned exponent_bits, unsigned mantissa_bits);
    uint32_t datum(DataFormat format);

    Random& random_;
    uint32_t special_one_in_;
    uint32_t centre_;  // of the exponents, out of 256
    uint32_t spread_;
};

bool has_shared_exponents(DataFormat format);

}  // namespace tilesim::fuzz
