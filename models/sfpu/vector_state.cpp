#include "models/sfpu/vector_state.h"

#include <bit>

namespace tilesim::sfpu {

VectorState::VectorState() {
    lregs[8].fill(0x3f56594b);  // about 0.8373
    lregs[kOneRegister].fill(std::bit_cast<uint32_t>(1.0F));
    for (unsigned i = 0; i < kProgrammableDefaults.size(); ++i) {
        lregs[kFirstProgrammable + i].fill(kProgrammableDefaults[i]);
    }
    for (unsigned lane = 0; lane < kLanes; ++lane) {
        lregs[15][lane] = 2 * lane;
    }
    for (unsigned i = 0; i < lregs.size(); ++i) {
        visible[i] = &lregs[i];
    }
}

}  // namespace tilesim::sfpu
