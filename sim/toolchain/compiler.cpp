#include "sim/toolchain/compiler.h"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <future>

#include "firmware/launch_message.h"
#include "sim/job/files.h"
#include "sim/job/input_error.h"
#include "sim/job/names.h"
#include "sim/toolchain/build_cache.h"
#include "sim/toolchain/build_lock.h"
#include "sim/toolchain/data_folders.h"
#include "sim/toolchain/recipe.h"
#include "sim/toolchain/subprocess.h"
#include "sim/toolchain/targets.h"

namespace tilesim {

namespace fs = std::filesystem;

namespace {

constexpr size_t kMostRemembered = 64;

std::string cache_key(const Recipe& recipe) {
    Words parts{std::string(name_of(recipe.core)),
                std::string(name_of(recipe.arch)),
                recipe.compiler,
                recipe.memory,
                recipe.unit,
                fingerprint(recipe.source),
                fmt::format("{} {}", sizeof(firmware::LaunchMessage), firmware::launch_message_version)};
    for (const auto& [name, text] : recipe.generated) {
        parts.push_back(name + text);
    }
    parts.insert(parts.end(), recipe.target.begin(), recipe.target.end());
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
        const ToolResult answer = run_tool({compiler, "-print-prog-name=" + tool});
        if (!answer.succeeded) {
            throw InputError(
                fmt::format("the compiler {} does not start. If it is from conda-forge's tt-metalium, "
                            "scripts/install-vendor makes a mended copy.\n{}",
                            compiler.string(), answer.output));
        }
        files.insert(split(answer.output, '\n').front());
    }
    return files;
}

Product build(const Recipe& recipe, const fs::path& firmware, PathSet dependencies, const BuildCache& cache) {
    const fs::file_time_type started = fs::file_time_type::clock::now();
    const std::string key = cache_key(recipe);
    const TemporaryFolder scratch;
    const std::string core(name_of(recipe.core));
    const std::string stem = scratch.path() / core;
    const std::string chip_macro = fmt::format("-D{}", kCompileTargets[recipe.arch].macro);
    const fs::path chip_folder = firmware / name_of(recipe.arch);
    for (const auto& [name, text] : recipe.generated) {
        write_atomically(scratch.path() / name, {text});
    }

    std::vector<fs::path> search_path = recipe.user_folders;
    search_path.push_back(scratch.path());
    search_path.insert(search_path.end(), recipe.library_folders.begin(), recipe.library_folders.end());
    Words command{recipe.compiler,
                  "@" + (recipe.flags / "compile.flags").string(),
                  "-fmax-errors=5",
                  chip_macro,
                  fmt::format("-DTILESIM_HOST_MESSAGE_BYTES={}", sizeof(firmware::LaunchMessage)),
                  fmt::format("-DTILESIM_HOST_MESSAGE_VERSION={}", firmware::launch_message_version),
                  fmt::format("-ffile-prefix-map={}={}", scratch.path().string(), (firmware / "job").string())};
    for (const fs::path& folder : search_path) {
        command.push_back("-I" + folder.string());
    }
    command.insert(command.end(), recipe.target.begin(), recipe.target.end());
    command.insert(command.end(), recipe.arguments.begin(), recipe.arguments.end());
    command.insert(command.end(), {"-MD", "-MF", stem + ".d", "-MT", "program", recipe.unit, "-o", stem + ".o"});
    spdlog::debug("{}", fmt::join(command, " "));
    const ToolResult compiled = run_tool(command, scratch.path());
    if (!compiled.succeeded) {
        return {nullptr, compiled.output};
    }
    command = {recipe.compiler,
               "@" + (recipe.flags / "link.flags").string(),
               "-L",
               recipe.memory,
               "-L",
               chip_folder,
               "-L",
               firmware,
               chip_macro,
               "-T",
               core + ".ld",
               firmware / "start.S",
               stem + ".o",
               "-o",
               stem + ".elf",
               "-Xlinker",
               "--dependency-file=" + stem + ".ld.d"};
    command.insert(command.end(), recipe.target.begin(), recipe.target.end());
    const ToolResult linked = run_tool(command, scratch.path());
    if (!linked.succeeded) {
        return {nullptr, linked.output};
    }

    const PathSet sources = parse_make_rule(read_file(stem + ".d"));
    dependencies.merge(include_candidates(sources, recipe.watches_libraries ? search_path : recipe.user_folders));
    dependencies.merge(parse_make_rule(read_file(stem + ".ld.d")));
    dependencies.insert({recipe.flags / "compile.flags", recipe.flags / "link.flags", recipe.memory / "memory.ld",
                         firmware / (core + ".ld"), chip_folder / (core + ".ld"), chip_folder / "local_ram.ld",
                         firmware / "sections.ld", firmware / "start.S"});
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
    const DataFolders data = find_data_folders();
    return {chosen.empty() ? "riscv64-unknown-elf-g++" : chosen, data.root, data.generated, default_cache_folder()};
}

Programs compile(const Compute& compute, const std::vector<Buffer>& buffers, const Toolchain& toolchain) {
    BuildCache cache(toolchain.cache);
    BuildLocks locks(toolchain.cache);
    Toolchain::Builds of_this_call;
    Toolchain::Builds& known = toolchain.remembered ? *toolchain.remembered : of_this_call;
    if (known.size() > kMostRemembered) {
        known.clear();
    }
    Programs programs;
    std::array<std::string, kCoreCount> keys;
    std::map<fs::path, PathSet> tools;  // by compiler
    std::vector<Recipe> recipes;
    std::array<std::future<Product>, kCoreCount> builds;
    for (size_t core = 0; core < programs.size(); ++core) {
        const auto make_recipe = compute.vendor ? vendor_recipe : own_recipe;
        const Recipe& recipe = recipes.emplace_back(make_recipe(static_cast<Core>(core), compute, buffers, toolchain));
        const std::string& key = keys[core] = cache_key(recipe);
        if (known.contains(key)) {
            continue;
        }
        std::shared_ptr<const ElfFile> cached = cache.find(key);
        if (!cached) {
            locks.take(key);
            cached = cache.find(key);  // whoever held the lock has built it
        }
        if (cached) {
            known[key] = {cached};
            continue;
        }
        if (tools.empty()) {
            spdlog::info("compiling {}", display_path(compute.source.empty() ? recipe.source : compute.source));
            cache.remove_old_entries();
        }
        if (!tools.contains(recipe.compiler)) {
            tools[recipe.compiler] = tool_files(recipe.compiler);
        }
        builds[core] = std::async(std::launch::async, build, recipe, toolchain.root / "firmware",
                                  tools[recipe.compiler], std::cref(cache));
    }
    for (size_t core = 0; core < programs.size(); ++core) {
        if (builds[core].valid()) {
            known[keys[core]] = builds[core].get();
        }
    }
    PathSet warnings;  // the three TRISCs mostly say the same
    for (size_t core = 0; core < programs.size(); ++core) {
        Product& product = known.at(keys[core]);
        const std::string said = product.diagnostics.substr(0, product.diagnostics.find_last_not_of('\n') + 1);
        if (!product.program) {
            throw InputError(fmt::format("{} does not build for {}:\n{}", display_path(recipes[core].source),
                                         name_of(static_cast<Core>(core)), said));
        }
        if (!said.empty() && warnings.insert(said).second) {
            spdlog::warn("the compiler says:\n{}", said);
        }
        product.diagnostics.clear();
        programs[core] = product.program;
    }
    return programs;
}

bool is_kernel_file(const fs::path& file, const Compute& compute, const Toolchain& toolchain) {
    if (file == compute.source || (compute.reader && file == compute.reader->source) ||
        (compute.writer && file == compute.writer->source)) {
        return true;
    }
    if (compute.vendor &&
        (path_inside(file, compute.vendor->tree / "tt_metal") || path_inside(file, compute.vendor->sfpi))) {
        return false;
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
