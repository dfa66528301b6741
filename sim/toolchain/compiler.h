#pragma once

#include <array>
#include <filesystem>
#include <memory>

#include "sim/job/job.h"
#include "sim/toolchain/elf_file.h"

namespace tilesim {

using Programs = std::array<std::shared_ptr<const ElfFile>, kCoreCount>;  // by core

struct Product {
    std::shared_ptr<const ElfFile> program;  // null if the build failed
    std::string diagnostics;
};

struct Toolchain {
    using Builds = std::map<std::string, Product>;  // by cache key

    // TILESIM_CXX or Debian's cross compiler, and the firmware and headers that tilesim was built with.
    static Toolchain from_environment();

    Toolchain targeting(Arch chip) const {
        Toolchain copy = *this;
        copy.arch = chip;
        return copy;
    }

    std::string compiler;
    std::filesystem::path root;       // holds firmware/ and llk/
    std::filesystem::path generated;  // holds the generated RISC-V headers
    std::filesystem::path cache;
    Arch arch = Arch::Blackhole;  // what to build for

    // If set, recent builds, failed ones too, are used again with no look at the headers that they include.
    std::shared_ptr<Builds> remembered;
};

// Builds the five programs as firmware/README.md describes, in parallel, or takes them from the cache with no
// process started. A kernel that does not compile is an InputError with the compiler's message.
Programs compile(const Compute& compute, const std::vector<Buffer>& buffers, const Toolchain& toolchain);

// False for firmware, llk/ (or a user's changed copy of one of its headers), generated, system and vendor headers.
bool is_kernel_file(const std::filesystem::path& file, const Compute& compute, const Toolchain& toolchain);

}  // namespace tilesim
