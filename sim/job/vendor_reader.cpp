#include <fmt/core.h>

#include <cstdlib>

#include "sim/job/files.h"
#include "sim/job/job_parts.h"

namespace tilesim {

namespace fs = std::filesystem;

namespace {

bool is_present(const fs::path& path) {
    std::error_code ignored;
    return fs::exists(path, ignored);
}

fs::path read_tree(const Node& vendor, const Node& given) {
    const char* home = std::getenv("TT_METAL_HOME");
    if (!given && (home == nullptr || *home == '\0')) {
        vendor.fail(
            R"(name a tt-metal tree with "tt_metal", or set TT_METAL_HOME; scripts/install-vendor fetches one)");
    }
    const fs::path tree = given ? given.file() : fs::path(home);
    if (!is_present(tree / "tt_metal/hw/ckernels/blackhole")) {
        (given ? given : vendor)
            .fail(fmt::format("{}{} is not a tt-metal tree: it lacks tt_metal/hw/ckernels/blackhole",
                              given ? "" : "TT_METAL_HOME=", display_path(tree)));
    }
    return fs::canonical(tree);
}

// `given` is SFPI's folder, or the compiler inside it.
void read_sfpi(const Node& vendor, const Node& given, Vendor& found) {
    std::vector<fs::path> folders{found.tree / "runtime/sfpi", "/opt/tenstorrent/sfpi"};
    if (given) {
        std::error_code ignored;
        folders = {given.file(), fs::canonical(given.file(), ignored).parent_path().parent_path().parent_path()};
    }
    for (const fs::path& folder : folders) {
        for (const char* name : {"compiler/bin/riscv-tt-elf-g++", "compiler/bin/riscv32-tt-elf-g++"}) {
            if (is_present(folder / name)) {
                found.sfpi = fs::canonical(folder);
                found.compiler = found.sfpi / name;
                return;
            }
        }
    }
    (given ? given : vendor)
        .fail(fmt::format(R"({} holds no SFPI compiler; give "sfpi" the folder that has compiler/bin and include)",
                          display_path(folders.front())));
}

}  // namespace

std::optional<Vendor> read_vendor(const Node& node) {
    if (!node.is_object() && !node.flag()) {
        return std::nullopt;
    }
    const auto setting = [&](const char* key) { return node.is_object() ? node[key] : node.absent(key); };
    if (node.is_object()) {
        node.allow_keys({"tt_metal", "sfpi", "asserts"});
    }
    Vendor vendor{.tree = read_tree(node, setting("tt_metal")),
                  .asserts = !setting("asserts") || setting("asserts").flag()};
    read_sfpi(node, setting("sfpi"), vendor);
    return vendor;
}

}  // namespace tilesim
