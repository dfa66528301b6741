#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "sim/toolchain/compiler.h"

namespace tilesim {

using Words = std::vector<std::string>;

// Everything that decides one program's bytes, apart from the files that it includes.
struct Recipe {
    Core core;
    Arch arch;
    std::filesystem::path compiler;
    std::filesystem::path flags;   // the folder with compile.flags and link.flags
    std::filesystem::path memory;  // the folder with memory.ld
    std::filesystem::path unit;    // what the compiler is given
    std::filesystem::path source;  // what the user wrote, which `unit` is or includes
    Words target;                  // for both compiling and linking
    Words arguments;
    std::vector<std::filesystem::path> user_folders;
    std::map<std::string, std::string> generated;  // by file name; searched after the user's folders
    std::vector<std::filesystem::path> library_folders;
    bool watches_libraries = true;  // for new files that would hide a header; a vendor's tree has too many places
};

// Our data movers, or a compute kernel built on llk/.
Recipe own_recipe(Core core, const Compute& compute, const std::vector<Buffer>& buffers, const Toolchain& toolchain);

// The same for a job that names a tt-metal tree.
Recipe vendor_recipe(Core core, const Compute& compute, const std::vector<Buffer>& buffers, const Toolchain& toolchain);

void add_defines(const KernelSource& kernel, Words& arguments);

// "UNPACK", "MATH" or "PACK", for a TRISC.
std::string role_of(Core core);

}  // namespace tilesim
