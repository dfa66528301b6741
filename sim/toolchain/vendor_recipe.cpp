#include <fmt/format.h>

#include <bit>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/erase.hpp>

#include "sim/job/files.h"
#include "sim/job/input_error.h"
#include "sim/toolchain/descriptors.h"
#include "sim/toolchain/recipe.h"
#include "sim/toolchain/targets.h"

namespace tilesim {

namespace fs = std::filesystem;

namespace {

// Under tt_metal/, over all releases, with the chip's two names. Those that a tree lacks are left out.
constexpr std::array kHeaderFolders{
    "..",
    "../ttnn",
    "../ttnn/cpp",
    "../cpp",
    ".",
    "include",
    "api",
    "api/tt-metalium",
    "hostdevcommon/api",
    "hw/inc",
    "hw/inc/debug",
    "hw/inc/{0}",
    "hw/inc/{0}/{1}_defines",
    "hw/inc/{0}/noc",
    "hw/inc/internal/tt-1xx",
    "hw/inc/internal/tt-1xx/{0}",
    "hw/inc/internal/tt-1xx/{0}/{1}_defines",
    "hw/inc/internal/tt-1xx/{0}/noc",
    "hw/ckernels/{1}/metal/common",
    "hw/ckernels/{1}/metal/llk_io",
    "hw/ckernels/{1}/metal/llk_api",
    "hw/ckernels/{1}/metal/llk_api/llk_sfpu",
    "third_party/tt_llk/common",
    "third_party/tt_llk/tt_llk_{1}/common/inc",
    "third_party/tt_llk/tt_llk_{1}/llk_lib",
    "tt-llk/common",
    "tt-llk/tools/include",
    "tt-llk/tt_llk_{1}/common/inc",
    "tt-llk/tt_llk_{1}/llk_lib",
};

// Older releases include the descriptors under these names.
constexpr std::array kDescriptorParts{"unpack_data_format", "pack_data_format", "unpack_tile_dims", "pack_tile_dims",
                                      "dst_accum_mode",     "dst_sync_mode",    "math_approx_mode", "math_fidelity"};

bool has_first_layout(const Vendor& vendor) { return !fs::exists(vendor.tree / "tt_metal/hw/inc/api"); }

// SFPI 7 renamed the compiler, and made its Tensix extension a choice.
bool is_sfpi_6(const Vendor& vendor) { return vendor.compiler.filename().string().starts_with("riscv32-"); }

bool prints_to_a_stream(const Vendor& vendor) {
    return has_first_layout(vendor) ||
           read_file(vendor.tree / "tt_metal/hw/inc/api/debug/dprint.h").find("#define DPRINT(") == std::string::npos;
}

std::string compute_settings(const Compute& compute, const Vendor& vendor) {
    const char phases = compute.math_fidelity == "LoFi" ? '0' : compute.math_fidelity.back();
    const char* fidelity_type = has_first_layout(vendor) ? "int32_t" : "ckernel::MathFidelity";
    return fmt::format(
        "{0}constexpr {1} MATH_FIDELITY = static_cast<{1}>({2});\n"
        "constexpr bool APPROX = {3};\n"
        "constexpr bool DST_ACCUM_MODE = {4};\n"
        "#define DST_SYNC_MODE DstSync::{5}\n",
        has_first_layout(vendor) ? "" : "#include \"llk_defs.h\"\n", fidelity_type, phases, compute.math_approx_mode,
        compute.fp32_dest_acc_en, compute.dst_full_sync_en ? "SyncFull" : "SyncHalf");
}

std::string inclusion_of(const KernelSource& kernel) {
    return fmt::format("#include \"{}\"\n", kernel.source.string());
}

// Every math thread of a newer release includes these two headers, which SFPI 6 cannot parse. Kernels that do not use
// them build with copies of the files that include them, with those lines blanked.
void leave_out_sfpi_7_headers(Recipe& recipe) {
    for (const fs::path& folder : recipe.library_folders) {
        for (const char* name : {"cmath_common.h", "ckernel_sfpu.h"}) {
            if (fs::exists(folder / name)) {
                std::string text =
                    fmt::format("#line 1 \"{}\"\n{}", (folder / name).string(), read_file(folder / name));
                for (const char* header : {"fill", "rounding_ops"}) {
                    boost::erase_all(text, fmt::format("#include \"sfpu/ckernel_sfpu_{}.h\"", header));
                }
                recipe.generated[name] = text;
            }
        }
    }
}

Recipe common_recipe(Core core, const KernelSource& kernel, const Vendor& vendor, const Toolchain& toolchain) {
    const fs::path glue = toolchain.root / "firmware/vendor";
    const CompileTarget& target = kCompileTargets[toolchain.arch];
    Recipe recipe{core, toolchain.arch, vendor.compiler, glue, glue};
    recipe.source = kernel.source;
    recipe.watches_libraries = false;
    recipe.arguments = {fmt::format("-DTILESIM_CORE={}", static_cast<unsigned>(core)),
                        fmt::format("-DPCIE_NOC_X={}", target.pcie.x), fmt::format("-DPCIE_NOC_Y={}", target.pcie.y),
                        fmt::format("-DKERNEL_COMPILE_TIME_ARGS={}", fmt::join(kernel.compile_args, ","))};
    for (const auto& [macro, holds] : {std::pair{"-DENABLE_LLK_ASSERT", vendor.asserts},
                                       {"-DTILESIM_FIRST_LAYOUT", has_first_layout(vendor)},
                                       {"-DTILESIM_STREAM_DPRINT", prints_to_a_stream(vendor)}}) {
        if (holds) {
            recipe.arguments.emplace_back(macro);
        }
    }
    add_defines(kernel, recipe.arguments);
    recipe.user_folders = kernel.include_dirs;
    recipe.user_folders.push_back(kernel.source.parent_path());
    for (const char* part : kDescriptorParts) {
        recipe.generated[fmt::format("chlkc_{}.h", part)] = "#include \"chlkc_descriptors.h\"\n";
    }
    for (const char* pattern : kHeaderFolders) {
        const std::string folder = fmt::format(fmt::runtime(pattern), name_of(toolchain.arch), target.long_name);
        if (const fs::path path = vendor.tree / "tt_metal" / folder; fs::is_directory(path)) {
            recipe.library_folders.push_back(path.lexically_normal());
        }
    }
    recipe.library_folders.insert(recipe.library_folders.end(), {vendor.sfpi / "include", toolchain.root});
    return recipe;
}

std::string cpu_option(Arch arch) { return fmt::format("-mcpu=tt-{}", kCompileTargets[arch].short_name); }

Recipe compute_recipe(Core core, const Compute& compute, const Vendor& vendor, const Toolchain& toolchain) {
    Recipe recipe = common_recipe(core, compute, vendor, toolchain);
    const std::string role = role_of(core);
    const std::string space = "chlkc_" + boost::to_lower_copy(role);
    recipe.unit = recipe.flags / "compute.cpp";
    recipe.target = is_sfpi_6(vendor) ? Words{cpu_option(recipe.arch), "-fno-rvtt-sfpu-replay"}
                                      : Words{cpu_option(recipe.arch) + "-tensix"};
    recipe.arguments.insert(recipe.arguments.end(),
                            {"-O3", "-DTRISC_" + role, "-DUCK_CHLKC_" + role, "-DNAMESPACE=" + space,
                             fmt::format("-DCOMPILE_FOR_TRISC={}", thread_of(core)),
                             fmt::format("-DPROCESSOR_INDEX={}", 2 + thread_of(core))});
    recipe.generated[space + ".cpp"] = inclusion_of(compute);
    recipe.generated["chlkc_descriptors.h"] = compute_settings(compute, vendor);
    if (is_sfpi_6(vendor) && !has_first_layout(vendor)) {
        // SFPI 7's name for what -mcpu enables.
        recipe.arguments.push_back(fmt::format("-D__riscv_xtttensix{}", kCompileTargets[recipe.arch].short_name));
        leave_out_sfpi_7_headers(recipe);
    }
    return recipe;
}

Recipe dataflow_recipe(Core core, const KernelSource& kernel, const Vendor& vendor, const Toolchain& toolchain) {
    Recipe recipe = common_recipe(core, kernel, vendor, toolchain);
    const bool reads = core == Core::Ncrisc;
    recipe.unit = recipe.flags / "dataflow.cpp";
    recipe.target = {cpu_option(recipe.arch)};
    recipe.arguments.insert(recipe.arguments.end(), {"-O2", reads ? "-DCOMPILE_FOR_NCRISC" : "-DCOMPILE_FOR_BRISC",
                                                     reads ? "-DNOC_INDEX=0" : "-DNOC_INDEX=1",
                                                     reads ? "-DPROCESSOR_INDEX=1" : "-DPROCESSOR_INDEX=0"});
    recipe.generated["kernel_includes.hpp"] = inclusion_of(kernel);
    return recipe;
}

}  // namespace

Recipe vendor_recipe(Core core, const Compute& compute, const std::vector<Buffer>& buffers,
                     const Toolchain& toolchain) {
    const Vendor& vendor = compute.vendor.value();
    const bool computes = core != Core::Brisc && core != Core::Ncrisc;
    const std::optional<KernelSource>& mover = core == Core::Brisc ? compute.writer : compute.reader;
    if (!computes && !mover) {
        Recipe recipe = own_recipe(core, compute, buffers, toolchain);
        recipe.memory /= "vendor";
        return recipe;
    }
    if (computes && compute.source.empty()) {
        Recipe recipe = own_recipe(core, Compute{{toolchain.root / "firmware/idle_kernel.cpp"}}, {}, toolchain);
        recipe.memory /= "vendor";
        return recipe;
    }
    for (const Buffer& buffer : buffers) {
        if (buffer.codec->tile != TileShape{} && has_first_layout(vendor)) {
            throw InputError(buffer.origin +
                             ": this tt-metal release takes every tile for 32x32, and would give wrong "
                             "values; use a newer one, such as ttnn 0.68");
        }
    }
    Recipe recipe =
        computes ? compute_recipe(core, compute, vendor, toolchain) : dataflow_recipe(core, *mover, vendor, toolchain);
    const unsigned banks = computes ? 1 : compute.dram_banks;
    recipe.arguments.push_back(fmt::format("-DNUM_DRAM_BANKS={}", banks));
    recipe.arguments.push_back(std::has_single_bit(banks)
                                   ? fmt::format("-DLOG_BASE_2_OF_NUM_DRAM_BANKS={}", std::countr_zero(banks))
                                   : "-DIS_NOT_POW2_NUM_DRAM_BANKS=1");
    recipe.generated["chlkc_descriptors.h"].insert(0, buffer_descriptors(compute, buffers));
    return recipe;
}

}  // namespace tilesim
