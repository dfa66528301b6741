#include "models/sfpu/estimates.h"

#include <bit>
#include <cmath>

namespace tilesim::sfpu {

const ExponentialTable& exponentials() {
    static const ExponentialTable table = [] {
        ExponentialTable entries{};
        for (uint32_t i = 0; i < entries.size(); ++i) {
            const double input = std::bit_cast<float>((kFirstExponentialInput + i) << 16);
            entries[i] = std::bit_cast<uint32_t>(static_cast<float>(std::exp(input))) >> 16;
        }
        return entries;
    }();
    return table;
}

}  // namespace tilesim::sfpu
