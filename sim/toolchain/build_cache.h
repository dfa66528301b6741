#pragma once

#include <atomic>
#include <filesystem>
#include <memory>
#include <string>
#include <unordered_map>

#include "sim/toolchain/dependencies.h"
#include "sim/toolchain/elf_file.h"

namespace tilesim {

// TILESIM_CACHE_DIR, or else tilesim in the user's cache folder.
std::filesystem::path default_cache_folder();

// Compiled programs on disk. KEY.json lists the files that a build depended on, and names its ELF file by content.
// Both are written atomically and checked when read, so any number of processes can share a folder with no lock.
class BuildCache {
public:
    explicit BuildCache(std::filesystem::path folder) : folder_(std::move(folder)) {}

    // Null if there is no entry, if it is damaged, or if a dependency has changed.
    std::shared_ptr<const ElfFile> find(const std::string& key);

    // Keeps nothing if a dependency has changed since `started`. A folder that cannot be written is only a warning.
    std::shared_ptr<const ElfFile> store(const std::string& key, std::string elf, const PathSet& dependencies,
                                         std::filesystem::file_time_type started) const;

    void remove_old_entries() const;

private:
    std::filesystem::path folder_;
    mutable std::atomic_flag has_warned_;
    std::unordered_map<std::string, std::string> fingerprints_;  // the five programs share most of their files
};

}  // namespace tilesim
