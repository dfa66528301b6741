#pragma once

#include <string>
#include <vector>

#include "models/spec/basics.h"

namespace tilesim {

// What the viewers show of a run, and no event tells.
struct RunSummary {
    struct Buffer {
        std::string name;
        uint32_t address;  // in L1
        uint32_t bytes;
    };
    struct Kernel {
        std::string name;  // may be empty
        std::vector<Buffer> buffers;
        Coordinate worker;
    };
    struct Zone {
        std::string core;
        std::string name;
        std::string source;
        Cycle from;
        Cycle until;
        Coordinate worker;
    };

    std::string title;
    std::string status;
    std::vector<std::string> ending;  // why the run did not finish, a line each
    std::vector<Kernel> kernels;      // in the order of their launches
    std::vector<Zone> zones;          // by start
};

}  // namespace tilesim
