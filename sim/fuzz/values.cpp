#include "sim/fuzz/values.h"

#include <algorithm>

namespace tilesim::fuzz {

Values::Values(Random& random)
    : random_(random),
      special_one_in_(random.pick({2, 8, 64, 1024})),
      centre_(random.pick({127, 127, 127, 127, 134, 150, 112, 142, 2, 64, 191, 253})),
      spread_(random.pick({1, 2, 4, 12, 128})) {}

uint32_t Values::exponent(unsigned bits) {
    const uint32_t top = (1U << bits) - 1;
    if (random_.one_in(special_one_in_)) {
        return random_.pick({0, 0, 0, 1, top / 2, top - 1, top, top});
    }
    const uint32_t shifted = (centre_ >> (8 - bits)) + random_.below(2 * spread_ + 1);
    return std::clamp(shifted, spread_ + 1, spread_ + top - 1) - spread_;
}

uint32_t Values::mantissa(unsigned bits) {
    const uint32_t all = (1U << bits) - 1;
    const uint32_t any = random_.bits(bits);
    if (!random_.one_in(3)) {
        return any;
    }
    const uint32_t bit = 1U << random_.below(bits);
    return random_.pick({0, 0, 1, all, bit, all & -bit, (any & -bit) | bit, any | (bit - 1)});
}

uint32_t Values::floating(unsigned exponent_bits, unsigned mantissa_bits) {
    uint32_t value = random_.bits(1) << exponent_bits;
    value |= exponent(exponent_bits);
    return value << mantissa_bits | mantissa(mantissa_bits);
}

uint32_t Values::datum(DataFormat format) {
    switch (format) {
        case DataFormat::Float32:
        case DataFormat::Tf32: return float32();
        case DataFormat::Float16_b: return bfloat16();
        case DataFormat::Float16: return float16();
        case DataFormat::Lf8: return floating(5, 2);
        case DataFormat::Int32: {
            const uint32_t sign = random_.bits(1) << 31;
            const uint32_t magnitude = mantissa(31);
            return sign | magnitude >> random_.pick({0, 0, 8, 20, 23, 26});
        }
        default: return mantissa(std::max(datum_bits(format), 8U));
    }
}

void Values::fill(DataFormat format, std::span<uint8_t> bytes, bool (*shunned)(uint32_t)) {
    const unsigned size = std::max(datum_bits(format) / 8, 1U);
    for (size_t at = 0; at + size <= bytes.size(); at += size) {
        const uint32_t drawn = datum(format);
        const uint32_t value = shunned != nullptr && shunned(drawn) ? 0 : drawn;
        for (unsigned byte = 0; byte < size; ++byte) {
            bytes[at + byte] = value >> 8 * byte;
        }
    }
}

bool has_shared_exponents(DataFormat format) {
    return datum_bits(format) < 8 || format == DataFormat::Bfp8 || format == DataFormat::Bfp8_b;
}

}  // namespace tilesim::fuzz
