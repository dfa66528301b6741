#pragma once

#include <string>

#include "sim/toolchain/compiler.h"

namespace tilesim {

// What GDB is told about the target and its programs.

std::string target_description();

// Copies the cores' ELF files into `folder`, and returns the list that has GDB take them for shared libraries. So it
// loads their symbols by itself, again for each kernel of a job, and looks first in the file of the selected frame.
std::string write_libraries(const Programs& programs, const std::filesystem::path& folder);

std::string gdb_script(uint16_t port);

}  // namespace tilesim
