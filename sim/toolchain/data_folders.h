#pragma once

#include <filesystem>

namespace tilesim {

struct DataFolders {
    std::filesystem::path root;       // holds firmware/ and llk/
    std::filesystem::path generated;  // holds the generated RISC-V headers
};

// From TILESIM_DATA_DIR, or else from the nearest share/tilesim above the program or library that holds this code.
// Throws InputError if there is none.
DataFolders find_data_folders();

}  // namespace tilesim
