#include <fmt/format.h>

#include "sim/job/input_error.h"
#include "sim/toolchain/recipe.h"
#include "sim/toolchain/subprocess.h"
#include "sim/toolchain/targets.h"

namespace tilesim {

namespace {

std::string job_header(const Compute& compute, const std::vector<Buffer>& buffers) {
    std::string rows;
    for (const Buffer& buffer : buffers) {
        rows += fmt::format(" BUFFER({}, {}, {})", buffer.cb, buffer.codec->name, buffer.unpack_to_dest);
    }
    return fmt::format(
        "#define TILESIM_MATH_FIDELITY {}\n"
        "#define TILESIM_FP32_DEST_ACC_EN {}\n"
        "#define TILESIM_DST_FULL_SYNC_EN {}\n"
        "#define TILESIM_BUFFERS(BUFFER){}\n"
        "#define KERNEL_COMPILE_TIME_ARGS {}\n",
        compute.math_fidelity, compute.fp32_dest_acc_en, compute.dst_full_sync_en, rows,
        fmt::join(compute.compile_args, ", "));
}

}  // namespace

void add_defines(const KernelSource& kernel, Words& arguments) {
    for (const auto& [name, value] : kernel.defines) {
        arguments.push_back(fmt::format("-D{}={}", name, value));
    }
}

std::string role_of(Core core) { return std::array{"UNPACK", "MATH", "PACK"}.at(thread_of(core)); }

Recipe own_recipe(Core core, const Compute& compute, const std::vector<Buffer>& buffers, const Toolchain& toolchain) {
    const std::filesystem::path& root = toolchain.root;
    Recipe recipe{core, toolchain.arch, find_program(toolchain.compiler), root / "firmware", root / "firmware"};
    if (recipe.compiler.empty()) {
        throw InputError(
            fmt::format("cannot find the compiler {}; install gcc-riscv64-unknown-elf and picolibc-riscv64-unknown-elf",
                        toolchain.compiler));
    }
    recipe.arguments = {fmt::format("-march={}", kCompileTargets[toolchain.arch].extensions)};
    if (core == Core::Brisc || core == Core::Ncrisc) {
        recipe.unit = recipe.source = root / "firmware" / fmt::format("{}.cpp", name_of(core));
        recipe.library_folders = {root, toolchain.generated};
        return recipe;
    }
    for (const Buffer& buffer : buffers) {
        if (buffer.codec->tile != TileShape{} && !compute.defines.contains("LLK_OWN_TILE_SHAPES")) {
            throw InputError(buffer.origin +
                             R"(: the bundled compute API takes every tile for 32x32. Use "vendor", or define )"
                             "LLK_OWN_TILE_SHAPES if the kernel programs the units for this shape itself");
        }
    }
    recipe.unit = recipe.source = compute.source;
    recipe.arguments.insert(recipe.arguments.end(),
                            {"-DTRISC_" + role_of(core), "-include", root / "firmware/trisc.h"});
    add_defines(compute, recipe.arguments);
    recipe.user_folders = compute.include_dirs;
    recipe.generated = {{"tilesim_job.h", job_header(compute, buffers)}};
    recipe.library_folders = {root / "llk", root / "llk/std", root, toolchain.generated};
    return recipe;
}

}  // namespace tilesim
