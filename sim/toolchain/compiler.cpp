#include "sim/toolchain/compiler.h"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <future>

#include "sim/job/files.h"
#include "sim/job/input_error.h"
#include "sim/job/names.h"
#include "sim/toolchain/build_cache.h"
#include "sim/toolchain/subprocess.h"

namespace tilesim {

namespace fs = std::filesystem;

namespace {

using Words = std::vector<std::string>;

// Everything that decides one program's bytes, apart from the files that it includes.
struct Recipe {
    std::string name;
    fs::path source;
    Words arguments;
    std::vector<fs::path> user_folders;
    std::vector<fs::path> library_folders;
    std::string job_header;
};

struct Product {
    std::shared_ptr<const ElfFile> program;  // null if the build failed
    std::string diagnostics;
};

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

Recipe recipe_for(const std::string& core, const Compute& compute, const std::vector<Buffer>& buffers,
                  const Toolchain& toolchain) {
    const fs::path& root = toolchain.root;
    if (!core.starts_with("trisc")) {
        return {.name = core,
                .source = root / "firmware" / (core + ".cpp"),
                .library_folders = {root, toolchain.generated}};
    }
    constexpr std::array kRoles{"-DTRISC_UNPACK", "-DTRISC_MATH", "-DTRISC_PACK"};
    Words arguments{kRoles.at(core.back() - '0'), "-include", root / "firmware/trisc.h"};
    for (const auto& [name, value] : compute.defines) {
        arguments.push_back(fmt::format("-D{}={}", name, value));
    }
    return {core,
            compute.source,
            arguments,
            compute.include_dirs,
            {root / "llk", root / "llk/std", root, toolchain.generated},
            job_header(compute, buffers)};
}

std::string cache_key(const Recipe& recipe, const fs::path& compiler) {
    Words parts{recipe.name, compiler, recipe.source, fingerprint(recipe.source), recipe.job_header};
    parts.insert(parts.end(), recipe.arguments.begin(), recipe.arguments.end());
    parts.insert(parts.end(), recipe.user_folders.begin(), recipe.user_folders.end());
    parts.insert(parts.end(), recipe.library_folders.begin(), recipe.library_folders.end());
    for (const char* variable : {"CPATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "COMPILER_PATH", "GCC_EXEC_PREFIX"}) {
        parts.push_back(environment(variable));
    }
    return digest(fmt::to_string(fmt::join(parts, "\n")));
}

// The driver and the programs that it runs.
PathSet tool_files(const fs::path& compiler) {
    PathSet files{compiler};
    for (const std::string tool : {"cc1plus", "as", "ld"}) {
        files.insert(split(run_tool({compiler, "-print-prog-name=" + tool}).output, '\n').front());
    }
    return files;
}

Product build(const Recipe& recipe, const fs::path& compiler, const fs::path& firmware, PathSet dependencies,
              const BuildCache& cache) {
    const fs::file_time_type started = fs::file_time_type::clock::now();
    const std::string key = cache_key(recipe, compiler);
    const TemporaryFolder scratch;
    const std::string stem = scratch.path() / recipe.name;
    write_atomically(scratch.path() / "tilesim_job.h", {recipe.job_header});

    std::vector<fs::path> search_path = recipe.user_folders;
    search_path.push_back(scratch.path());
    search_path.insert(search_path.end(), recipe.library_folders.begin(), recipe.library_folders.end());
    Words command{compiler, "@" + (firmware / "compile.flags").string(), "-fmax-errors=5",
                  fmt::format("-ffile-prefix-map={}={}", scratch.path().string(), (firmware / "job").string())};
    for (const fs::path& folder : search_path) {
        command.push_back("-I" + folder.string());
    }
    command.insert(command.end(), recipe.arguments.begin(), recipe.arguments.end());
    command.insert(command.end(), {"-MD", "-MF", stem + ".d", "-MT", "program", recipe.source, "-o", stem + ".o"});
    spdlog::debug("{}", fmt::join(command, " "));
    const ToolResult compiled = run_tool(command);
    if (!compiled.succeeded) {
        return {nullptr, compiled.output};
    }
    const ToolResult linked = run_tool({compiler, "@" + (firmware / "link.flags").string(), "-L", firmware, "-T",
                                        recipe.name + ".ld", firmware / "start.S", stem + ".o", "-o", stem + ".elf",
                                        "-Xlinker", "--dependency-file=" + stem + ".ld.d"});
    if (!linked.succeeded) {
        return {nullptr, linked.output};
    }

    dependencies.merge(include_candidates(parse_make_rule(read_file(stem + ".d")), search_path));
    dependencies.merge(parse_make_rule(read_file(stem + ".ld.d")));
    for (const fs::directory_entry& file : fs::directory_iterator(firmware)) {
        if (const fs::path kind = file.path().extension(); kind == ".ld" || kind == ".flags" || kind == ".S") {
            dependencies.insert(file.path());
        }
    }
    std::erase_if(dependencies, [&](const std::string& path) { return path.starts_with(scratch.path().string()); });
    return {cache.store(key, read_file(stem + ".elf"), dependencies, started), compiled.output + linked.output};
}

std::optional<fs::path> path_inside(const fs::path& file, const fs::path& folder) {
    const fs::path relative = file.lexically_relative(folder);
    return relative.empty() || *relative.begin() == ".." ? std::nullopt : std::optional(relative);
}

}  // namespace

Toolchain Toolchain::from_environment() {
    const std::string chosen = environment("TILESIM_CXX");
    return {chosen.empty() ? "riscv64-unknown-elf-g++" : chosen, TILESIM_ROOT_DIR, TILESIM_RISCV_HEADER_DIR,
            default_cache_folder()};
}

Programs compile(const Compute& compute, const std::vector<Buffer>& buffers, const Toolchain& toolchain) {
    const fs::path compiler = find_program(toolchain.compiler);
    if (compiler.empty()) {
        throw InputError(
            fmt::format("cannot find the compiler {}; install gcc-riscv64-unknown-elf and picolibc-riscv64-unknown-elf",
                        toolchain.compiler));
    }
    BuildCache cache(toolchain.cache);
    Programs programs;
    PathSet tools;
    std::array<std::future<Product>, kCoreCount> builds;
    for (size_t core = 0; core < programs.size(); ++core) {
        Recipe recipe = recipe_for(std::string(name_of(static_cast<Core>(core))), compute, buffers, toolchain);
        programs[core] = cache.find(cache_key(recipe, compiler));
        if (programs[core]) {
            continue;
        }
        if (tools.empty()) {
            spdlog::info("compiling {}", display_path(compute.source));
            cache.remove_old_entries();
            tools = tool_files(compiler);
        }
        builds[core] = std::async(std::launch::async, build, std::move(recipe), compiler, toolchain.root / "firmware",
                                  tools, std::cref(cache));
    }
    PathSet warnings;  // the three TRISCs mostly say the same
    for (size_t core = 0; core < programs.size(); ++core) {
        if (!builds[core].valid()) {
            continue;
        }
        const Product product = builds[core].get();
        const std::string said = product.diagnostics.substr(0, product.diagnostics.find_last_not_of('\n') + 1);
        if (!product.program) {
            throw InputError(fmt::format("{} does not build for {}:\n{}", display_path(compute.source),
                                         name_of(static_cast<Core>(core)), said));
        }
        if (!said.empty() && warnings.insert(said).second) {
            spdlog::warn("the compiler says:\n{}", said);
        }
        programs[core] = product.program;
    }
    return programs;
}

bool is_kernel_file(const fs::path& file, const Compute& compute, const Toolchain& toolchain) {
    if (file == compute.source) {
        return true;
    }
    for (const fs::path& folder : compute.include_dirs) {
        if (const auto header = path_inside(file, folder); header && fs::exists(toolchain.root / "llk" / *header)) {
            return false;
        }
    }
    const std::vector<fs::path> libraries{toolchain.root / "llk", toolchain.root / "firmware", toolchain.generated,
                                          "/usr/lib", "/usr/include"};
    return std::ranges::none_of(libraries,
                                [&](const fs::path& folder) { return path_inside(file, folder).has_value(); });
}

}  // namespace tilesim
