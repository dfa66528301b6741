#pragma once

#include "sim/toolchain/compiler.h"

namespace tilesim {

// The host cannot read an instruction RAM, but it can read the image in L1 that this was filled from. Any address that
// is not in such code stays as it is.
inline uint32_t image_address(const Programs& programs, uint32_t address) {
    if (const auto& program = programs[static_cast<size_t>(Core::Ncrisc)]) {
        for (const ElfFile::Chunk& chunk : program->chunks()) {
            if (chunk.is_code && address - chunk.run_address < chunk.bytes.size()) {
                return address - chunk.run_address + chunk.load_address;
            }
        }
    }
    return address;
}

}  // namespace tilesim
