#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "sim/toolchain/elf_file.h"

namespace tilesim {

// Finds the ELF file that some code was loaded from, in folders that grow while the host program runs.
class ElfIndex {
public:
    struct Match {
        std::shared_ptr<const ElfFile> file;  // null if there is none
        uint32_t link_address = 0;            // of the first byte
        size_t likeness = 0;
    };

    explicit ElfIndex(std::vector<std::filesystem::path> folders) : folders_(std::move(folders)) {}

    // `image` is one section of code, alone or with the file's data behind it. The loader may have made it movable.
    Match find(std::string_view image);
    // The same for one file, which need not exist.
    static Match match(const std::filesystem::path& path, std::string_view image);

private:
    using Time = std::filesystem::file_time_type;

    void scan(const std::filesystem::path& folder, bool is_thorough, unsigned depth);
    void add(const std::filesystem::path& file);
    bool has_changed(const std::filesystem::path& path);
    Match best_known(std::string_view image);

    std::vector<std::filesystem::path> folders_;
    std::unordered_map<std::string, Time> seen_;
    std::multimap<size_t, std::filesystem::path> by_size_;
};

}  // namespace tilesim
