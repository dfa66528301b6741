#pragma once

#include <map>
#include <optional>
#include <span>
#include <unordered_map>

#include "sim/device/elf_index.h"
#include "sim/toolchain/source_map.h"

namespace tilesim {

struct LoadedProgram {
    Core core;
    std::shared_ptr<const ElfFile> file;
    uint32_t shift;
    std::string kernel;  // its name; empty for firmware
};

// All that one worker runs in a launch.
struct WorkerCode {
    std::vector<LoadedProgram> programs;
    SourceMap sources;
    uint32_t end = 0;  // of all code in L1, whether its file is known or not

    std::vector<std::string> kernels() const;  // the compute kernel comes first
    bool lacks_source_lines() const;
};

// Follows the code that the host writes to workers, and finds the files that it came from.
class LoadedCode {
public:
    LoadedCode(std::vector<std::filesystem::path> folders, uint32_t l1_bytes)
        : index_(std::move(folders)), l1_bytes_(l1_bytes) {}

    void note_write(Coordinate worker, uint32_t address, std::span<const uint8_t> bytes);

    // Workers that hold the same code get the same object.
    std::shared_ptr<const WorkerCode> code_of(Coordinate worker);
    // The worker's kernels are forgotten when the next ones come. Its firmware stays.
    void end_launch(Coordinate worker);

private:
    struct Image {
        std::string bytes;
        std::optional<std::filesystem::path> file;  // once it has been looked for; empty if there is none
        bool is_firmware = false;
    };
    struct Load {
        uint32_t address;
        uint32_t bytes;
        size_t image;
        bool is_spent = false;
    };

    ElfIndex::Match match_of(Image& image);
    void prefer_one_build(const std::vector<Load>& loads, std::vector<ElfIndex::Match>& matches) const;
    std::shared_ptr<const WorkerCode> assemble(const std::vector<Load>& loads);

    ElfIndex index_;
    uint32_t l1_bytes_;
    std::unordered_map<size_t, Image> images_;                                 // by hash
    std::map<std::pair<uint8_t, uint8_t>, std::vector<Load>> workers_;         // the oldest first
    std::map<std::vector<size_t>, std::shared_ptr<const WorkerCode>> recent_;  // by images and addresses
};

}  // namespace tilesim
