#include "sim/toolchain/data_folders.h"

#include <dlfcn.h>
#include <link.h>

#include "sim/job/input_error.h"
#include "sim/toolchain/subprocess.h"

namespace tilesim {

namespace fs = std::filesystem;

namespace {

fs::path own_file() {
    Dl_info symbol{};
    link_map* object = nullptr;
    dladdr1(reinterpret_cast<void*>(&own_file), &symbol, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP);
    const bool is_program = object == nullptr || *object->l_name == '\0';
    std::error_code ignored;
    return is_program ? fs::read_symlink("/proc/self/exe", ignored) : fs::absolute(object->l_name, ignored);
}

bool holds_data(const fs::path& folder) {
    std::error_code ignored;
    return fs::exists(folder / "firmware", ignored) && fs::exists(folder / "generated", ignored);
}

fs::path nearest_data() {
    const fs::path file = own_file();
    // A library may be reached through a link, such as /lib for /usr/lib, or be a link itself.
    for (fs::path folder : {file, fs::weakly_canonical(file)}) {
        while (folder.has_relative_path()) {
            folder = folder.parent_path();
            if (holds_data(folder / "share/tilesim")) {
                return folder / "share/tilesim";
            }
        }
    }
    throw InputError("cannot find share/tilesim, with the firmware and headers, in any folder above " + file.string() +
                     "; move the two together, or set TILESIM_DATA_DIR");
}

// In a build tree these are links, and findings should name the files that they lead to.
DataFolders folders_in(const fs::path& data) {
    return {fs::canonical(data / "firmware").parent_path(), fs::canonical(data / "generated")};
}

}  // namespace

DataFolders find_data_folders() {
    const std::string chosen = environment("TILESIM_DATA_DIR");
    if (chosen.empty()) {
        static const DataFolders own = folders_in(nearest_data());
        return own;
    }
    if (!holds_data(chosen)) {
        throw InputError("TILESIM_DATA_DIR is " + chosen + ", which lacks firmware/ or generated/");
    }
    return folders_in(chosen);
}

}  // namespace tilesim
